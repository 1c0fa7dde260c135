#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "math/sweep.hpp"
#include "math/time_span.hpp"
#include "math/wide.hpp"

namespace smear {

using SignalValues = std::array<double, 16>;

/// A function of time with up to sixteen components, such as a transform or a colour.
class Signal {
public:
    virtual ~Signal() = default;

    [[nodiscard]] virtual SignalValues at(double time) const = 0;
    /// The first breakpoint (a discontinuity in the value or its derivative) after `time`, or infinity.
    [[nodiscard]] virtual double next_break(double time) const = 0;
    /// Motion bounds over `span`. A fit reads only their phase, and whether their reach is 0.
    [[nodiscard]] virtual Sweep sweep(TimeSpan span) const = 0;
    /// The absolute error that a fit may have in each component, where the components are as large as `magnitudes`.
    [[nodiscard]] virtual SignalValues allowed_errors(const SignalValues& magnitudes) const = 0;
};

/// A piecewise polynomial approximation of a signal over one shutter, which is cheap to evaluate at a ray's time. Times
/// here are fractions of the shutter.
///
/// The shutter is split at every breakpoint. Each smooth piece gets a Chebyshev fit of degree 5, which is checked
/// against the signal's `allowed_errors`, or is halved and tried again. Where that fails, the signal is evaluated
/// directly.
class alignas(64) FittedPath {
public:
    /// The largest relative error of a fit.
    static constexpr double tolerance = 1e-6;

    /// `on_demand` fits a piece when a ray first needs it, and never halves it. It is as exact, and far quicker to set
    /// up.
    enum class Fit { at_once, on_demand };

    FittedPath() = default;
    /// `signal` must outlive the path.
    FittedPath(const Signal& signal, TimeSpan shutter, Fit when = Fit::at_once);

    SMEAR_INLINE Float16 values_at(float time) const {
        const Piece& piece = piece_at(time);
        if (piece.form_now() == Form::fitted) [[likely]]
            return evaluate(piece, time);
        return Float16::load(fit_or_ask(piece, time).data());
    }
    SMEAR_INLINE Rows16 at(float time) const { return rows_of(values_at(time)); }
    /// Evaluates the first `count` components at eight times, in SoA form. The values are bit-identical to those of
    /// `at`.
    template <std::size_t count>
    SMEAR_INLINE std::array<Float8, count> columns_at(Float8 time) const {
        const Piece& piece = piece_at(reduce_min(time)[0]);
        std::array<Float8, count> columns;
        if (&piece != &piece_at(-reduce_min(-time)[0]) || piece.form_now() != Form::fitted) {
            std::copy_n(columns_lane_by_lane(time).begin(), count, columns.begin());
            return columns;
        }
        const Float8 x = (time - piece.middle) * piece.x_per_time;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < count; ++i)
            columns[i] = polynomial(x, [&](int k) { return piece.terms[k][i / lane_count][i % lane_count]; });
        return columns;
    }
    SMEAR_INLINE void prefetch_at(float time) const { prefetch(piece_at(time)); }
    /// Whether the values are the same throughout.
    [[nodiscard]] bool is_still() const { return pieces_.size() == 1 && pieces_[0].reach == 0; }

protected:
    static constexpr int degree = 5;

    /// A piece that is not `fitted` is evaluated from the signal. One thread claims an `untried` piece to store its
    /// fit.
    enum class Form : std::uint32_t { fitted, exact, untried, claimed };

    struct alignas(64) Piece {
        /// The polynomial's coefficients in powers of x, which runs from -1 to 1 over the piece.
        mutable std::array<Rows16, degree + 1> terms;
        float middle = 0;
        float x_per_time = 0;
        float start = 0;
        float end = 0;
        /// The piece's `Sweep`, with the shutter's duration as the unit of time.
        float reach = 0;
        float acceleration = 0;
        TimeSpan seconds;
        mutable Form form = Form::fitted;

        SMEAR_INLINE Form form_now() const { return std::atomic_ref(form).load(std::memory_order_acquire); }
    };

    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
    [[nodiscard]] const Signal& signal() const { return *signal_; }
    [[nodiscard]] TimeSpan shutter() const { return shutter_; }

    /// As `at`, but it never triggers an on-demand fit.
    [[nodiscard]] Rows16 peek(const Piece& piece, float time) const;

    SMEAR_INLINE const Piece& piece_at(float time) const {
        auto index = static_cast<std::size_t>(std::popcount(lanes_of(first_starts_ <= time)));
        for (const Float8& starts : later_starts_)
            index += static_cast<std::size_t>(std::popcount(lanes_of(starts <= time)));
        return pieces_[index];
    }

private:
    void add_smooth_span(TimeSpan span, int halvings_left, std::size_t most_pieces, std::vector<Piece>& pieces) const;
    [[nodiscard]] bool fit(Piece& piece) const;
    [[nodiscard]] Rows16 fit_or_ask(const Piece& piece, float time) const;
    [[nodiscard]] Rows16 ask_signal(const Piece& piece, float time) const;

    [[nodiscard]] std::array<Float8, 16> columns_lane_by_lane(Float8 time) const;

    template <class Float, class Term>
    SMEAR_INLINE static Float polynomial(const Float& x, const Term& term) {
        Float value = term(degree);
#pragma GCC unroll 8
        for (int k = degree - 1; k >= 0; --k) value = mul_add(value, x, Float(term(k)));
        return value;
    }
    SMEAR_INLINE static Float16 evaluate(const Piece& piece, float time) {
        return polynomial(Float16((time - piece.middle) * piece.x_per_time),
                          [&](int k) { return Float16::load(&piece.terms[k]); });
    }

    /// The starts of all pieces but the first, padded with infinity. Most paths need only these eight, which are kept
    /// here so that finding a piece takes no branch that depends on the path.
    Float8 first_starts_ = infinity_f;
    std::vector<Float8> later_starts_;
    std::vector<Piece> pieces_;
    const Signal* signal_ = nullptr;
    TimeSpan shutter_;
    Fit when_ = Fit::at_once;
};

}  // namespace smear
