// What meshes and materials can have beyond a scene file's own keys.

#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// A square that fills a view of 4 by 4 pixels, under a white sky.
class VertexData : public testing::Test {
protected:
    Image picture() {
        scene.objects[0].shape = std::make_shared<const Mesh>(mesh);
        scene.materials[scene.objects[0].material] = material;
        return render_scene(scene);
    }
    /// Two texels side by side, with sharp edges.
    static Texture halves(const std::array<float, 4>& left, const std::array<float, 4>& right) {
        std::vector<float> texels(left.begin(), left.end());
        texels.insert(texels.end(), right.begin(), right.end());
        return {.bitmap = shared_texture(Bitmap{2, 1, 4, texels}), .nearest = true};
    }

    Scene scene =
        load_scene_text(fmt::format(R"({{{}}}, {}, "environment": {{"color": 1}}, "graph": [{{{}}}]}})", flat_camera,
                                    render_block(4, 256, R"("transparent_background": true, "passes": ["normal"])"),
                                    unit_card))
            .whole;
    Mesh mesh = *std::get<MeshPointer>(scene.objects[0].shape);
    Material material;
};

TEST_F(VertexData, TexturesMultiplyAndFollowTheirOwnUvs) {
    material = {.albedo = Vec3d::all(0.5),
                .albedo_texture = halves({0.2F, 0, 0, 1}, {0.8F, 0, 0, 1}),
                .textures_multiply = true};
    const auto expect_dark_at = [&](int x, int y) {
        const Image image = picture();
        EXPECT_NEAR(pixel_of(image, x, y), 0.1, 0.01);
        EXPECT_NEAR(pixel_of(image, 3 - x, 3 - y), 0.4, 0.01);
    };
    mesh.second_uvs = {{1, 0}, {0, 0}, {0, 1}, {1, 1}};
    expect_dark_at(1, 1);
    material.albedo_texture.on_second_uvs = true;
    expect_dark_at(2, 1);
    material.albedo_texture.scale = {0, 0};
    material.albedo_texture.skew = {1, 1};
    expect_dark_at(1, 2);
}

TEST_F(VertexData, AlphasMultiplyAndACutoffMakesThemAllOrNothing) {
    mesh.colors.resize(4, Rgb::all(1));
    mesh.alphas = {0, 0, 1, 1};
    material = {
        .opacity = Vec3d::all(0.8), .albedo_texture = halves({1, 1, 1, 0.5}, {1, 1, 1, 1}), .vertex_alphas = true};
    EXPECT_NEAR(pixel_of(picture(), 0, 0, "A"), 0.8 * 0.5 * 0.875, 0.03);
    material.alpha_cutoff = 0.4F;
    const Image cut = picture();
    EXPECT_EQ(pixel_of(cut, 3, 1, "A"), 1);
    EXPECT_NEAR(mean_of(cut, "A"), 0.25, 1e-3);
    material.albedo_texture.opaque = true;
    EXPECT_NEAR(mean_of(picture(), "A"), 0.5, 1e-3);
}

TEST_F(VertexData, AnUnlitSurfaceShowsItsColourInAnyLight) {
    mesh.colors.resize(4, Rgb::all(0.5));
    material = {.albedo = Vec3d::all(0.6), .vertex_colors = true, .unlit = true};
    for (const double light : {0, 50}) {
        scene.environment.color = Vec3d::all(light);
        EXPECT_NEAR(mean_of(picture()), 0.3, 1e-5);
    }
}

TEST_F(VertexData, TangentsOverruleTheUvs) {
    material.normal_texture = halves({0.68F, 0.74F, 0.9F, 1}, {0.68F, 0.74F, 0.9F, 1});
    for (const float sign : {1.0F, -1.0F}) {
        mesh.tangents.assign(4, {{0, 1, 0}, sign});
        const Image image = picture();
        EXPECT_NEAR(pixel_of(image, 2, 2, "normal.X"), -0.48 * sign, 1e-4);
        EXPECT_NEAR(pixel_of(image, 2, 2, "normal.Y"), 0.36, 1e-4);
    }
}

}  // namespace
}  // namespace smear
