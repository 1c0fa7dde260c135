#include <gtest/gtest.h>

#include "geometry/intersect.hpp"
#include "lights/emitter.hpp"
#include "lights/environment_light.hpp"
#include "lights/light_tree.hpp"
#include "lights/skybox.hpp"
#include "support/chi_square.hpp"
#include "support/near.hpp"
#include "support/textures.hpp"

namespace smear {
namespace {

Point8 random_square(Random& random) { return {random_lanes(random), random_lanes(random)}; }

/// How far along `direction` the emitter is, or NaN.
float distance_to(const Emitter& emitter, const Transform1& pose, const Vec3f& direction) {
    const Vec3f origin = pose.inverse().object_point({}), d = pose.inverse().object_vector(direction);
    if (emitter.shape == EmitterShape::sphere) {
        const SphereHits hits = intersect_unit_sphere(broadcast(origin), broadcast(d));
        return hits.near[0] > 0 ? hits.near[0] : hits.far[0];
    }
    // The emitter is the unit square, or its lower left half, in the plane z = 0.
    const float distance = -origin.z / d.z;
    const Vec3f p = origin + d * distance;
    return min(p.x, p.y) >= 0 && (emitter.shape == EmitterShape::triangle ? p.x + p.y : max(p.x, p.y)) <= 1
               ? distance
               : std::nanf("");
}

TEST(Emitter, SamplesOfEveryShapePassChiSquare) {
    for (const auto& [shape, away] : {std::pair{EmitterShape::triangle, 1.0},
                                      {EmitterShape::parallelogram, 1.0},
                                      {EmitterShape::parallelogram, 2.5},
                                      {EmitterShape::sphere, 3.0},
                                      {EmitterShape::sphere, 0.3}}) {
        const Emitter emitter{{}, {1, 0, 0}, {0, 1, 0}, {}, shape};
        // All but the rectangles are sheared too.
        Affine map = Affine::of({{-0.3, -0.2, away}, Quat::from_euler({20, 30, 40}), {2, -1.5, 1}});
        if (shape != EmitterShape::parallelogram) map = map * Affine{{{{1, 0, 0}, {0.4, 1, 0}, {0, -0.3, 1}}}};
        const Transform1 pose = transform_of(Placement16::from_values(placement_values(map)));
        const Transform8 poses = broadcast(pose);
        const EmitterSampler view(Emitter8::gather([&](int) -> const Emitter& { return emitter; }), &poses,
                                  Vec3x8::all(0.0F));
        const auto pdf = [&](const Vec3x8& directions) {
            Float8 distances = 0.0F;
            for (int i = 0; i < lane_count; ++i) distances.set(i, distance_to(emitter, pose, lane_of(directions, i)));
            return select(distances > 0.0F, view.pdf(directions, distances), 0.0F);
        };
        const auto sample = [&](Random& random) { return normalize(view.sample(random_square(random)).position); };
        EXPECT_LT(direction_chi_square(sample, pdf), chi_square_limit) << static_cast<int>(shape);
        const EmitterPoint point = view.sample({0.3F, 0.6F});
        EXPECT_NEAR(point.pdf[0] / pdf(normalize(point.position))[0], 1, 1e-4);
    }
}

TEST(LightTree, ChoosesAsOftenAsItSaysAndSkipsOnlyWhatIsUnderTheHorizon) {
    Random random(9);
    std::vector<LightBounds> lights(300);
    for (LightBounds& light : lights) {
        const Vec3f center = random.point(5).as<float>();
        light = {Box3f{center, center}.padded(0.1F), random.direction().as<float>(), random.unit(),
                 0.1F + random.unit()};
    }
    const LightTree tree(lights);
    for (const Vec3f normal : {Vec3f{0, 1, 0}, Vec3f{}}) {
        std::vector<double> counts(lights.size()), expected;
        for (int i = 0; i < 20'000; ++i) {
            const LightChoice choice =
                tree.choose(Vec3x8::all(0.0F), broadcast(normal), random_lanes(random), first_lanes(lane_count));
            for_each_lane(choice.probability > 0.0F, [&](int lane) { ++counts[choice.emitter[lane]]; });
            if (choice.probability[0] == 0) continue;
            ASSERT_NEAR(choice.probability[0] / tree.probability(choice.emitter[0], {}, normal), 1, 1e-4);
        }
        for (std::uint32_t i = 0; i < lights.size(); ++i) {
            expected.push_back(160'000 * tree.probability(i, {}, normal));
            EXPECT_TRUE(expected.back() > 0 || (normal.y > 0 && lights[i].box.high.y < 0));
        }
        EXPECT_LT(chi_square_excess(counts, expected), chi_square_limit);
    }
}

TEST(EnvironmentLight, SunPassesChiSquare) {
    const SunDisc sun({1.0F, 2.0F, 3.0F}, Rgb8::all(1.0F), 90.0F);
    EXPECT_LT(direction_chi_square([&](Random& r) { return sun.sample(random_square(r)).direction; },
                                   [&](const Vec3x8& d) { return sun.toward(d).pdf; }),
              chi_square_limit);
}

TEST(Skybox, LaysEachFaceOutAsDocumented) {
    // Red is u and green is v, between the texels' centres.
    const auto ramp = shared_texture(
        Bitmap{2, 2, 3, std::vector<float>{0.25F, 0.75F, 0, 0.75F, 0.75F, 0, 0.25F, 0.25F, 0, 0.75F, 0.25F, 0}});
    Skybox skybox{{{0, 0, 0}, {1, 1, 1}}};
    skybox.faces.fill({ramp});
    const double x = 0.3, y = 0.45, z = 0.6;
    const std::vector<std::pair<Vec3d, Vec3d>> faces{{{1, y, z}, {1 - z, y}}, {{0, y, z}, {z, y}},
                                                     {{x, 1, z}, {x, 1 - z}}, {{x, 0, z}, {x, z}},
                                                     {{x, y, 1}, {1 - x, y}}, {{x, y, 0}, {x, y}}};
    for (const auto& [point, uv] : faces)
        EXPECT_TRUE(is_near(skybox_texel(skybox, Vec3d::all(0.5), point - Vec3d::all(0.5)).color, uv, 1e-6));
}

TEST(Texture, RepeatsIsBilinearAndHasVUpward) {
    const Texture texture{shared_texture(Bitmap{1, 2, 2, std::vector<std::uint8_t>{188, 51, 0, 255}})};
    EXPECT_NEAR(color_at(texture, {0, 0.75F}).color.x, 0.5029, 1e-4);
    EXPECT_NEAR(data_at(texture, {7, -3.25F}).color.x, 188.0 / 255, 1e-6);
    EXPECT_NEAR(color_at(texture, {0, 0}).alpha, 0.6, 1e-6);
}

}  // namespace
}  // namespace smear
