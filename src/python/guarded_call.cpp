#include "python/guarded_call.hpp"

#include <nanobind/nanobind.h>
#include <pthread.h>

#include <csignal>

#include "smear/error.hpp"

namespace smear {
namespace {

std::atomic<bool> interrupted{false}, lost_threads{false};
struct sigaction pythons_action;

/// Python's own handler only takes a note, which is read when the work has ended.
void on_interrupt(int signal) {
    pythons_action.sa_handler(signal);
    interrupted = true;
}

/// Puts our handler before Python's, if that one is in place.
class InterruptScope {
public:
    InterruptScope() {
        const nanobind::module_ threading = nanobind::module_::import_("threading"),
                                signal = nanobind::module_::import_("signal");
        if (!threading.attr("current_thread")().is(threading.attr("main_thread")()) ||
            PyCallable_Check(signal.attr("getsignal")(SIGINT).ptr()) == 0)
            return;
        ::sigaction(SIGINT, nullptr, &pythons_action);
        if ((pythons_action.sa_flags & SA_SIGINFO) != 0 || pythons_action.sa_handler == SIG_DFL ||
            pythons_action.sa_handler == SIG_IGN)
            return;
        struct sigaction ours = pythons_action;
        ours.sa_handler = on_interrupt;
        interrupted = false;
        is_active_ = ::sigaction(SIGINT, &ours, nullptr) == 0;
    }
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    ~InterruptScope() {
        if (is_active_) ::sigaction(SIGINT, &pythons_action, nullptr);
    }

    [[nodiscard]] const std::atomic<bool>* flag() const { return is_active_ ? &interrupted : nullptr; }

private:
    bool is_active_ = false;
};

}  // namespace

bool has_lost_threads() { return lost_threads; }

void guarded_call(const std::function<void(const std::atomic<bool>*)>& work) {
    [[maybe_unused]] static const int registered = ::pthread_atfork(nullptr, nullptr, [] { lost_threads = true; });
    if (lost_threads) {
        throw std::runtime_error(
            "this process was forked after smear had started its threads, and a fork does not copy threads; use smear "
            "only in the workers, or start them with multiprocessing's \"spawn\" or \"forkserver\" method");
    }
    for (;;) {
        try {
            const InterruptScope scope;
            const nanobind::gil_scoped_release unlocked;
            return work(scope.flag());
        } catch (const Cancelled&) {
            if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
        }
    }
}

}  // namespace smear
