#pragma once

#include <span>

#include "animation/blend.hpp"
#include "animation/motion.hpp"
#include "animation/timetable.hpp"

namespace smear {

/// A timer that runs between two values, and reverses at each toggle.
struct Gate {
    double duration = 0.25;
    Curve curve = Curve::named(Easing::ease_out_cubic);
    /// Ascending.
    std::vector<double> toggles;
    Vec3d closed;
    Vec3d open;
};

/// A keyframe track: a sequence of `Blend` segments in time.
class Track final : public Motion {
public:
    /// There is at least one key, and they are in order of time. A loop needs them to span some time.
    Track(std::span<const Key> keys, RotationPath path, Loop loop);
    Track(const Gate& gate, RotationPath path);

    [[nodiscard]] Vec3d at(double time) const override;
    [[nodiscard]] Quat rotation_at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return table_.piece_at(time).span.end; }
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override;
    [[nodiscard]] std::vector<double> key_times() const override { return key_times_; }

    /// The time of the most recent key, in whichever cycle; minus infinity before the first.
    [[nodiscard]] double last_break(double time) const { return table_.piece_at(time).span.start; }
    /// The derivative with respect to seconds. The rotation path must be `literal`.
    [[nodiscard]] Vec3d velocity(double time) const;

private:
    using Leg = Timetable::Leg;
    using Piece = Timetable::Piece;

    void add_key_legs(std::span<const Key> keys, RotationPath path);
    void add_return_legs(double turn_time);
    /// Calls `use` with the piece's blend, offset by what the earlier cycles have accumulated.
    template <class Use>
    auto with_blend(const Piece& piece, Use use) const;
    [[nodiscard]] MotionBounds bounds_across_breaks(const Piece& first, const Piece& last) const;

    std::vector<Blend> blends_;
    Timetable table_;
    std::vector<double> key_times_;
    /// What each cycle adds, under `Loop::accumulate`.
    std::optional<Vec3d> gain_;
    /// The rotation that each cycle adds, in place of `gain_`, if the first or last key is a quaternion.
    std::optional<Arc> turn_gain_;
    bool may_have_arcs_ = false;
};

}  // namespace smear
