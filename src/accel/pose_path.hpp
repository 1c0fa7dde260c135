#pragma once

#include <atomic>
#include <vector>

#include "accel/hull.hpp"
#include "math/sweep.hpp"
#include "math/time_span.hpp"

namespace smear {

/// Anything that has a pose at every time: all that the BVH knows of animation.
class Mover {
public:
    virtual ~Mover() = default;

    [[nodiscard]] virtual PlacementValues at(double time) const = 0;
    /// The first jump or kink after `time`, or infinity.
    [[nodiscard]] virtual double next_break(double time) const = 0;
    /// For every point of the shape.
    [[nodiscard]] virtual Sweep sweep(TimeSpan span) const = 0;
    /// The length against which an error in position is judged, at that pose.
    [[nodiscard]] virtual double size(const PlacementValues& pose) const = 0;
};

/// A mover over one shutter, made cheap to pose at a ray's time. Times here are fractions of the shutter.
///
/// The shutter is cut at every jump and kink. Each smooth piece becomes a polynomial that is checked to agree with the
/// mover to within a few float roundings, or is halved and tried again. Where that fails, the mover itself is asked.
class alignas(64) PosePath {
public:
    /// The largest error of a polynomial, as a share of the mover's size.
    static constexpr double tolerance = 1e-6;

    /// `on_demand` fits a piece when a ray first needs it, and never halves it. It is as exact, and far quicker to set
    /// up.
    enum class Fit { at_once, on_demand };

    PosePath() = default;
    /// `mover` must outlive the path.
    PosePath(const Mover& mover, TimeSpan shutter, Fit when = Fit::at_once);

    SMEAR_INLINE Placement16 at(float time) const {
        const Piece& piece = piece_at(time);
        return piece.form_now() == Form::fitted ? evaluate(piece, time) : fit_or_ask(piece, time);
    }
    SMEAR_INLINE void prefetch_at(float time) const { prefetch(piece_at(time)); }
    /// Holds the shape at every time from `start` to `end`.
    [[nodiscard]] Box3f bounds(const Hull& hull, float start, float end) const;
    /// Roughly how far the shape goes, in its own radii.
    [[nodiscard]] float travel(const Hull& hull) const;
    /// Whether the pose is the same throughout.
    [[nodiscard]] bool is_still() const { return pieces_.size() == 1 && pieces_[0].reach == 0; }

private:
    static constexpr int degree = 5;

    /// A piece that is not fitted is posed by asking the mover. One thread claims an untried piece to store its fit.
    enum class Form : std::uint32_t { fitted, exact, untried, claimed };

    struct alignas(64) Piece {
        /// In powers of x, which runs from -1 to 1 over the piece.
        mutable std::array<Placement16, degree + 1> terms;
        float middle = 0;
        float x_per_time = 0;
        float start = 0;
        float end = 0;
        /// The sweep, with time in shutters.
        float reach = 0;
        float acceleration = 0;
        TimeSpan seconds;
        mutable Form form = Form::fitted;

        SMEAR_INLINE Form form_now() const { return std::atomic_ref(form).load(std::memory_order_acquire); }
    };

    void add_smooth_span(TimeSpan span, int halvings_left, std::size_t most_pieces, std::vector<Piece>& pieces) const;
    [[nodiscard]] bool fit(Piece& piece) const;
    [[nodiscard]] Placement16 fit_or_ask(const Piece& piece, float time) const;
    /// As `at`, but it fits nothing.
    [[nodiscard]] Placement16 peek(const Piece& piece, float time) const;
    [[nodiscard]] Placement16 ask_mover(const Piece& piece, float time) const;

    SMEAR_INLINE const Piece& piece_at(float time) const {
        auto index = static_cast<std::size_t>(std::popcount(lanes_of(first_starts_ <= time)));
        for (const Float8& starts : later_starts_)
            index += static_cast<std::size_t>(std::popcount(lanes_of(starts <= time)));
        return pieces_[index];
    }

    SMEAR_INLINE static Placement16 evaluate(const Piece& piece, float time) {
        const Float8 x = (time - piece.middle) * piece.x_per_time;
        Placement16 pose = piece.terms[degree];
#pragma GCC unroll 8
        for (int k = degree - 1; k >= 0; --k) {
            pose.rows = {mul_add(pose.rows[0], x, piece.terms[k].rows[0]),
                         mul_add(pose.rows[1], x, piece.terms[k].rows[1])};
        }
        return pose;
    }

    /// The starts of all pieces but the first, padded with infinity. Most paths need only these eight, which are kept
    /// here so that finding a piece takes no branch that depends on the path.
    Float8 first_starts_ = infinity_f;
    std::vector<Float8> later_starts_;
    std::vector<Piece> pieces_;
    const Mover* mover_ = nullptr;
    TimeSpan shutter_;
    Fit when_ = Fit::at_once;
};

}  // namespace smear
