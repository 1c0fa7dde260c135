#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "smear/error.hpp"

namespace smear {

/// For `EXPECT_TRUE(mentions(text, "part"))`, which shows the text when it fails.
inline testing::AssertionResult mentions(std::string_view text, std::string_view part) {
    if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess() << "found in: " << text;
    return testing::AssertionFailure() << '"' << part << "\" is not in: " << text;
}

inline testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (testing::AssertionResult result = mentions(text, part); !result) return result;
    }
    return testing::AssertionSuccess();
}

/// The message of the `Error` that `action` throws, or "(nothing was thrown)".
template <class Error = InputError, class Action>
std::string error_from(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

}  // namespace smear
