#include "animation/product.hpp"

#include "animation/motion.hpp"

namespace smear {
namespace {

MotionBounds bounds_of_drive(const Drive& drive, TimeSpan span) {
    if (drive.motion) return drive.motion->bounds(span);
    MotionBounds bounds;
    for (int axis = 0; axis < 3; ++axis) bounds.axes[axis].range = {drive.fixed[axis], drive.fixed[axis]};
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
    Product(Drive drive, Drive factor) : drive_(std::move(drive)), factor_(std::move(factor)) {}

    [[nodiscard]] Vec3d at(double time) const override { return drive_.at(time) * factor_.at(time).x; }
    [[nodiscard]] double next_break(double time) const override {
        return min(drive_.next_break(time), factor_.next_break(time));
    }
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override {
        MotionBounds bounds = bounds_of_drive(drive_, span);
        const MotionBounds factor = bounds_of_drive(factor_, span);
        for (CurveBounds& axis : bounds.axes) axis = product_rule(axis, factor.axes[0]);
        bounds.frequency += factor.frequency;
        return bounds;
    }
    [[nodiscard]] std::vector<double> key_times() const override {
        std::vector<double> times;
        for (const Drive* drive : {&drive_, &factor_}) {
            if (drive->motion) std::ranges::copy(drive->motion->key_times(), std::back_inserter(times));
        }
        std::ranges::sort(times);
        return times;
    }

private:
    Drive drive_;
    Drive factor_;
};

}  // namespace

Drive product(const Drive& drive, const Drive& factor) {
    return {drive.fixed * factor.fixed.x,
            drive.motion || factor.motion ? std::make_shared<const Product>(drive, factor) : nullptr};
}

}  // namespace smear
