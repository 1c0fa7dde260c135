#include <fmt/format.h>
#include <gtest/gtest.h>

#include "smear/image_file.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// A box from `low` to `high`.
std::string block(std::string_view material, const Vec3d& low, const Vec3d& high) {
    return fmt::format(R"({{"type": "box", "material": "{}", "size": {}, "transform": {{"translate": {}}}}})", material,
                       json_of(high - low), json_of((low + high) * 0.5));
}

/// A wide slab between two heights.
std::string slab(std::string_view material, double low, double high) {
    return block(material, {-50, -50, low}, {50, 50, high});
}

std::string ball(std::string_view material, double radius, const Vec3d& center = {}) {
    return fmt::format(R"({{"type": "sphere", "material": "{}", "radius": {}, "center": {}}})", material, radius,
                       json_of(center));
}

double reflectance(double cosine, double eta) {
    const double beyond = sqrt(1 - (1 - square(cosine)) / square(eta));
    return (square((cosine - eta * beyond) / (cosine + eta * beyond)) +
            square((eta * cosine - beyond) / (eta * cosine + beyond))) /
           2;
}

/// What passes layers that absorb nothing, of these indices between air and air, with all their inner reflections.
double stack_transmittance(double cosine, std::vector<double> indices) {
    indices.push_back(1);
    double resistance = 0, before = 1;
    for (const double index : indices) {
        const double reflected = reflectance(sqrt(1 - (1 - square(cosine)) / square(before)), index / before);
        resistance += reflected / (1 - reflected);
        before = index;
    }
    return 1 / (1 + resistance);
}

const std::string glasses =
    R"("glass": {"type": "dielectric"}, "twin": {"type": "dielectric"}, "water": {"type": "dielectric", "ior": 1.33},
    "dense": {"type": "dielectric", "ior": 2.4}, "cup": {"type": "dielectric", "priority": 1}, "air": {"type": "dielectric", "ior": 1})";

/// These nodes, turned as a whole, before a checked lamp.
Image before_checks(const std::vector<std::string>& nodes, const Vec3d& turn = {20, 30, 0}) {
    const TempFolder folder;
    write_image(folder / "checks.exr", {3, 3, {{"Y", {1, 0, 1, 0, 1, 0, 1, 0, 1}}}});
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 8], "look_at": [0, 0, 0], "vfov": 18}}, {}, "materials": {{{}, "checks": {{"albedo": 0, "emission": 1, "emission_texture": "{}"}}}},
        "graph": [{{{}, "material": "checks", "transform": {{"translate": [0, 0, -3], "scale": 3}}}}, {{"transform": {{"rotate": {}}}, "children": [{}]}}]}})",
        render_block(16, 64, R"("max_depth": 6)"), glasses, (folder / "checks.exr").string(), unit_card, json_of(turn),
        fmt::join(nodes, ",")));
}

// With one seed, paths take the same turns wherever the surfaces are the same.
TEST(Glass, OfOneIndexShowsNoSeamWhetherItNestsTouchesOrOverlaps) {
    Random random(61);
    for (const char* second : {"glass", "twin"}) {
        for (const Vec3d& turn : {Vec3d{}, random.point(90), random.point(90)}) {
            const std::string whole = block("glass", -Vec3d::all(0.7), Vec3d::all(0.7));
            const Image control = before_checks({whole}, turn);
            ASSERT_GT(misplaced_share(values_of(control), values_of(before_checks({}, turn))), 0.03);
            for (const auto& [one, other] : std::vector<std::pair<std::string, std::string>>{
                     {whole, ball(second, 0.5)},
                     {block("glass", -Vec3d::all(0.7), {0.7, 0.7, 0}), block(second, {-0.7, -0.7, 0}, Vec3d::all(0.7))},
                     {block("glass", -Vec3d::all(0.7), {0.3, 0.7, 0.7}),
                      block(second, {-0.2, -0.7, -0.7}, Vec3d::all(0.7))}}) {
                EXPECT_LT(misplaced_share(values_of(before_checks({one, other}, turn)), values_of(control)), 0.004)
                    << one << other;
                EXPECT_LT(misplaced_share(values_of(before_checks({other, one}, turn)), values_of(control)), 0.004)
                    << one << other;
            }
        }
    }
    EXPECT_LT(misplaced_share(values_of(before_checks({ball("glass", 0.6), ball("glass", 1)})),
                              values_of(before_checks({ball("glass", 1)}))),
              0.001);
}

/// Looks down at 40 degrees through these nodes, at a white lamp below z = -9.
double seen_through(const std::vector<std::string>& nodes, const std::string& materials = glasses) {
    return mean_of(render_text(fmt::format(
        R"({{"camera": {{"look_from": {}, "look_at": [0, 0, 0], "vfov": 0.01}}, {}, "materials": {{{}, "lamp": {{"albedo": 0, "emission": 1}}}},
        "graph": [{{{}, "material": "lamp", "transform": {{"translate": [0, 0, -9], "scale": 50}}}}, {}]}})",
        json_of(Vec3d{std::sin(radians(40)), 0, std::cos(radians(40))} * 9.0), render_block(4, 2048), materials,
        unit_card, fmt::join(nodes, ","))));
}

TEST(Glass, BendsByTheIndicesThatMeetAndTheHigherPriorityFillsTheSpace) {
    const double cosine = std::cos(radians(40));
    const auto expect = [&](std::vector<std::string> nodes, const std::vector<double>& indices) {
        EXPECT_NEAR(seen_through(nodes), stack_transmittance(cosine, indices), 0.003) << nodes[1];
        std::ranges::reverse(nodes);
        EXPECT_NEAR(seen_through(nodes), stack_transmittance(cosine, indices), 0.003) << nodes[0];
    };
    expect({slab("dense", 0, 1), slab("water", -1, 0)}, {2.4, 1.33});
    expect({slab("water", -2, 2), block("dense", {-40, -40, -1}, {40, 40, 1})}, {1.33, 2.4, 1.33});
    expect({slab("glass", -2, 2), block("air", {-40, -40, -1}, {40, 40, 1})}, {1.5, 1, 1.5});
    expect({slab("cup", -2, 2), block("dense", {-40, -40, -1}, {40, 40, 1})}, {1.5});
    // Water in a glass, modelled so that it reaches into both walls, and so that it just touches them.
    expect({slab("cup", 1, 2), block("water", {-40, -40, -1.5}, {40, 40, 1.5}), slab("cup", -2, -1)}, {1.5, 1.33, 1.5});
    expect({slab("glass", 1, 2), slab("water", -1, 1), slab("glass", -2, -1)}, {1.5, 1.33, 1.5});
}

TEST(Glass, AbsorbsByBeersLawOverTheWayInsideIt) {
    const std::string inks =
        R"("ink": {"type": "dielectric", "ior": 1, "attenuation_color": [0.5, 1, 0], "attenuation_distance": 2},
        "void": {"type": "dielectric", "ior": 1, "priority": 1})";
    const double per_height = 1 / std::cos(radians(40));
    EXPECT_NEAR(seen_through({slab("ink", -1, 2)}, inks), std::pow(0.5, 3 * per_height / 2), 1e-4);
    EXPECT_NEAR(seen_through({slab("ink", -1, 2), slab("void", 1, 3)}, inks), std::pow(0.5, 2 * per_height / 2), 1e-4);
    EXPECT_NEAR(seen_through({ball("ink", 1.5)}, inks), std::pow(0.5, 1.5), 1e-4);
    // The camera starts within this one.
    EXPECT_NEAR(seen_through({slab("ink", 0, 20)}, inks), std::pow(0.5, 4.5), 1e-4);
}

TEST(Glass, ThatARayPassesUnseenLeavesItOutside) {
    const std::string materials = glasses + R"(, "absent": {"type": "dielectric", "opacity": 0},
        "ink": {"type": "dielectric", "attenuation_color": 0.1, "attenuation_distance": 1})";
    const auto hidden = [](std::string_view material) {
        return fmt::format(R"({{"visible": false, "children": [{}]}})", slab(material, 2, 3));
    };
    for (const std::string& above : {hidden("glass"), hidden("ink"), slab("absent", 2, 3)}) {
        const std::string below = slab("glass", -1, 0);
        EXPECT_NEAR(seen_through({above}, materials), 1, 1e-4) << above;
        // Reflected rays do see a hidden slab, which sends back nearly 1% of the light.
        EXPECT_NEAR(seen_through({above, below}, materials), stack_transmittance(std::cos(radians(40)), {1.5}), 0.012)
            << above;
    }
}

TEST(Glass, OnAnOpaqueTableShowsTheTable) {
    const std::string table = fmt::format(R"({{{}, "material": "black", "transform": {{"scale": 50}}}})", unit_card);
    EXPECT_EQ(seen_through({slab("glass", 0, 1), table}, glasses + R"(, "black": {"albedo": 0})"), 0);
    EXPECT_EQ(seen_through({table, slab("glass", 0, 1)}, glasses + R"(, "black": {"albedo": 0})"), 0);
}

/// The irradiance at the origin of a floor too dark to light the nodes above it.
Image lit_floor(const std::string& nodes, const std::string& materials, const std::string& environment,
                int samples = 256) {
    Image image = render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 0.5], "look_at": [0, 0, 0], "vfov": 1}}, {}, "environment": {{{}}}, "materials": {{{}, "floor": {{"albedo": 0.002}}}},
        "graph": [{{{}, "material": "floor", "transform": {{"scale": 40}}}}, {}]}})",
        render_block(4, samples), environment, materials, unit_card, nodes));
    for (float& value : image.channels[0].values) value *= pi_f / 0.002F;
    return image;
}

TEST(Glass, ThatIsThinOrClearLetsEveryLightThroughAsAPaneDoes) {
    const std::string sheet =
        fmt::format(R"({{{}, "material": "pane", "transform": {{"scale": 50, "translate": [0, 0, 1]}}}})", unit_card);
    const std::string clear =
        R"("pane": {"type": "dielectric", "clear_shadows": true}, "wet": {"type": "dielectric", "ior": 1.33, "clear_shadows": true})";
    for (const double angle : {0.0, 35.0, 70.0}) {
        const Vec3d toward{std::sin(radians(angle)), 0, std::cos(radians(angle))};
        const std::string sun = fmt::format(R"("sun": {{"direction": {}, "irradiance": 1}})", json_of(toward));
        const std::string point = fmt::format(
            R"(, {{"type": "point", "intensity": 100, "transform": {{"translate": {}}}}})", json_of(toward * 10.0));
        const auto expect = [&](const std::string& nodes, const std::string& materials, double share) {
            for (const Image& image : {lit_floor(nodes, materials, sun), lit_floor(nodes + point, materials, "")}) {
                for (const float value : values_of(image))
                    ASSERT_NEAR(value / toward.z, share, 0.004) << angle << materials << nodes;
            }
        };
        const double pane = stack_transmittance(toward.z, {1.5});
        expect(sheet, R"("pane": {"type": "dielectric", "thin": true, "albedo": 0.5})", 0.5 * pane);
        expect(slab("pane", 1, 1.1), clear, pane);
        expect(slab("pane", 1, 1.1) + "," + slab("pane", 1.1, 1.3), clear, pane);
        expect(slab("pane", 1, 1.1) + "," + ball("pane", 0.01, {0, 0, -1}), clear, pane);
        const double inside = 0.5 / sqrt(1 - square(toward.x / 1.5));
        expect(slab("pane", 1, 1.5),
               R"("pane": {"type": "dielectric", "clear_shadows": true, "attenuation_color": 0.3})",
               pane * std::pow(0.3, inside));
    }
}

TEST(Glass, WithClearShadowsGivesALargeLampsLightOnceAsWithout) {
    for (const std::string& lamp :
         {unit_card + R"(, "material": "lamp")", std::string(R"("type": "area", "size": [2, 2])")}) {
        const std::string nodes =
            slab("pane", 1, 1.02) +
            fmt::format(R"(, {{{}, "transform": {{"translate": [0.5, 0, 2], "rotate": [180, 0, 0], "scale": 2}}}})",
                        lamp);
        const auto under = [&](std::string_view more) {
            // A floor this bright lets no path end early, and is too small to light the pane.
            return mean_of(render_text(fmt::format(
                R"({{"camera": {{"look_from": [0, 0, 0.5], "look_at": [0, 0, 0], "vfov": 1}}, {}, "materials": {{"pane": {{"type": "dielectric"{}}}, "lamp": {{"albedo": 0, "emission": 1}}}},
                "graph": [{{{}, "transform": {{"scale": 0.05}}}}, {}]}})",
                render_block(4, 4096), more, unit_card, nodes)));
        };
        const double exact = under("");
        EXPECT_NEAR(under(R"(, "clear_shadows": true)") / exact, 1, 0.006) << lamp;
    }
}

TEST(Glass, ThatIsThinBendsNothingAndLosesNothing) {
    const std::string sheet = fmt::format(R"({{{}, "material": "pane", "transform": {{"scale": 50}}}})", unit_card);
    const std::string thin = R"("pane": {"type": "dielectric", "thin": true}, "black": {"albedo": 0})";
    EXPECT_NEAR(seen_through({sheet}, thin), stack_transmittance(std::cos(radians(40)), {1.5}), 0.002);
    EXPECT_EQ(
        seen_through({sheet, ball("black", 0.01, Vec3d{std::sin(radians(40)), 0, std::cos(radians(40))} * -5.0)}, thin),
        0);
    const Image bubble =
        render_text(fmt::format(R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{{}}}, "graph": [{}]}})",
                                flat_camera, render_block(8, 256), thin, ball("pane", 0.7)));
    EXPECT_NEAR(mean_of(bubble), 1, 0.005);
}

}  // namespace
}  // namespace smear
