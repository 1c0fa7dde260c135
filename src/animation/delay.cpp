#include "animation/delay.hpp"

#include <limits>
#include <numeric>

#include "animation/motion.hpp"

namespace smear {
namespace {

/// A key at 0.2 with a delay of 0.1 must be reached by 0.3, however the three were rounded. So local time is biased
/// forward by this relative amount.
constexpr double clock_lead = 4 * std::numeric_limits<double>::epsilon();

class Delayed final : public Motion {
public:
    Delayed(std::shared_ptr<const Motion> motion, double seconds) : motion_(std::move(motion)), seconds_(seconds) {}

    [[nodiscard]] Vec3d at(double time) const override { return motion_->at(own_time(time)); }
    [[nodiscard]] Quat rotation_at(double time) const override { return motion_->rotation_at(own_time(time)); }
    [[nodiscard]] double next_break(double time) const override {
        return first_time_at(motion_->next_break(own_time(time)));
    }
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override {
        return motion_->bounds({own_time(span.start), own_time(span.end)});
    }
    [[nodiscard]] std::vector<double> key_times() const override {
        std::vector<double> times = motion_->key_times();
        for (double& time : times) time += seconds_;
        return times;
    }

private:
    /// The local time. It is monotonic, even under rounding.
    [[nodiscard]] double own_time(double time) const {
        return time * (1 + std::copysign(clock_lead, time)) - (seconds_ - clock_lead * abs(seconds_));
    }

    /// The least time whose `own_time` has reached `own`. The plain sum may round to either side of it.
    [[nodiscard]] double first_time_at(double own) const {
        if (!std::isfinite(own)) return own;
        const double doubt = 8 * clock_lead * max(abs(own), abs(seconds_));
        double early = own + seconds_ - doubt, late = own + seconds_ + doubt;
        while (true) {
            const double middle = std::midpoint(early, late);
            if (middle == early || middle == late) return late;
            (own_time(middle) < own ? early : late) = middle;
        }
    }

    std::shared_ptr<const Motion> motion_;
    double seconds_;
};

}  // namespace

AnimatedValue delayed(const AnimatedValue& animated, double seconds) {
    if (!animated.motion || seconds == 0) return animated;
    return {animated.fixed, std::make_shared<const Delayed>(animated.motion, seconds)};
}

}  // namespace smear
