#pragma once

#include "scene/passes.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {

inline constexpr auto set_groups = std::to_array<std::string_view>({"sky", "sun", "key", "neon", "other"});

/// Random shapes of glass, graphs, skin and smoke under a light of each of `set_groups`. All but `only` are off, unless
/// that is empty. `render` has further settings.
inline std::string lit_set(std::uint64_t seed, std::string_view render, int samples, std::string_view only = "") {
    Random random(seed);
    const auto lit = [&](std::string_view group, double level) { return only.empty() || only == group ? level : 0; };
    std::string shapes;
    for (const char* look : {"glass", "paint", "mix", "skin", "none"}) {
        const bool is_box = random.below(2) == 0;
        const Vec3d from = random.point(1), to = random.point(1);
        shapes += fmt::format(
            R"({{"type": "{}", "material": "{}"{}, "transform": {{"scale": 0.6, "keyframes": [{{"time": 0, "translate": {}}},
            {{"time": 9, "translate": {}}}]}}}},)",
            is_box ? "box" : "sphere", look, *look == 'n' ? R"(, "inside_medium": "smoke", "light_group": "neon")" : "",
            json_of(from), json_of(to));
    }
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 1, 5], "look_at": [0, 0, 0], "vfov": 40}}, {}, "animation": {{"end": 0.25}},
        "environment": {{"color": {}, "light_group": "sky", "sun": {{"direction": [0.2, 0.1, -1], "angle": 9, "irradiance": {}, "light_group": "sun"}}}},
        "media": {{"smoke": {{"sigma_s": 1.5, "sigma_a": 0.3, "emission": {}}}}},
        "materials": {{"glass": {{"type": "dielectric", "roughness": {}}}, "neon": {{"emission": {}}}, "floor": {{"type": "{}"}},
            "paint": {{"type": "principled", "albedo": {{"node": "checker"}}, "roughness": 0.3, "clearcoat": 1}},
            "mix": {{"type": "mix", "materials": [{{"diffuse_transmission": 0.5}}, {{"type": "metal", "opacity": 0.5}}]}},
            "skin": {{"type": "principled", "albedo": [0.8, 0.5, 0.4], "subsurface": 1}}}},
        "graph": [{} {{"type": "box", "size": [6, 0.1, 6], "material": "floor", "transform": {{"translate": [0, -1.5, 0]}}}},
            {{"light_group": "neon", "children": [{{"type": "box", "size": 0.3, "material": "neon", "transform": {{"translate": [-1.5, 0, 1]}}}}]}},
            {{"type": "point", "radius": 0.3, "intensity": {}, "light_group": "key", "transform": {{"translate": [2, 2, 2]}}}},
            {{"type": "point", "intensity": {}, "transform": {{"translate": [-2, 2, 2]}}}}]}})",
        render_block(32, samples, render), lit("sky", 0.3), lit("sun", 0.2), lit("neon", 0.3), random.below(2) * 0.3,
        lit("neon", 5), seed % 4 == 3 ? "shadow_catcher" : "lambertian", shapes, lit("key", 15), lit("other", 5));
}

/// Expects the layers of `light` to add up to the colour, and those of `light_groups` too.
inline void expect_both_sums(const Image& image) {
    for (const std::size_t row : {row_of_pass("light"), row_of_pass("light_groups")}) {
        for (const char* color : {"R", "G", "B"}) {
            std::vector<float> sum(image.pixel_count());
            for (const Channel& channel : image.channels) {
                if (pass_of_channel(channel.name) != &pass_table[row] || !channel.name.ends_with(color)) continue;
                ASSERT_GE(std::ranges::min(channel.values), 0) << channel.name;
                std::ranges::transform(sum, channel.values, sum.begin(), std::plus());
            }
            const std::vector<float>& whole = values_of(image, color);
            for (std::size_t i = 0; i < sum.size(); ++i)
                ASSERT_NEAR(sum[i], whole[i], 1e-5 * (1 + whole[i])) << pass_table[row].name << " at " << i;
        }
    }
}

}  // namespace smear
