#include "support/pictures.hpp"

namespace smear {
namespace {

/// The share of a unit disc that lies left of `x`.
double disc_share_left_of(double x) {
    const double within = std::clamp(x, -1.0, 1.0);
    return 0.5 + (within * sqrt(1 - square(within)) + std::asin(within)) / pi;
}

// A thin lens of radius A, focused at f, spreads a point at depth z over a disc of radius A |1/f - 1/z|, in tangents of
// the angle of view. So the picture of a straight edge is the share of that disc that has crossed it.
TEST(Lens, BlursAnEdgeByTheCircleOfConfusion) {
    constexpr int size = 24, parts = 32;
    constexpr double aperture = 0.6, focus = 2;
    // Over twenty seeds, no column's mean was further off than half of this.
    constexpr double tolerance = 0.006;
    for (const double depth : {1.0, focus, 8.0}) {
        for (const bool upright : {true, false}) {
            const Image image = render_text(fmt::format(
                R"({{{}, "aperture_radius": {}, "focus_distance": {}}}, {}, "materials": {{"glow": {{"albedo": 0, "emission": 1}}}},
                "graph": [{{{}, "material": "glow", "transform": {{"scale": 50, "translate": [{}, {}, {}]}}}}]}})",
                flat_camera, aperture, focus, render_block(size, 1024, R"("max_depth": 0)"), unit_card,
                upright ? 50 : 0, upright ? 0 : -50, 1 - depth));
            const double radius_in_pixels = aperture * abs(1 / focus - 1 / depth) * size / 2;
            for (int across = 0; across < size; ++across) {
                double found = 0, expected = 0;
                for (int along = 0; along < size; ++along)
                    found += upright ? pixel_of(image, across, along) : pixel_of(image, along, across);
                for (int part = 0; part < parts; ++part)
                    expected += disc_share_left_of((across + (part + 0.5) / parts - size / 2.0) / radius_in_pixels);
                EXPECT_NEAR(found / size, expected / parts, tolerance) << depth << " " << across;
            }
        }
    }
}

}  // namespace
}  // namespace smear
