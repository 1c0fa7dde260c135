#include "accel/deformation/chord_path.hpp"

#include <algorithm>

#include "animation/motion_bounds.hpp"

namespace smear {

// Over a step of length h, a point whose acceleration is at most A stays within A h^2 / 8 of its chord.
float ChordPath::sag(const Piece& piece, float from, float to, int steps, const Norm& norm) const {
    const float step = (to - from) / static_cast<float>(steps);
    if (piece.form == Form::fitted) {
        float bend = 0;
        for (int k = 2; k <= degree; ++k) bend += static_cast<float>(k * (k - 1)) * norm(piece.terms[k]);
        return bend * square(step * piece.x_per_time) / 8;
    }
    const auto seconds = [&](float time) {
        return std::clamp(shutter().at(time), piece.seconds.start, piece.seconds.end);
    };
    const Sweep sweep = signal().sweep({seconds(from), seconds(to)});
    return static_cast<float>(
        min(sweep.reach, bound_product(sweep.acceleration, square(step * shutter().duration()) / 8)));
}

float ChordPath::stray(float first, float last, const Norm& norm) const {
    if (is_still() || !(last > first)) return 0;
    constexpr int steps = 4;
    const Rows16 start = at(first), end = at(last);
    float most = 0;
    for (const Piece *piece = &piece_at(first), *final = &piece_at(last); piece <= final; ++piece) {
        const float from = max(first, piece->start), to = max(from, min(last, piece->end));
        const float between = sag(*piece, from, to, steps, norm);
        for (int i = 0; i <= steps; ++i) {
            const float time = i == steps ? to : from + (to - from) * static_cast<float>(i) / steps;
            const Float8 share = (time - first) / (last - first);
            Rows16 gap = peek(*piece, time);
            for (std::size_t row = 0; row < gap.size(); ++row)
                gap[row] = gap[row] - mul_add(end[row] - start[row], share, start[row]);
            most = max(most, norm(gap) + between);
        }
    }
    return most;
}

std::optional<float> ChordPath::middle_start(float first, float last) const {
    const float middle = (first + last) / 2;
    const Piece& piece = piece_at(middle);
    const bool has_start = piece.start > first, has_end = piece.end <= last && &piece != &pieces().back();
    if (has_start && (!has_end || middle - piece.start <= piece.end - middle)) return piece.start;
    return has_end ? std::optional(piece.end) : std::nullopt;
}

}  // namespace smear
