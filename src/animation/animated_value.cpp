#include "animation/animated_value.hpp"

#include "animation/motion.hpp"

namespace smear {

Vec3d AnimatedValue::animated_at(double time) const { return motion->at(time); }

double AnimatedValue::next_break(double time) const { return motion ? motion->next_break(time) : infinity; }

Box3d AnimatedValue::range(TimeSpan span) const {
    if (!motion) return {fixed, fixed};
    const auto [x, y, z] = motion->bounds(span).axes;
    return {{x.range.low, y.range.low, z.range.low}, {x.range.high, y.range.high, z.range.high}};
}

double AnimatedValue::phase(TimeSpan span) const {
    return motion ? bound_product(motion->bounds(span).frequency, span.duration()) : 0;
}

}  // namespace smear
