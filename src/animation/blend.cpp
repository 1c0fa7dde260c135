#include "animation/blend.hpp"

namespace smear {

bool is_wrapped_heading(double from_degrees, double to_degrees) {
    const double turn = abs(to_degrees - from_degrees);
    return abs(from_degrees) <= 180 && abs(to_degrees) <= 180 && turn > 180 && turn < 360;
}

Arc Arc::between(const Quat& from, const Quat& to) {
    Quat turn = from.inverse() * to;
    if (turn.w < 0) turn = {-turn.w, -turn.v};
    const double sine = length(turn.v);
    if (sine == 0) return {from};
    return {from, turn.v / sine, 2 * std::atan2(sine, turn.w)};
}

Blend::Blend(const Vec3d& from, const Vec3d& to, const Curve& curve, RotationPath path)
    : from_(from), change_(to - from), curve_(curve) {
    if (path == RotationPath::automatic) {
        for (int i = 0; i < 3; ++i) {
            if (is_wrapped_heading(from[i], to[i])) change_[i] -= std::copysign(360.0, change_[i]);
        }
        // About one axis the two paths are the same, and the literal one is cheaper to shift.
        const Vec3d turn = abs_each(change_);
        const bool one_axis = max_of(turn) > 0 && max_of(turn) == turn.x + turn.y + turn.z;
        if (max_of(turn) < 180 && !one_axis) path = RotationPath::shortest;
    }
    if (path == RotationPath::shortest) find_arc();
}

void Blend::find_arc() {
    const Quat rotation = Quat::from_euler(from_);
    arc_ = change_ == Vec3d{} ? Arc{rotation} : Arc::between(rotation, Quat::from_euler(from_ + change_));
}

void Blend::make_spline(const Vec3d& start_tangent, const Vec3d& end_tangent) {
    for (int i = 0; i < 3; ++i) {
        const double m0 = start_tangent[i], m1 = end_tangent[i], change = change_[i];
        splines_.push_back({from_[i], m0, 3 * change - 2 * m0 - m1, m0 + m1 - 2 * change});
    }
}

Blend Blend::shifted(const Vec3d& offset) const {
    Blend moved = *this;
    moved.from_ = from_ + offset;
    for (int i = 0; i < std::ssize(splines_); ++i) moved.splines_[i].c0 += offset[i];
    if (arc_) moved.find_arc();
    return moved;
}

Vec3d Blend::at(double u) const {
    if (!splines_.empty()) return {splines_[0].at(u), splines_[1].at(u), splines_[2].at(u)};
    return mul_add(change_, curve_.at(u), from_);
}

Quat Blend::rotation_at(double u) const {
    if (!arc_) return Quat::from_euler(at(u));
    return arc_->angle == 0 ? arc_->start : arc_->at(curve_.at(u));
}

Vec3d Blend::velocity(double u) const {
    Vec3d velocity = mul_add(change_, curve_.slope_at(u), {});
    for (int i = 0; i < std::ssize(splines_); ++i) velocity[i] = splines_[i].derivative().at(u);
    return velocity;
}

MotionBounds Blend::bounds(Interval u, double rate) const {
    const CurveBounds eased = curve_.bounds(u);
    const Vec3d from = arc_ ? Vec3d{} : from_, change = arc_ ? Vec3d{degrees(arc_->angle)} : change_;
    MotionBounds bounds;
    for (int i = 0; i < 3; ++i) {
        CurveBounds& axis = bounds.axes[i];
        if (i < std::ssize(splines_)) {
            axis = bound_cubic(splines_[i], u);
        } else {
            axis = {Interval::between(from[i] + change[i] * eased.range.low, from[i] + change[i] * eased.range.high),
                    bound_product(abs(change[i]), eased.slope), bound_product(abs(change[i]), eased.bend)};
        }
        axis.slope = bound_product(axis.slope, rate);
        axis.bend = bound_product(axis.bend, rate * rate);
    }
    return bounds;
}

}  // namespace smear
