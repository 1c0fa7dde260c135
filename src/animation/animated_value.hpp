#pragma once

#include <memory>

#include "math/box.hpp"
#include "math/time_span.hpp"

namespace smear {

class Motion;

/// A field of up to three numbers that is fixed, or that a motion drives. A single number is x, with y and z 0.
struct AnimatedValue {
    /// Under a motion, its first key's value.
    Vec3d fixed;
    /// Null if nothing varies.
    std::shared_ptr<const Motion> motion;

    AnimatedValue() = default;
    AnimatedValue(double value) : fixed{value} {}
    AnimatedValue(const Vec3d& value, std::shared_ptr<const Motion> driver = {})
        : fixed(value), motion(std::move(driver)) {}
    /// A template, so that three numbers in braces mean a `Vec3d`.
    template <class T>
    AnimatedValue(const Vec3<T>& value) : fixed(value.template as<double>()) {}

    /// At a jump, the value after it.
    [[nodiscard]] Vec3d at(double time) const { return motion ? animated_at(time) : fixed; }
    /// The first jump or kink after `time`, or infinity.
    [[nodiscard]] double next_break(double time) const;
    /// Holds every value over any span, even an endless one. It is infinite there if the field accumulates.
    /// Not for angles, which a shortest arc leaves behind.
    [[nodiscard]] Box3d range(TimeSpan span) const;
    /// Of its ringing, as `Sweep::phase`.
    [[nodiscard]] double phase(TimeSpan span) const;

private:
    [[nodiscard]] Vec3d animated_at(double time) const;
};

}  // namespace smear
