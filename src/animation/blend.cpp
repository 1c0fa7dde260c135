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

Blend::Blend(const Channels& from, const Channels& to, const Curve& curve, RotationPath path)
    : from_(from), change_(to - from), curve_(curve) {
    if (path == RotationPath::automatic) {
        for (int i = 3 * rotate_field; i < 3 * rotate_field + 3; ++i) {
            if (is_wrapped_heading(from[i], to[i])) change_[i] -= std::copysign(360.0, change_[i]);
        }
        // About one axis the two paths are the same, and the literal one is cheaper to shift.
        const Vec3d turn = abs_each(change_.field(rotate_field));
        const bool one_axis = max_of(turn) > 0 && max_of(turn) == turn.x + turn.y + turn.z;
        if (max_of(turn) < 180 && !one_axis) path = RotationPath::shortest;
    }
    if (path == RotationPath::shortest) find_arc();
}

void Blend::find_arc() {
    const Vec3d start = from_.field(rotate_field), turn = change_.field(rotate_field);
    const Quat rotation = Quat::from_euler(start);
    arc_ = turn == Vec3d{} ? Arc{rotation} : Arc::between(rotation, Quat::from_euler(start + turn));
}

void Blend::make_spline(int channels, const Channels& start_tangent, const Channels& end_tangent) {
    for (int i = 0; i < channels; ++i) {
        const double m0 = start_tangent[i], m1 = end_tangent[i], change = change_[i];
        splines_.push_back({from_[i], m0, 3 * change - 2 * m0 - m1, m0 + m1 - 2 * change});
    }
}

Blend Blend::shifted(const Channels& offset) const {
    Blend moved = *this;
    moved.from_ = mul_add(offset, 1, from_);
    for (int i = 0; i < std::ssize(splines_); ++i) moved.splines_[i].c0 += offset[i];
    if (arc_) moved.find_arc();
    return moved;
}

Moment Blend::at(double u) const {
    const double eased = curve_.at(u);
    Moment moment{mul_add(change_, eased, from_)};
    for (int i = 0; i < std::ssize(splines_); ++i) moment.channels[i] = splines_[i].at(u);
    if (arc_) moment.rotation = arc_->angle == 0 ? arc_->start : arc_->at(eased);
    return moment;
}

Channels Blend::velocity(double u) const {
    Channels velocity = mul_add(change_, curve_.slope_at(u), {});
    for (int i = 0; i < std::ssize(splines_); ++i) velocity[i] = splines_[i].derivative().at(u);
    return velocity;
}

MotionBounds Blend::bounds(Interval u, double rate) const {
    const CurveBounds eased = curve_.bounds(u);
    Channels from = from_, change = change_;
    if (arc_) {
        from.set_field(rotate_field, {});
        change.set_field(rotate_field, {degrees(arc_->angle), 0, 0});
    }
    MotionBounds bounds;
    for (int i = 0; i < channel_count; ++i) {
        CurveBounds& channel = bounds.channels[i];
        if (i < std::ssize(splines_)) {
            channel = bound_cubic(splines_[i], u);
        } else {
            channel = {Interval::between(from[i] + change[i] * eased.range.low, from[i] + change[i] * eased.range.high),
                       bound_product(abs(change[i]), eased.slope), bound_product(abs(change[i]), eased.bend)};
        }
        channel.slope = bound_product(channel.slope, rate);
        channel.bend = bound_product(channel.bend, rate * rate);
    }
    return bounds;
}

}  // namespace smear
