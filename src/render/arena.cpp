#include "render/arena.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <algorithm>
#include <optional>

#include "base/cpu_quota.hpp"

namespace smear {
namespace {

/// Gives the token to each of oneTBB's workers for as long as it serves the arena.
class TokenLender final : public tbb::task_scheduler_observer {
public:
    TokenLender(tbb::task_arena& arena, std::shared_ptr<StopToken> token)
        : task_scheduler_observer(arena), token_(std::move(token)) {
        observe(true);
    }
    // A worker that lingers in the arena gets no exit callback, and carries the token into its next work. So each
    // `Loan` keeps the token alive, and the token is cleared here.
    ~TokenLender() override {
        observe(false);
        token_->clear();
    }

    void on_scheduler_entry(bool is_worker) override {
        if (is_worker) loan().emplace(token_);
    }
    void on_scheduler_exit(bool is_worker) override {
        if (is_worker) loan().reset();
    }

private:
    struct Loan {
        std::shared_ptr<StopToken> token;
        StopScope scope{*token};

        explicit Loan(std::shared_ptr<StopToken> lent) : token(std::move(lent)) {}
    };

    static std::optional<Loan>& loan() {
        thread_local std::optional<Loan> held;
        return held;
    }

    std::shared_ptr<StopToken> token_;
};

}  // namespace

class Arena::Threads {
public:
    Threads(int count, std::shared_ptr<StopToken> token) : arena(count), lender(arena, std::move(token)) {}

    tbb::task_arena arena;
    TokenLender lender;
};

int thread_count(int wanted, int cores, std::optional<int> quota) {
    return std::min(wanted > 0 ? wanted : quota.value_or(cores), cores);
}

int usable_threads(int wanted) {
    static const std::optional<int> quota = cpu_quota();
    return thread_count(wanted, tbb::info::default_concurrency(), quota);
}

Arena::Arena(int threads) : threads_(std::make_unique<Threads>(usable_threads(threads), token_)) {}

Arena::~Arena() = default;

int Arena::threads() const { return threads_->arena.max_concurrency(); }

void Arena::run(const std::function<void()>& work) {
    threads_->arena.execute([&] {
        const StopScope scope(*token_);
        throw_if_cancelled();
        work();
    });
}

}  // namespace smear
