#include "animation/product.hpp"

#include "animation/motion.hpp"

namespace smear {
namespace {

MotionBounds bounds_of_animated(const AnimatedValue& animated, TimeSpan span) {
    if (animated.motion) return animated.motion->bounds(span);
    MotionBounds bounds;
    for (int axis = 0; axis < 3; ++axis) bounds.axes[axis].range = {animated.fixed[axis], animated.fixed[axis]};
    return bounds;
}

CurveBounds product_rule(const CurveBounds& a, const CurveBounds& b) {
    Interval range{infinity, -infinity};
    for (const double one : {a.range.low, a.range.high}) {
        for (const double other : {b.range.low, b.range.high}) range.grow(bound_product(one, other));
    }
    const double a_size = a.range.magnitude(), b_size = b.range.magnitude();
    return {range, bound_product(a.slope, b_size) + bound_product(a_size, b.slope),
            bound_product(a.bend, b_size) + 2 * bound_product(a.slope, b.slope) + bound_product(a_size, b.bend)};
}

class Product final : public Motion {
public:
    Product(AnimatedValue animated, AnimatedValue factor)
        : animated_(std::move(animated)), factor_(std::move(factor)) {}

    [[nodiscard]] Vec3d at(double time) const override { return animated_.at(time) * factor_.at(time).x; }
    [[nodiscard]] double next_break(double time) const override {
        return min(animated_.next_break(time), factor_.next_break(time));
    }
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override {
        MotionBounds bounds = bounds_of_animated(animated_, span);
        const MotionBounds factor = bounds_of_animated(factor_, span);
        for (CurveBounds& axis : bounds.axes) axis = product_rule(axis, factor.axes[0]);
        bounds.frequency += factor.frequency;
        return bounds;
    }
    [[nodiscard]] std::vector<double> key_times() const override {
        std::vector<double> times;
        for (const AnimatedValue* animated : {&animated_, &factor_}) {
            if (animated->motion) std::ranges::copy(animated->motion->key_times(), std::back_inserter(times));
        }
        std::ranges::sort(times);
        return times;
    }

private:
    AnimatedValue animated_;
    AnimatedValue factor_;
};

}  // namespace

AnimatedValue product(const AnimatedValue& animated, const AnimatedValue& factor) {
    return {animated.fixed * factor.fixed.x,
            animated.motion || factor.motion ? std::make_shared<const Product>(animated, factor) : nullptr};
}

}  // namespace smear
