#include "accel/curves/curve_block.hpp"

#include "accel/split.hpp"

namespace smear {

void SegmentPart::drop_feet(const CurveSegment& segment) {
    const auto [a, b, c, d] = of(segment);
    const Vec3f chord = position_of(d - a);
    const auto foot = [&](Float4 offset) {
        const float share = dot(position_of(offset), chord) / dot(chord, chord);
        return static_cast<std::uint8_t>(share > 0 ? min(share, 1.0F) * 255 + 0.5F : 0);
    };
    feet = {foot(b - a), foot(c - a)};
}

Box3f CapsuleBlock::fit(const CurveIndices& leaf, const SegmentParts& parts, const PosedCurves& curves) {
    std::array<Float4, wide_lane_count> first, last;
    std::array<float, wide_lane_count> widths{};
    Extent chords, whole;
    std::size_t count = 0;
    for (; count < widths.size() && leaf.primitives[count] != no_index; ++count) {
        const SegmentPart part = parts[count];
        const auto [a, b, c, d] = part.of(curves.segment(leaf.primitives[count]));
        const Float4 low = min(min(a, b), min(c, d)), high = max(max(a, b), max(c, d));
        const auto height = [&, start = a, chord = d - a](Float4 point, float foot) {
            return length(position_of(point - start - chord * (foot / 255)));
        };
        // The inner control points weigh at most 3/4. The smallest parts are traced as straight.
        const float bulge =
            part.number >= CurveSegment::pieces ? 0 : 0.75F * max(height(b, part.feet[0]), height(c, part.feet[1]));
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
        const auto round_to = [&](std::array<Bytes, 3>& bytes, Float4 point) {
            const Float4 exact = (point - chords.low) * per_step, raised = exact + 0.5F;
            Vec3f error;
            for (int axis = 0; axis < 3; ++axis) {
                bytes[axis][i] = static_cast<std::uint8_t>(raised[axis]);
                error[axis] = exact[axis] - static_cast<float>(bytes[axis][i]);
            }
            return dot(error, error);
        };
        const float moved = sqrt(max(round_to(starts, first[i]), round_to(ends, last[i])));
        radii[i] = static_cast<std::uint8_t>(widths[i] * per_step + moved + 1.01F);
    }
    return whole.box();
}

}  // namespace smear
