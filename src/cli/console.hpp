#pragma once

#include <mutex>

#include "base/stopwatch.hpp"
#include "sequence/job.hpp"

namespace smear {

/// Writes to standard output, or throws `OutputError`.
void print_result(std::string_view text);

/// Throws `OutputError` if any write to standard output has failed, such as that of the help.
void flush_results();

/// A number as JSON, where one that is not finite is null.
std::string json_number(double value);

/// Reports to standard error: on a terminal with a bar, and elsewhere in plain lines.
class Console final : public Reporter {
public:
    /// A quiet one still warns.
    explicit Console(bool quiet = false);
    ~Console() override;

    void note(const std::string& message) override;
    void warn(const std::string& message) override;
    void progress(double done, const std::string& doing) override;

private:
    /// Over the bar, if one is showing.
    void write(const std::string& text);

    bool quiet_;
    bool is_terminal_;
    bool shows_bar_ = false;
    Stopwatch clock_;
    double last_shown_ = 0;
    std::mutex mutex_;
};

}  // namespace smear
