#pragma once

#include <filesystem>
#include <string_view>

#include "base/cancel.hpp"

namespace smear {

/// A temporary file that only this user can read, and that leads a browser on to an address. Every user can read a
/// program's arguments, so a browser is given this file in place of a secret address.
class LaunchPage {
public:
    /// `address` has no character that HTML treats specially. Throws `OutputError`.
    explicit LaunchPage(std::string_view address);
    LaunchPage(const LaunchPage&) = delete;
    LaunchPage& operator=(const LaunchPage&) = delete;
    ~LaunchPage();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    ExitGuard guard_;
    std::filesystem::path path_;
};

}  // namespace smear
