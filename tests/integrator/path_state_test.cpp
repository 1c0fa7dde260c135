#include <map>

#include "integrator/camera_rays.hpp"
#include "integrator/shading.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(PathState, CountsBouncesByKindAndKeepsTheFirst) {
    Random random(61);
    std::array<std::uint32_t, 4> counts{};
    PathState8 state;
    EXPECT_TRUE(any(state.has(PathFlags::camera)));
    for (int depth = 0; depth < 300; ++depth) {
        const int bit = depth == 0 ? 1 : random.below(4);
        const bool is_singular = random.below(2) == 0;
        state = state.scattered(depth, 1U << bit, is_singular ? infinity_f : 2);
        counts[bit] += depth < 255 ? 1 : 0;
        ASSERT_EQ(state.flags[0], 1U << bit | (is_singular ? PathFlags::singular : PathFlags::sampled_lights) |
                                      LobeKind::glossy << PathFlags::first_lobe_shift);
        for (int k = 0; k < 4; ++k) ASSERT_EQ(state.bounces_of(1U << k)[0], counts[k]);
    }
}

/// The mean colour of 16 pixels, and the mean of the red of their contributions by `key(tag)`.
template <class Key>
std::pair<double, std::map<std::uint32_t, double>> red_by_tag(const Scene& scene, const Key& key) {
    const PreparedScene prepared(scene, {});
    const Frame frame(prepared, {});
    PathTracer tracer;
    std::vector<SampleColor> colors(PathTracer::capacity);
    std::vector<Contribution> contributions;
    double sum = 0;
    for (std::uint32_t pixel = 0; pixel < 16; ++pixel) {
        const PixelSamples samples{pixel % 4, pixel / 4, 0, PathTracer::capacity};
        tracer.trace(frame, scene.settings, 0, {&samples, 1}, colors, {}, &contributions);
        for (const SampleColor& sample : colors) sum += sample.color.x / (16.0 * PathTracer::capacity);
    }
    std::map<std::uint32_t, double> parts;
    for (const Contribution& part : contributions) parts[key(part.tag)] += part.color.x / (16.0 * PathTracer::capacity);
    return {sum, parts};
}

TEST(LightTags, NameEachEmitterAsIfItShoneAlone) {
    const auto scene_lit_by = [](std::array<int, 4> on) {
        return load_scene_text(fmt::format(R"({{{}}}, {}, "media": {{"fog": {{"sigma_s": 0.1}}}}, "atmosphere": "fog",
                   "environment": {{"color": {}, "sun": {{"direction": [1, 1, 2], "irradiance": {}, "angle": 40}}}},
                   "materials": {{"m": {{"type": "principled", "albedo": 0.6}}, "lamp": {{"albedo": 0, "emission": {}}}}},
                   "graph": [{{{}, "material": "m"}}, {{"type": "sphere", "center": [0.5, 0, 0.3], "radius": 0.2, "material": "lamp"}},
                   {{"type": "point", "intensity": {}, "radius": 0.3, "transform": {{"translate": [-1, 0, 1]}}}}]}})",
                                           flat_camera, render_block(4, 1), on[0], on[1], 3 * on[2], unit_card, on[3]))
            .whole;
    };
    const auto emitter_of = [](const LightTag& tag) { return tag.emitter; };
    const auto [whole, parts] = red_by_tag(scene_lit_by({1, 1, 1, 1}), emitter_of);
    // Lights come first among the emitters.
    const std::array<std::uint32_t, 4> emitters{EmitterId::environment, EmitterId::sun, 1, 0};
    ASSERT_EQ(parts.size(), emitters.size());
    double sum = 0;
    for (std::size_t i = 0; i < emitters.size(); ++i) {
        std::array<int, 4> on{};
        on[i] = 1;
        EXPECT_NEAR(parts.at(emitters[i]) / red_by_tag(scene_lit_by(on), emitter_of).first, 1, 0.03) << i;
        sum += parts.at(emitters[i]);
    }
    EXPECT_NEAR(sum, whole, 1e-5);
}

TEST(LightTags, NameTheFirstLobe) {
    for (const auto& [type, kind] : {std::pair<std::string_view, std::uint32_t>{"lambertian", LobeKind::diffuse},
                                     {"metal", LobeKind::glossy},
                                     {"dielectric", LobeKind::transmission}}) {
        const Scene scene =
            load_scene_text(
                fmt::format(R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"m": {{"type": "{}"}}}},
                                        "graph": [{{{}, "material": "m"}}]}})",
                            flat_camera, render_block(4, 1), type, unit_card))
                .whole;
        auto [whole, parts] = red_by_tag(scene, [](const LightTag& tag) { return tag.first_lobes; });
        EXPECT_GT(parts[kind], 0.9 * whole) << type;
    }
}

TEST(RayCones, AreAsWideAsAPixelWhereTheCameraSeesASurface) {
    for (const std::string_view lens : {R"("vfov": 1.1458)", R"("ortho_height": 0.2)"}) {
        Scene scene =
            load_scene_text(fmt::format(R"({{"camera": {{"look_from": [0, 0, 10], "look_at": [0, 0, 0], {}}}, {},
                                                  "graph": [{{{}}}]}})",
                                        lens, render_block(10, 1), unit_card))
                .whole;
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {});
        const auto paths = std::make_unique<PathBatch>();
        const PixelSamples samples{5, 5, 0, 8};
        start_paths(frame, scene.settings, 0, {&samples, 1}, *paths, {});
        const RayCone8 cone = paths->cone(0).at(10.0F);
        EXPECT_NEAR(cone.width[0], 0.02, 1e-4);
        // A matte bounce opens it wide, and a mirror leaves it as it is.
        EXPECT_EQ(cone.scattered(1 / pi_f).spread[0], 1);
        EXPECT_EQ(cone.scattered(infinity_f).spread[0], cone.spread[0]);
    }
    const Texture texture{std::make_shared<const Bitmap>(Bitmap{64, 16, 1, std::vector<float>(64 * 16)}), {3, 3}};
    EXPECT_FLOAT_EQ(TextureReader({{}, {}, 0.25F}, ~Mask8{}).texels_across(texture)[0], 24);
}

}  // namespace
}  // namespace smear
