#pragma once

#include <span>

#include "animation/blend.hpp"
#include "animation/motion.hpp"

namespace smear {

enum class Loop { clamp, repeat, ping_pong, accumulate };

/// A timer that runs between two values, and reverses at each toggle.
struct Gate {
    double duration = 0.25;
    Curve curve = Curve::named(Easing::ease_out_cubic);
    /// Ascending.
    std::vector<double> toggles;
    Vec3d closed;
    Vec3d open;
};

/// Blends, laid end to end in time.
class Track final : public Motion {
public:
    /// There is at least one key, and they are in order of time. A loop needs them to span some time.
    Track(std::span<const Key> keys, RotationPath path, Loop loop);
    Track(const Gate& gate, RotationPath path);

    [[nodiscard]] Vec3d at(double time) const override;
    [[nodiscard]] Quat rotation_at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return piece_at(time).span.end; }
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override;
    [[nodiscard]] std::vector<double> key_times() const override { return key_times_; }

    /// The time of the most recent key, in whichever cycle; minus infinity before the first.
    [[nodiscard]] double last_break(double time) const { return piece_at(time).span.start; }
    /// For each second. The rotation path must be `literal`.
    [[nodiscard]] Vec3d velocity(double time) const;

private:
    /// A blend played from `u_start` to `u_end`, until the next leg starts.
    struct Leg {
        double start = 0;
        std::size_t blend = 0;
        double u_start = 0;
        double u_end = 0;
    };
    /// A leg in one cycle of the loop.
    struct Piece {
        TimeSpan span;
        const Leg* leg = nullptr;
        double cycle = 0;

        [[nodiscard]] double rate() const;
        [[nodiscard]] double u_at(double time) const;
    };

    void add_key_legs(std::span<const Key> keys, RotationPath path);
    void add_return_legs(double turn_time);
    [[nodiscard]] Piece piece_at(double time) const;
    /// What `use` makes of the piece's blend, moved on by the cycles before it.
    template <class Use>
    auto with_blend(const Piece& piece, Use use) const;
    [[nodiscard]] MotionBounds bounds_across_breaks(const Piece& first, const Piece& last) const;

    std::vector<Blend> blends_;
    std::vector<Leg> legs_;
    std::vector<double> key_times_;
    /// 0 without a loop.
    double period_ = 0;
    /// What each cycle adds, under `Loop::accumulate`.
    std::optional<Vec3d> gain_;
    /// The same as a turn, in its place, if the first or last key is a quaternion.
    std::optional<Arc> turn_gain_;
    bool may_have_arcs_ = false;
};

}  // namespace smear
