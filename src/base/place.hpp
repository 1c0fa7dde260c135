#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/number_range.hpp"
#include "smear/error.hpp"

namespace smear {

/// Where an input came from, to start a message with. It is put into words only if there is something to say.
/// A `part` is a path below it in the scene format's words, such as "follow/half_life", and may be empty.
class Place {
public:
    using Describe = std::function<std::string(std::string_view part)>;

    /// Reads as "name" or "name/part".
    Place(std::string name);
    Place(const char* name) : Place(std::string(name)) {}
    explicit Place(Describe describe) : describe_(std::move(describe)) {}

    [[nodiscard]] std::string text(std::string_view part = {}) const { return describe_(part); }
    [[nodiscard]] Place at(std::string part) const;

    /// Throws `InputError`, as "place: cause".
    [[noreturn]] void fail(std::string_view part, std::string_view cause) const;
    void check(std::string_view part, double value, const NumberRange& range = {}) const {
        if (!range.holds(value)) fail(part, range.refusal(value));
    }
    void check_integer(std::string_view part, int value, const IntegerRange& range) const {
        if (!range.holds(value)) fail(part, range.refusal(value));
    }
    /// What `action` returns. The message of an `InputError` from it gets this place in front.
    template <class Action>
    auto blaming(std::string_view part, Action action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(part, error.what());
        }
    }

private:
    Describe describe_;
};

}  // namespace smear
