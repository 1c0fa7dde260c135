#include "accel/pose_path.hpp"

#include <algorithm>

namespace smear {
namespace {

/// The target padding of motion bounds, as a fraction of the shape's radius, and the most time steps in a piece.
constexpr float wanted_pad = 0.01F, most_bound_steps = 16;

}  // namespace

SignalValues Mover::allowed_errors(const SignalValues& magnitudes) const {
    const auto largest = [&](int first) {
        return max(magnitudes[first], max(magnitudes[first + 1], magnitudes[first + 2]));
    };
    const double length = size(largest(Placement16::scale_at), largest(Placement16::translation_at));
    constexpr double tolerance = FittedPath::tolerance;
    SignalValues allowed{};
    for (int i = 0; i < Placement16::level_at; ++i) {
        allowed[i] = i < Placement16::translation_at ? tolerance
                     : i < Placement16::scale_at     ? tolerance * length + float_rounding * magnitudes[i]
                                                     : tolerance * magnitudes[i];
    }
    // `origin_level` is about twice a height divided by the radius. It carries the rounding of a double near 1.
    constexpr double level_rounding = 1e-14;
    allowed[Placement16::level_at] = tolerance * magnitudes[Placement16::level_at] + level_rounding;
    return allowed;
}

// Over a step of length h, a point whose acceleration is at most A stays within A h^2 / 8 of its chord.
Box3f PosePath::bounds(const BoxHull& hull, float start, float end) const {
    Box3f bounds;
    for (const Piece *piece = &piece_at(start), *last = &piece_at(end); piece <= last; ++piece) {
        const float from = max(start, piece->start), duration = max(min(end, piece->end) - from, 0.0F);
        const Placement16 first{peek(*piece, from)};
        Box3f box = hull.bounds(first);
        const float radius = hull.radius() * max_of(abs_each(first.vector(Placement16::scale_at)));
        float pad = piece->reach;
        if (const float sag = piece->acceleration * duration * duration / 8; pad > 0 && sag < infinity_f) {
            const float steps = min(most_bound_steps, max(1.0F, std::ceil(sqrt(sag / (wanted_pad * radius)))));
            for (int i = 1; i <= static_cast<int>(steps); ++i) {
                box.grow(hull.bounds({peek(*piece, from + duration * static_cast<float>(i) / steps)}));
            }
            pad = min(pad, sag / (steps * steps));
        }
        // The padding covers the error of the polynomial fit, at the steps and between them, and the rounding of time.
        constexpr auto fit_slack = static_cast<float>(16 * tolerance);
        const float rounding = 4 * float_rounding * piece->reach * piece->x_per_time;
        if (!box.empty()) bounds.grow(box.padded(pad + rounding + fit_slack * (radius + piece->reach)));
    }
    return bounds.magnitude() < infinity_f ? bounds : Box3f{};
}

float PosePath::travel(const BoxHull& hull) const {
    float travel = 0;
    for (const Piece& piece : pieces()) {
        const float radius =
            hull.radius() * max_of(abs_each(Placement16{peek(piece, piece.middle)}.vector(Placement16::scale_at)));
        if (radius > 0) travel += piece.reach / radius;
    }
    return travel;
}

double PosePath::tilt(float start, float end) const {
    const TimeSpan whole{shutter().at(start), shutter().at(end)};
    return max(signal().sweep({whole.start, whole.at(0.5)}).tilt, signal().sweep({whole.at(0.5), whole.end}).tilt);
}

std::vector<float> PosePath::piece_starts() const {
    std::vector<float> starts(pieces().size());
    std::ranges::transform(pieces(), starts.begin(), &Piece::start);
    if (pieces().size() > 1 || signal().next_break(shutter().start) >= shutter().end) return starts;
    constexpr int parts = 64, breaks_in_each = 4;
    for (int part = 0; part < parts; ++part) {
        double time = shutter().at(double{1} * part / parts);
        const double end = shutter().at((part + 1.0) / parts);
        for (int i = 0; i < breaks_in_each && (time = signal().next_break(time)) < end; ++i)
            starts.push_back(static_cast<float>((time - shutter().start) / shutter().duration()));
    }
    return starts;
}

}  // namespace smear
