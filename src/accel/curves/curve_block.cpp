#include "accel/curves/curve_block.hpp"

#include "accel/split.hpp"

namespace smear {

Box3f CapsuleBlock::fit(const CurveIndices& leaf, const SegmentParts& parts, const PosedCurves& curves) {
    std::array<Float4, wide_lane_count> first, last;
    std::array<float, wide_lane_count> widths{};
    Extent chords, whole;
    std::size_t count = 0;
    for (; count < widths.size() && leaf.primitives[count] != no_index; ++count) {
        const CurveSegment segment = curves.segment(leaf.primitives[count]);
        const SegmentPart part = parts[count];
        const bool is_whole = part.number == 1;
        const auto [a, b, c, d] =
            is_whole ? segment.points : segment.between(part.start(), part.start() + part.length());
        const Float4 low = min(min(a, b), min(c, d)), high = max(max(a, b), max(c, d));
        // The inner control points weigh at most 3/4. Any points of the chord will do to measure them from, as long
        // as they are the same at all times. A Catmull-Rom curve starts and ends at half its speed.
        const auto share = [&](bool is_end) {
            return is_end && is_whole && curves.basis == CurveBasis::catmull_rom ? 1.0F / 6 : 1.0F / 3;
        };
        const float bulge = 0.75F * max(length(position_of(b - a - (d - a) * share(segment.is_first))),
                                        length(position_of(c - d - (a - d) * share(segment.is_last))));
        first[count] = a;
        last[count] = d;
        widths[count] = high[3] + bulge;
        chords.grow(min(a, d), max(a, d));
        whole.grow(low - high[3], high + high[3]);
    }
    constexpr float most = 255, most_radius = 250;
    *this = {chords.box().low,
             max(max(max_of(chords.box().size()) / most, std::ranges::max(widths) / most_radius), 1e-30F)};
    const float per_step = 1 / step;
    for (std::size_t i = 0; i < count; ++i) {
        const Float4 start = (first[i] - chords.low) * per_step + 0.5F, end = (last[i] - chords.low) * per_step + 0.5F;
        for (int axis = 0; axis < 3; ++axis) {
            starts[axis][i] = static_cast<std::uint8_t>(start[axis]);
            ends[axis][i] = static_cast<std::uint8_t>(end[axis]);
        }
        // Rounding has moved each end by under 0.9 of a step.
        radii[i] = static_cast<std::uint8_t>(widths[i] * per_step + 1.9F);
    }
    return whole.box();
}

}  // namespace smear
