#pragma once

#include <string_view>

#include "base/number_range.hpp"

namespace smear {

/// What the numbers of an `AnimatedValue` mean, as far as keyframe interpolation needs to know.
struct Field {
    /// `triple_or_number` and `color` take one number for all three. A dialect may encode a colour.
    enum class Form { number, pair, triple, triple_or_number, color };

    std::string_view name;
    Form form = Form::triple;
    /// The valid range of each number as written. An easing curve may overshoot it.
    NumberRange range;
    /// It holds Euler angles in degrees, which are interpolated by a `RotationPath`.
    bool turns = false;
    /// It follows a key's spline. Any other field goes straight to the next key.
    bool follows_spline = false;
    /// Each cycle of `Loop::accumulate` carries on from the last. Any other field repeats.
    bool accumulates = false;

    [[nodiscard]] constexpr int count() const { return form == Form::number ? 1 : form == Form::pair ? 2 : 3; }
};

}  // namespace smear
