#pragma once

#include <string_view>

#include "base/number_range.hpp"

namespace smear {

/// What the numbers of a `Drive` mean, as far as keys need to know.
struct Field {
    /// `triple_or_number` takes one number for all three.
    enum class Form { number, triple, triple_or_number };

    std::string_view name;
    Form form = Form::triple;
    /// Of each number that is written for it. A curve may overshoot this.
    NumberRange range;
    /// It is angles in degrees, which take a `RotationPath`.
    bool turns = false;
    /// It follows a key's spline. Any other field goes straight to the next key.
    bool follows_spline = false;
    /// Each cycle of `Loop::accumulate` carries on from the last. Any other field repeats.
    bool accumulates = false;
};

}  // namespace smear
