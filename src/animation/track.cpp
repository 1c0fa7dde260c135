#include "animation/track.hpp"

#include <algorithm>

namespace smear {
namespace {

/// The Catmull-Rom tangent: the slope between a key's neighbours. At a jump or an end, the key itself replaces the
/// missing neighbour.
Vec3d spline_tangent(std::span<const Key> keys, std::size_t i, double duration) {
    const Key& before = i > 0 && keys[i - 1].time < keys[i].time ? keys[i - 1] : keys[i];
    const Key& after = i + 1 < keys.size() && keys[i + 1].time > keys[i].time ? keys[i + 1] : keys[i];
    return mul_add(after.value - before.value, duration / (after.time - before.time), {});
}

}  // namespace

Track::Track(std::span<const Key> keys, RotationPath path, Loop loop)
    : may_have_arcs_(path != RotationPath::literal || std::ranges::any_of(keys, &Key::is_quaternion)) {
    for (const Key& key : keys) key_times_.push_back(key.time);
    const auto rest = [&](double start, const Key& key) {
        table_.legs.push_back({start, blends_.size()});
        blends_.emplace_back(key.value, key.value, Curve(), path);
    };
    blends_.reserve(keys.size() + 1);
    if (loop == Loop::clamp) rest(-infinity, keys.front());
    add_key_legs(keys, path);
    if (loop == Loop::clamp) {
        rest(keys.back().time, keys.back());
        return;
    }
    table_.period = keys.back().time - keys.front().time;
    if (loop == Loop::ping_pong) add_return_legs(keys.back().time);
    if (loop != Loop::accumulate) return;
    if (keys.front().is_quaternion || keys.back().is_quaternion) {
        turn_gain_ =
            Arc::between({}, Quat::from_euler(keys.back().value) * Quat::from_euler(keys.front().value).inverse());
    } else {
        gain_ = keys.back().value - keys.front().value;
    }
}

void Track::add_key_legs(std::span<const Key> keys, RotationPath path) {
    for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
        const double duration = keys[i + 1].time - keys[i].time;
        if (duration == 0) continue;
        table_.legs.push_back({keys[i].time, blends_.size(), 0, 1});
        const bool is_arc = keys[i].is_quaternion || keys[i + 1].is_quaternion;
        Blend& blend = blends_.emplace_back(keys[i].value, keys[i + 1].value, keys[i].curve,
                                            is_arc ? RotationPath::shortest : path);
        if (!keys[i].spline) continue;
        blend.make_spline(spline_tangent(keys, i, duration), spline_tangent(keys, i + 1, duration));
    }
}

void Track::add_return_legs(double turn_time) {
    double end = turn_time;
    for (std::size_t i = table_.legs.size(); i-- > 0;) {
        table_.legs.push_back({turn_time + (turn_time - end), table_.legs[i].blend, 1, 0});
        end = table_.legs[i].start;
    }
    table_.period *= 2;
}

Track::Track(const Gate& gate, RotationPath path)
    : key_times_(gate.toggles), may_have_arcs_(path != RotationPath::literal) {
    constexpr std::size_t moving = 0, fully_open = 1;
    blends_ = {Blend(gate.closed, gate.open, gate.curve, path), Blend(gate.open, gate.open, Curve(), path)};
    table_.legs.push_back({-infinity, moving});
    double value = 0;
    for (std::size_t i = 0; i < gate.toggles.size(); ++i) {
        const bool opening = i % 2 == 0;
        const double start = gate.toggles[i], next = i + 1 < gate.toggles.size() ? gate.toggles[i + 1] : infinity;
        const double goal = opening ? 1 : 0;
        const double arrival = start + abs(goal - value) * gate.duration;
        const double reached = arrival <= next ? goal : value + (opening ? 1 : -1) * (next - start) / gate.duration;
        table_.legs.push_back({start, moving, value, reached});
        if (arrival <= next) table_.legs.push_back({arrival, opening ? fully_open : moving});
        value = reached;
    }
}

template <class Use>
auto Track::with_blend(const Piece& piece, Use use) const {
    const Blend& blend = blends_[piece.leg->blend];
    if (!gain_ || piece.cycle == 0) return use(blend);
    // The cycle is infinite at the ends of an endless span.
    const auto gained = [&](double gain) { return bound_product(gain, piece.cycle); };
    return use(blend.shifted({gained(gain_->x), gained(gain_->y), gained(gain_->z)}));
}

Vec3d Track::at(double time) const {
    const Piece piece = table_.piece_at(time);
    return with_blend(piece, [&](const Blend& blend) { return blend.at(piece.u_at(time)); });
}

Quat Track::rotation_at(double time) const {
    const Piece piece = table_.piece_at(time);
    const Quat rotation = with_blend(piece, [&](const Blend& blend) { return blend.rotation_at(piece.u_at(time)); });
    return turn_gain_ ? turn_gain_->at(piece.cycle) * rotation : rotation;
}

Vec3d Track::velocity(double time) const {
    const Piece piece = table_.piece_at(time);
    return mul_add(blends_[piece.leg->blend].velocity(piece.u_at(time)), piece.rate(), {});
}

MotionBounds Track::bounds(TimeSpan span) const {
    const Piece piece = table_.piece_at(span.start);
    if (span.end >= piece.span.end) return bounds_across_breaks(piece, table_.piece_at(span.end));
    const Interval u = Interval::between(piece.u_at(span.start), piece.u_at(span.end));
    return with_blend(piece, [&](const Blend& blend) { return blend.bounds(u, abs(piece.rate())); });
}

MotionBounds Track::bounds_across_breaks(const Piece& first, const Piece& last) const {
    const auto whole_leg = [&](const Leg* leg, double cycle) {
        const Interval u = Interval::between(leg->u_start, leg->u_end);
        return with_blend({{}, leg, cycle}, [&](const Blend& blend) { return blend.bounds(u, infinity); });
    };
    const bool one_cycle = first.cycle == last.cycle;
    MotionBounds bounds = whole_leg(first.leg, first.cycle);
    // What accumulates is linear in the cycle, so the first and the last cycle bound those between.
    for (const Leg* leg = one_cycle ? first.leg : table_.legs.data();
         leg <= (one_cycle ? last.leg : &table_.legs.back()); ++leg) {
        bounds.join(whole_leg(leg, first.cycle));
        bounds.join(whole_leg(leg, last.cycle));
    }
    // Angles along different slerp arcs are not comparable.
    if (may_have_arcs_) bounds.axes[0] = {{0, 360}, infinity, infinity};
    return bounds;
}

}  // namespace smear
