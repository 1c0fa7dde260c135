#include <gtest/gtest.h>

#include "scene/posed_mesh.hpp"
#include "support/pictures.hpp"
#include "support/random_skin.hpp"

namespace smear {
namespace {

/// A bumpy ball with normals, UVs and tangents.
Mesh dressed_lump() {
    Mesh mesh = make_lump(5);
    mesh.normal_corners = mesh.uv_corners = mesh.triangles;
    for (const Vec3f& position : mesh.positions) {
        mesh.normals.push_back(normalize(position));
        mesh.uvs.push_back({position.x, position.y});
        mesh.tangents.push_back({normalize(cross(Vec3f{0.1F, 1, 0.2F}, position)), -1});
    }
    return mesh;
}

/// The same ball over a floor, on a node that turns, stretches and mirrors it: rigid, or as a skin on that one joint.
Image lump_picture(bool skinned, Material material, std::string_view node = "") {
    Scene scene =
        load_scene_text(fmt::format(R"({{"camera": {{"look_from": [0, 1, 4], "look_at": [0, 0, 0], "vfov": 45}}, {},
        "animation": {{"end": 1, "fps": 1}}, "environment": {{"color": 0.02}}, "graph": [
        {{"type": "quad", "vertices": [[-4, -1.3, 4], [4, -1.3, 4], [4, -1.3, -4], [-4, -1.3, -4]]}},
        {{"name": "n", {} "transform": {{"keyframes": [{{"time": 0, "translate": [-0.5, 0, 0], "scale": [-0.5, 1, 0.7]}},
            {{"time": 1, "translate": [1.5, 0, 0], "rotate": [40, 130, 0], "scale": [-1, 0.6, 1]}}]}}}}]}})",
                                    render_block(12, 512, R"("max_depth": 2, "passes": ["normal", "motion"])"), node))
            .whole;
    Mesh mesh = dressed_lump();
    Object object{.node = find_node(*scene.rig, "n"), .material = static_cast<std::uint32_t>(scene.materials.size())};
    if (skinned) {
        mesh.influences.resize(mesh.positions.size(), {0, 1});
        object.deformation = std::make_shared<const Deformation>(Deformation{{{object.node}}});
    }
    object.shape = std::make_shared<const Mesh>(std::move(mesh));
    scene.objects.push_back(object);
    scene.materials.push_back(std::move(material));
    return render_scene(scene);
}

Texture two_colors(const Rgb& left, const Rgb& right) {
    return {shared_texture(Bitmap{2, 1, 3, std::vector<float>{left.x, left.y, left.z, right.x, right.y, right.z}})};
}

TEST(DeformedSurface, ASkinOnOneJointIsShadedAndTrackedAsARigidMesh) {
    const Material mapped{.normal_texture = two_colors({0.8F, 0.3F, 0.8F}, {0.4F, 0.8F, 0.9F})};
    const Image rigid = lump_picture(false, mapped), skinned = lump_picture(true, mapped);
    for (const Channel& channel : rigid.channels) {
        // A skin's normals are brought to unit length before they are blended, which shows a little under a stretch.
        const double allowed = channel.name.starts_with("normal") ? 0.04 : 0.002;
        for (std::size_t i = 0; i < channel.values.size(); ++i)
            ASSERT_NEAR(values_of(skinned, channel.name)[i], channel.values[i], allowed) << channel.name;
    }
    EXPECT_GT(std::ranges::max(values_of(skinned, "motion.u")), 3);
}

TEST(DeformedSurface, ASkinLightsTheSceneAsARigidLampDoes) {
    const std::string blinks =
        R"("present": {"keyframes": [{"time": 0, "value": false}, {"time": 0.2, "value": true}, {"time": 0.3, "value": false}]},)";
    for (const auto& [material, node] : std::vector<std::pair<Material, std::string>>{
             {{.emission = Vec3d::all(3)}, ""},
             {{.emission = Vec3d::all(3), .one_sided = true}, ""},
             {{.emission = Vec3d::all(3), .emission_texture = two_colors({}, Rgb::all(2))}, ""},
             {{.emission = Vec3d::all(15)}, blinks}}) {
        const Image rigid = lump_picture(false, material, node), skinned = lump_picture(true, material, node);
        // The lowest rows see only the floor.
        const auto floor_of = [](const Image& image) {
            return std::accumulate(values_of(image).end() - 24, values_of(image).end(), 0.0);
        };
        EXPECT_GT(floor_of(rigid), 1);
        EXPECT_NEAR(floor_of(skinned) / floor_of(rigid), 1, 0.06) << node;
        EXPECT_LT(misplaced_share(values_of(skinned), values_of(rigid)), 0.03) << node;
    }
}

TEST(DeformedSurface, LampsOfAnyRigAreFoundAlikeByLightSamplesAndBsdfSamples) {
    Random random(31);
    for (int trial = 0; trial < 6; ++trial) {
        Scene scene = random_skinned_scene(random, 4);
        scene.objects[0].material = static_cast<std::uint32_t>(scene.materials.size());
        scene.materials.push_back({.albedo = Vec3d{}, .emission = Vec3d::all(1), .visible = false});

        scene.objects.push_back({.node = 0, .shape = Sphere{{}, 12}});
        scene.timeline.still = {0.3 * trial, 0.3 * trial + 0.1};
        scene.settings = {.width = 4, .height = 4, .max_samples = 8192, .max_depth = 1};
        const double both = mean_of(render_scene(scene));
        scene.settings.light_strategy = LightStrategy::bsdf_only;
        // Few paths find so small a lamp by chance.
        scene.settings.max_samples *= 16;
        EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.1) << trial;
    }
}

/// A square that fills the view, whose one morph is keyed by `keys`.
Image morphed_square(const MorphTarget& morph, const std::vector<Key>& keys, double time) {
    Scene scene =
        load_scene_text(fmt::format(R"({{{0}, "shutter_open": {1}, "shutter_close": {1}}}, {2}, "graph": [{{{3}}}]}})",
                                    flat_camera, time, render_block(8, 4, R"("passes": ["normal", "motion"])"),
                                    unit_card))
            .whole;
    Mesh mesh = *std::get<MeshPointer>(scene.objects[0].shape);
    mesh.normals.resize(4, {0, 0, 1});
    mesh.normal_corners = mesh.triangles;
    mesh.morphs = {morph};
    scene.objects[0].shape = std::make_shared<const Mesh>(mesh);
    scene.objects[0].deformation = std::make_shared<const Deformation>(
        Deformation{.weights = {animate_by_keys({.form = Field::Form::number}, keys)}});
    return render_scene(scene);
}

TEST(DeformedSurface, MorphsTurnNormalsAndGiveMotionVectors) {
    const MorphTarget morph{std::vector<Vec3f>(4, {0.6F, 0.3F, 0}), std::vector<Vec3f>(4, {1.5, 0, 0})};
    const Image image = morphed_square(morph, {{0}, {1, {1, 0, 0}}}, 0.5);
    EXPECT_NEAR(pixel_of(image, 4, 4, "normal.X"), 0.6, 1e-5);
    EXPECT_NEAR(pixel_of(image, 4, 4, "motion.u"), 0.6 * 4 / 24, 1e-5);
    EXPECT_NEAR(pixel_of(image, 4, 4, "motion.v"), 0.3 * 4 / 24, 1e-5);
    EXPECT_EQ(pixel_of(morphed_square(morph, {{0, {}, Curve::hold()}, {0.52, {1, 0, 0}}}, 0.5), 4, 4, "motion.u"), 0);
}

}  // namespace
}  // namespace smear
