#include "animation/fitted_path.hpp"

namespace smear {
namespace {

/// Beyond these limits, evaluating the signal directly is cheaper than fitting it.
constexpr std::size_t most_smooth_spans = 256, most_fitted_pieces = 128;
constexpr int most_halvings = 8;
/// Over more phase than this, in radians, the samples of a fit could alias.
constexpr double most_fitted_phase = 3;
constexpr int sample_count = 8;
using Matrix = std::array<std::array<double, sample_count>, sample_count>;

/// The Chebyshev-Lobatto points on [-1, 1], and the matrices that map samples there to polynomial coefficients.
struct Fitting {
    std::array<double, sample_count> points{};
    /// The coefficient of each Chebyshev polynomial.
    Matrix chebyshev_from_samples{};
    /// The coefficient of each power of x, with the two highest Chebyshev terms dropped.
    Matrix powers_from_samples{};

    Fitting() {
        constexpr int n = sample_count - 1;
        Matrix powers{{{1}, {0, 1}}};
        for (int k = 2; k <= n; ++k) {
            for (int p = 0; p <= k; ++p) powers[k][p] = (p > 0 ? 2 * powers[k - 1][p - 1] : 0) - powers[k - 2][p];
        }
        for (int j = 0; j <= n; ++j) {
            points[j] = std::cos(pi * j / n);
            for (int k = 0; k <= n; ++k) {
                const double weight = std::cos(pi * j * k / n) * (j % n == 0 ? 1 : 2) * (k % n == 0 ? 0.5 : 1) / n;
                chebyshev_from_samples[k][j] = weight;
                for (int p = 0; p <= k && k <= n - 2; ++p) powers_from_samples[p][j] += weight * powers[k][p];
            }
        }
    }
};

/// Splits `span` at each breakpoint. A piece ends one ulp before its breakpoint, so that it never samples past a jump.
/// The result is empty if there would be more than `most_smooth_spans`.
std::vector<TimeSpan> smooth_spans(const Signal& signal, TimeSpan span) {
    std::vector<TimeSpan> spans;
    for (double start = span.start; spans.size() < most_smooth_spans;) {
        const double cut = max(signal.next_break(start), std::nextafter(start, infinity));
        spans.push_back({start, min(std::nextafter(cut, -infinity), span.end)});
        if (cut >= span.end) return spans;
        start = cut;
    }
    return {};
}

}  // namespace

FittedPath::FittedPath(const Signal& signal, TimeSpan shutter, Fit when)
    : signal_(&signal), shutter_(shutter), when_(when) {
    const std::vector<TimeSpan> spans = smooth_spans(signal, shutter);
    // Pieces are large, so they are gathered in a reused buffer, and then copied once.
    thread_local std::vector<Piece> pieces;
    pieces.clear();
    for (const TimeSpan& span : spans) add_smooth_span(span, most_halvings, most_fitted_pieces, pieces);
    if (spans.empty()) add_smooth_span(shutter, 0, 0, pieces);
    pieces_ = pieces;

    later_starts_.resize((max<std::size_t>(pieces_.size(), 2) - 2) / lane_count, infinity_f);
    for (std::size_t i = 0; i + 1 < pieces_.size(); ++i) {
        Float8& starts = i < lane_count ? first_starts_ : later_starts_[i / lane_count - 1];
        starts.set(static_cast<int>(i % lane_count), pieces_[i + 1].start);
        pieces_[i].end = pieces_[i + 1].start;
    }
    pieces_.back().end = 1;
}

void FittedPath::add_smooth_span(TimeSpan span, int halvings_left, std::size_t most_pieces,
                                 std::vector<Piece>& pieces) const {
    const double duration = shutter_.duration();
    const auto fraction = [&](double time) { return duration > 0 ? (time - shutter_.start) / duration : 0; };
    const Sweep sweep = span.duration() > 0 ? signal_->sweep(span) : Sweep{};
    Piece piece{.middle = static_cast<float>(fraction(span.at(0.5))),
                .start = static_cast<float>(fraction(span.start)),
                .end = static_cast<float>(fraction(span.end)),
                .reach = static_cast<float>(sweep.reach),
                .acceleration = static_cast<float>(sweep.acceleration * duration * duration),
                .seconds = span};
    // A piece only a few floats long is a constant: a time could round far outside it.
    constexpr float shortest_piece = 16 * float_rounding;
    if (sweep.reach == 0 || (piece.end - piece.start < shortest_piece && most_pieces > 0)) {
        piece.terms.fill(rounded_rows({}));
        piece.terms[0] = rounded_rows(signal_->at(span.start));
        return pieces.push_back(piece);
    }
    const bool worth_fitting = pieces.size() < most_pieces && sweep.phase < static_cast<double>(most_pieces);
    piece.x_per_time = static_cast<float>(2 * duration / span.duration());
    piece.form = Form::exact;
    if (worth_fitting && sweep.phase < most_fitted_phase)
        piece.form = when_ == Fit::on_demand ? Form::untried : fit(piece) ? Form::fitted : Form::exact;
    if (piece.form != Form::exact || !worth_fitting || halvings_left == 0) return pieces.push_back(piece);
    add_smooth_span({span.start, span.at(0.5)}, halvings_left - 1, most_pieces, pieces);
    add_smooth_span({span.at(0.5), span.end}, halvings_left - 1, most_pieces, pieces);
}

bool FittedPath::fit(Piece& piece) const {
    static const Fitting fitting;
    std::array<SignalValues, sample_count> samples;
    for (int j = 0; j < sample_count; ++j) {
        samples[j] = signal_->at(min(piece.seconds.at((1 + fitting.points[j]) / 2), piece.seconds.end));
    }
    // Sums are of differences from the first sample, so a constant component comes out exactly constant.
    const auto combine = [&](const std::array<double, sample_count>& weights) {
        SignalValues sum{};
        for (int j = 1; j < sample_count; ++j) {
            for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weights[j] * (samples[j][i] - samples[0][i]);
        }
        return sum;
    };
    // The two terms that are dropped are the error at the samples, and the terms beyond them are smaller still.
    const SignalValues sixth = combine(fitting.chebyshev_from_samples[degree + 1]);
    const SignalValues seventh = combine(fitting.chebyshev_from_samples[degree + 2]);
    SignalValues magnitudes;
    for (std::size_t i = 0; i < magnitudes.size(); ++i)
        magnitudes[i] = max(abs(samples.front()[i]), abs(samples.back()[i]));
    const SignalValues allowed = signal_->allowed_errors(magnitudes);
    for (std::size_t i = 0; i < allowed.size(); ++i) {
        if (!(abs(sixth[i]) + abs(seventh[i]) <= allowed[i])) return false;
    }
    for (int k = 0; k <= degree; ++k) {
        SignalValues term = combine(fitting.powers_from_samples[k]);
        for (std::size_t i = 0; k == 0 && i < term.size(); ++i) term[i] += samples[0][i];
        piece.terms[k] = rounded_rows(term);
    }
    return true;
}

// Threads that reach an untried piece together each fit it, with the same result. So none waits, and no value depends
// on the order.
Rows16 FittedPath::fit_or_ask(const Piece& piece, float time) const {
    if (piece.form_now() == Form::exact) return ask_signal(piece, time);
    Piece own{.middle = piece.middle, .x_per_time = piece.x_per_time, .seconds = piece.seconds};
    const bool fits = fit(own);
    const std::atomic_ref form(piece.form);
    if (Form expected = Form::untried; form.compare_exchange_strong(expected, Form::claimed)) {
        piece.terms = own.terms;
        form.store(fits ? Form::fitted : Form::exact, std::memory_order_release);
    }
    return fits ? rows_of(evaluate(own, time)) : ask_signal(piece, time);
}

std::array<Float8, 16> FittedPath::columns_lane_by_lane(Float8 time) const {
    std::array<Rows16, lane_count> rows;
    for (int lane = 0; lane < lane_count; ++lane) rows[lane] = at(time[lane]);
    return gather_wide_columns([&](int lane) { return &rows[lane]; });
}

Rows16 FittedPath::peek(const Piece& piece, float time) const {
    return when_ == Fit::at_once && piece.form == Form::fitted ? rows_of(evaluate(piece, time))
                                                               : ask_signal(piece, time);
}

Rows16 FittedPath::ask_signal(const Piece& piece, float time) const {
    return rounded_rows(signal_->at(std::clamp(shutter_.at(time), piece.seconds.start, piece.seconds.end)));
}

}  // namespace smear
