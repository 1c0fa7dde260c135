#include "animation/clip.hpp"

#include <utility>

#include "animation/blend.hpp"
#include "animation/motion.hpp"
#include "animation/turns.hpp"

namespace smear {
namespace {

/// No rotation needs a wider bound, in degrees.
constexpr double whole_turn = 360;

/// The common base of the motions of numeric clips and rotation clips.
class ClipMotion : public Motion {
public:
    ClipMotion(Clip clip, std::shared_ptr<const Timetable> table) : clip_(std::move(clip)), table_(std::move(table)) {}

    [[nodiscard]] double next_break(double time) const final { return table_->piece_at(time).span.end; }

    [[nodiscard]] MotionBounds bounds(TimeSpan span) const final {
        Piece piece = table_->piece_at(span.start);
        const auto part_of = [&](double rate) {
            const Interval u = Interval::between(piece.u_at(span.start), piece.u_at(span.end));
            return blend_bounds(piece.leg->blend, u, rate);
        };
        if (span.end < piece.span.end) return part_of(abs(piece.rate()));
        if (!(span.duration() < (table_->period > 0 ? table_->period : infinity))) return bounds_for_all_time();
        MotionBounds bounds = part_of(infinity);
        // Far from 0, rounding can skip whole legs, and this loop would never end.
        for (std::size_t count = 0; span.end >= piece.span.end; ++count) {
            if (count > table_->legs.size()) return bounds_for_all_time();
            const Piece before = std::exchange(piece, table_->piece_at(piece.span.end));
            carry_on(bounds, *before.leg, *piece.leg, part_of(infinity));
        }
        return bounds;
    }

    /// In the cycle that starts at 0.
    [[nodiscard]] std::vector<double> key_times() const final {
        std::vector<double> times;
        for (const Leg& leg : table_->legs) {
            if (leg.start > -infinity) times.push_back(leg.start < 0 ? leg.start + table_->period : leg.start);
        }
        std::ranges::sort(times);
        return times;
    }

protected:
    using Leg = Timetable::Leg;
    using Piece = Timetable::Piece;

    [[nodiscard]] virtual MotionBounds blend_bounds(std::size_t key, Interval u, double rate) const = 0;
    [[nodiscard]] virtual MotionBounds bounds_for_all_time() const = 0;
    /// Widens `bounds`, which end with the leg `before`, by those of the next.
    virtual void carry_on(MotionBounds& bounds, const Leg& before, const Leg& next, const MotionBounds& own) const = 0;

    [[nodiscard]] bool is_spline() const { return clip_.interpolation == Clip::Interpolation::cubic_spline; }
    [[nodiscard]] bool holds(std::size_t key) const {
        return clip_.interpolation == Clip::Interpolation::step || key + 1 == clip_.times.size();
    }
    /// One component of a key's value. For a spline, a `part` of -1 gives the in-tangent and 1 the out-tangent.
    [[nodiscard]] double number(std::size_t key, int axis, int part = 0) const {
        return clip_.values[(is_spline() ? 3 * key + 1 + part : key) * clip_.stride + axis];
    }
    /// One component's interpolating polynomial from `key` to the next key.
    [[nodiscard]] Cubic polynomial(std::size_t key, int axis) const {
        const double from = number(key, axis);
        if (holds(key)) return {from};
        const double change = number(key + 1, axis) - from;
        if (!is_spline()) return {from, change};
        const double seconds = double{clip_.times[key + 1]} - clip_.times[key];
        const double m0 = number(key, axis, 1) * seconds, m1 = number(key + 1, axis, -1) * seconds;
        return {from, m0, 3 * change - 2 * m0 - m1, m0 + m1 - 2 * change};
    }

    Clip clip_;
    std::shared_ptr<const Timetable> table_;
};

class NumbersClip final : public ClipMotion {
public:
    using ClipMotion::ClipMotion;

    [[nodiscard]] Vec3d at(double time) const override {
        const Piece piece = table_->piece_at(time);
        const double u = piece.u_at(time);
        Vec3d value;
        for (int axis = 0; axis < clip_.count; ++axis) value[axis] = polynomial(piece.leg->blend, axis).at(u);
        return value;
    }

private:
    [[nodiscard]] MotionBounds blend_bounds(std::size_t key, Interval u, double rate) const override {
        MotionBounds bounds;
        for (int axis = 0; axis < clip_.count; ++axis) {
            const auto [range, slope, bend] = bound_cubic(polynomial(key, axis), u);
            bounds.axes[axis] = {range, bound_product(slope, rate), bound_product(bend, rate * rate)};
        }
        return bounds;
    }

    [[nodiscard]] MotionBounds bounds_for_all_time() const override {
        const auto whole = [this](const Leg& leg) {
            return blend_bounds(leg.blend, Interval::between(leg.u_start, leg.u_end), infinity);
        };
        MotionBounds bounds = whole(table_->legs.front());
        for (const Leg& leg : table_->legs) bounds.join(whole(leg));
        return bounds;
    }

    void carry_on(MotionBounds& bounds, const Leg& /*before*/, const Leg& /*next*/,
                  const MotionBounds& own) const override {
        bounds.join(own);
    }
};

/// Its bounds are those of the angle along its path, as `MotionBounds` describes for slerp.
class RotationClip final : public ClipMotion {
public:
    using ClipMotion::ClipMotion;

    [[nodiscard]] Vec3d at(double time) const override { return angles_of(rotation_at(time)); }
    [[nodiscard]] Quat rotation_at(double time) const override {
        const Piece piece = table_->piece_at(time);
        return blended(piece.leg->blend, piece.u_at(time));
    }

private:
    static Quat unit(const Quat& q, const Quat& if_zero) {
        const double size = sqrt(square(q.w) + dot(q.v, q.v));
        return size > 0 ? Quat{q.w / size, q.v / size} : if_zero;
    }
    static MotionBounds of_angle(double reach, double speed, double acceleration) {
        return {{CurveBounds{{0, min(reach, whole_turn)}, speed, acceleration}}};
    }

    [[nodiscard]] Quat keyed(std::size_t key) const {
        return unit({number(key, 3), {number(key, 0), number(key, 1), number(key, 2)}}, {});
    }

    [[nodiscard]] Quat blended(std::size_t key, double u) const {
        if (holds(key) || u == 0) return keyed(key);
        if (u == 1) return keyed(key + 1);
        if (!is_spline()) return Arc::between(keyed(key), keyed(key + 1)).at(u);
        const auto part = [&](int axis) { return polynomial(key, axis).at(u); };
        return unit({part(3), {part(0), part(1), part(2)}}, keyed(key));
    }

    [[nodiscard]] MotionBounds blend_bounds(std::size_t key, Interval u, double rate) const override {
        if (holds(key) || u.low == u.high) return {};
        const CurveBounds turn =
            is_spline() ? spline_turn(key, u) : CurveBounds{.slope = Arc::between(keyed(key), keyed(key + 1)).angle};
        return of_angle(degrees(turn.slope) * (u.high - u.low), bound_product(degrees(turn.slope), rate),
                        bound_product(degrees(turn.bend), rate * rate));
    }

    /// The rotation p / |p| has an angular speed of at most 2 |p'| / |p|, and an angular acceleration of at most 2
    /// |p''| / |p| + 2 (|p'| / |p|)^2. A long interval is subdivided, since the bounding box of p over it may contain
    /// 0.
    [[nodiscard]] CurveBounds spline_turn(std::size_t key, Interval u) const {
        constexpr double longest_part = 0.125;
        const int parts = static_cast<int>(std::ceil((u.high - u.low) / longest_part));
        CurveBounds turn;
        for (int i = 0; i < parts; ++i) {
            const Interval part{std::lerp(u.low, u.high, double(i) / parts),
                                std::lerp(u.low, u.high, (i + 1.0) / parts)};
            double least = 0, slope = 0, bend = 0;
            for (int axis = 0; axis < 4; ++axis) {
                const CurveBounds own = bound_cubic(polynomial(key, axis), part);
                least += square(max({own.range.low, -own.range.high, 0.0}));
                slope += square(own.slope);
                bend += square(own.bend);
            }
            if (least == 0) return {.slope = infinity, .bend = infinity};
            turn.slope = max(turn.slope, 2 * sqrt(slope / least));
            turn.bend = max(turn.bend, 2 * sqrt(bend / least) + 2 * slope / least);
        }
        return turn;
    }

    [[nodiscard]] MotionBounds bounds_for_all_time() const override { return of_angle(whole_turn, infinity, infinity); }

    void carry_on(MotionBounds& bounds, const Leg& before, const Leg& next, const MotionBounds& own) const override {
        const Quat from = blended(before.blend, before.u_end), to = blended(next.blend, next.u_start);
        const double jump = from == to ? 0 : degrees(Arc::between(from, to).angle);
        const double reach = bounds.axes[0].range.high + jump + own.axes[0].range.high;
        bounds = reach > 0 ? of_angle(reach, infinity, infinity) : MotionBounds{};
    }
};

bool clip_varies(const Clip& clip) {
    const std::size_t parts = clip.interpolation == Clip::Interpolation::cubic_spline ? 3 : 1;
    const std::size_t own = parts / 2, last = clip.times.size() * parts - 1 - own;
    const auto is = [&](std::size_t element, float times_first) {
        for (int axis = 0; axis < clip.count; ++axis) {
            if (clip.values[element * clip.stride + axis] != times_first * clip.values[own * clip.stride + axis])
                return false;
        }
        return true;
    };
    for (std::size_t element = own + 1; element <= last; ++element) {
        const bool is_tangent = element % parts != own;
        if (is_tangent ? !is(element, 0) : !is(element, 1) && !(clip.count == 4 && is(element, -1))) return true;
    }
    return false;
}

}  // namespace

AnimatedValue animate_by_clip(const Clip& clip, std::shared_ptr<const Timetable> table) {
    const bool varies = clip_varies(clip) && (table->legs.size() > 1 || table->period > 0);
    std::shared_ptr<const Motion> motion;
    if (clip.count == 4) {
        motion = std::make_shared<const RotationClip>(clip, std::move(table));
    } else {
        motion = std::make_shared<const NumbersClip>(clip, std::move(table));
    }
    return {motion->at(0), varies ? motion : nullptr};
}

}  // namespace smear
