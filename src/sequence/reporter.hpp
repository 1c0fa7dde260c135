#pragma once

#include <string>

namespace smear {

/// Hears how long work is going. It may be called from any thread.
class Reporter {
public:
    virtual ~Reporter() = default;

    virtual void note(const std::string& message) = 0;
    virtual void warn(const std::string& message) = 0;
    /// `done` is a share of the whole run.
    virtual void progress(double done, const std::string& doing) = 0;
};

}  // namespace smear
