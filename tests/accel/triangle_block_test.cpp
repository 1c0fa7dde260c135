#include "accel/triangle_block.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace smear {
namespace {

/// The plain twin of a block's test, for corners as they are seen along the ray.
struct SeenTriangle {
    std::array<Vec2<double>, 3> corners;

    [[nodiscard]] bool holds_origin() const {
        int left = 0, right = 0;
        for (int k = 0; k < 3; ++k) {
            const auto &p = corners[k], &q = corners[(k + 1) % 3];
            left += p.x * q.y > p.y * q.x ? 1 : 0;
            right += p.x * q.y < p.y * q.x ? 1 : 0;
        }
        return (left == 0) != (right == 0);
    }

    [[nodiscard]] bool box_holds_origin() const {
        const auto& [a, b, c] = corners;
        return min(a.x, min(b.x, c.x)) <= 0 && max(a.x, max(b.x, c.x)) >= 0 && min(a.y, min(b.y, c.y)) <= 0 &&
               max(a.y, max(b.y, c.y)) >= 0;
    }
};

TEST(TriangleBlock, OffersEveryTriangleThatARayCrossesAndNoneThatIsFarFromIt) {
    Random random(5);
    // Small whole numbers are exact, and put many rays right through edges and corners.
    const auto whole = [&](int reach) { return static_cast<float>(random.below(2 * reach + 1) - reach); };
    int crossed = 0, far_off = 0;
    for (int round = 0; round < 2000; ++round) {
        TriangleBlock block{};
        for (auto& line : block.vertices) std::ranges::generate(line, [&] { return whole(8); });
        const auto lane = [&] { return static_cast<std::uint32_t>(random.below(TriangleBlock::width)); };
        for (std::uint32_t i = 0; i < TriangleBlock::width; ++i) block.add_triangle(100 + i, {lane(), lane(), lane()});
        const Vec3f origin{whole(4), whole(4), whole(4)}, shear{whole(2) / 2, whole(2) / 2, 1};
        const std::uint32_t skipped = 100 + lane();
        const unsigned offered = block.candidates({origin.as<Float16>(), shear.as<Float16>()},
                                                  std::bit_cast<Vec3x16>(block.vertices), skipped);

        for (int i = 0; i < TriangleBlock::width; ++i) {
            SeenTriangle seen;
            std::ranges::transform(block.triangle(i, [&](int k) { return block.vertices[k].data(); }),
                                   seen.corners.begin(), [&](const Vec3f& corner) {
                                       const Vec3f v = corner - origin;
                                       return Vec2<double>{v.x + shear.x * v.z, v.y + shear.y * v.z};
                                   });
            const bool is_offered = (offered >> i & 1) != 0;
            if (block.primitives[i] == skipped || !seen.box_holds_origin()) {
                ASSERT_FALSE(is_offered) << round;
                ++far_off;
            } else if (seen.holds_origin()) {
                ASSERT_TRUE(is_offered) << round;
                ++crossed;
            }
        }
    }
    EXPECT_GT(crossed, 2000);
    EXPECT_GT(far_off, 2000);
}

}  // namespace
}  // namespace smear
