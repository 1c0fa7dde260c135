#include "accel/curves/curve_block.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace smear {
namespace {

constexpr float hair_radius = 0.002F;

/// One thin hair with a segment for each lane. They differ in length, and turn by up to `bend` radians.
std::vector<Float4> uneven_hair(Random& random, double bend) {
    std::vector<Float4> points;
    Vec3d place = random.point(1), way = random.direction();
    for (int i = 0; i <= wide_lane_count; ++i) {
        const Vec3f own = place.as<float>();
        points.push_back(Float4{own.x, own.y, own.z, i == wide_lane_count ? -hair_radius : hair_radius});
        way = normalize(way + random.point(bend));
        place += way * random.between(0.02, 0.05);
    }
    return points;
}

PosedCurves posed(const std::vector<Float4>& from, const std::vector<Float4>& to, float share) {
    return {CurveForm::tubes, CurveBasis::catmull_rom, false, from.data(), to.data(), share};
}

TEST(CapsuleBlock, HoldsItsPartsAtAllTimesBetweenTwoPoses) {
    Random random(5);
    for (int trial = 0; trial < 20; ++trial) {
        const std::vector<Float4> from = uneven_hair(random, 0.7), to = uneven_hair(random, 0.7);
        CurveIndices leaf{};
        SegmentParts parts;
        for (std::uint32_t i = 0; i < parts.size(); ++i) {
            parts[i].number = static_cast<std::uint8_t>(1 + random.below(15));
            parts[i].drop_feet(posed(from, to, 0.5F).segment(leaf.primitives[i] = i));
        }
        CapsuleBlock early{}, late{};
        early.fit(leaf, parts, posed(from, to, 0));
        late.fit(leaf, parts, posed(from, to, 1));
        for (int ray = 0; ray < 400; ++ray) {
            const int lane = random.below(wide_lane_count);
            const float share = ray % 2 == 0 ? random.unit() : static_cast<float>(random.below(2)),
                        u = parts[lane].start() + parts[lane].length() * random.unit();
            const Vec3d way = random.direction(), side = normalize(cross(way, random.direction()));
            const Vec3f grazed =
                position_of(posed(from, to, share).segment(lane).on_pieces(u)) + side.as<float>() * hair_radius;
            const RayFrame<float> frame{
                grazed - way.as<float>(), {side.as<float>(), cross(way, side).as<float>(), way.as<float>()}, 1};
            ASSERT_NE((capsules_met<true, false>(early, late, share, frame, 1)) >> lane & 1, 0U) << trial << " " << ray;
        }
    }
}

TEST(CapsuleBlock, IsAsThinAsAStraightHairWhosePointsAreUneven) {
    Random random(6);
    const std::vector<Float4> hair = uneven_hair(random, 0);
    CurveIndices leaf{};
    SegmentParts parts;
    for (std::uint32_t i = 0; i < parts.size(); ++i)
        parts[i].drop_feet(posed(hair, hair, 0).segment(leaf.primitives[i] = i));
    CapsuleBlock block{};
    block.fit(leaf, parts, posed(hair, hair, 0));
    EXPECT_LT(static_cast<float>(std::ranges::max(block.radii)) * block.step, hair_radius + 2 * block.step);
}

}  // namespace
}  // namespace smear
