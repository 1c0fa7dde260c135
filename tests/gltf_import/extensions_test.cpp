#include <gtest/gtest.h>

#include "support/gltf_scenes.hpp"
#include "support/messages.hpp"

namespace smear {
namespace {

GltfFile square_with_materials(std::string_view materials) {
    GltfFile file;
    file.add_node({{"mesh", file.add_square()}});
    file.json["materials"] = GltfFile::Json::parse(materials);
    file.primitive(0)["material"] = 0;
    return file;
}

Material material_of_square(const GltfFile& file, std::string_view keys = "") {
    const LoadedScene loaded = load_beside_gltf(file, gltf_graph(keys));
    return loaded.whole.materials.at(loaded.whole.objects.at(0).material);
}

TEST(GltfExtensions, GiveAMaterialItsKeysAndFollowPointers) {
    GltfFile file = square_with_materials(R"([{"extensions": {
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.5}, "KHR_materials_dispersion": {"dispersion": 2},
        "KHR_materials_iridescence": {"iridescenceFactor": 1}, "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 1},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25}}}])");
    add_gltf_keys(file, "/materials/0/extensions/KHR_materials_anisotropy/anisotropyRotation", {0, pi_f});
    add_gltf_keys(file, "/materials/0/extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", {200, 600});
    const Material material = material_of_square(file);
    EXPECT_EQ(material.anisotropy.fixed.x, 0.5);
    EXPECT_EQ(material.dispersion.fixed.x, 2);
    EXPECT_EQ(material.diffuse_transmission.fixed.x, 0.25);
    EXPECT_EQ(material.thin_film_ior.fixed.x, 1.3);
    EXPECT_NEAR(material.anisotropy_rotation.at(0.5).x, 90, 1e-4);
    EXPECT_NEAR(material.thin_film_thickness.at(0.25).x, 300, 1e-4);
}

TEST(GltfExtensions, ChooseAVariantByName) {
    GltfFile file = square_with_materials(R"([{"emissiveFactor": [1, 0, 0]}, {"emissiveFactor": [0, 1, 0]}])");
    file.json["extensions"]["KHR_materials_variants"] = GltfFile::Json::parse(R"({"variants": [{"name": "green"}]})");
    file.primitive(0)["extensions"]["KHR_materials_variants"] =
        GltfFile::Json::parse(R"({"mappings": [{"material": 1, "variants": [0]}]})");
    EXPECT_EQ(material_of_square(file).emission.fixed.y, 0);
    EXPECT_GT(material_of_square(file, R"("variant": "green")").emission.fixed.y, 0);
    EXPECT_TRUE(mentions(error_from([&] { material_of_square(file, R"("variant": "grean")"); }), R"("green")"));
}

TEST(GltfExtensions, HideANodeUntilItsKey) {
    GltfFile file = square_with_materials("[{}]");
    file.json["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
    const auto is_shown_at = [&](double time) {
        const Scene scene =
            load_beside_gltf(file, gltf_graph() + R"(, "camera": {"look_from": [0, 0, 5], "look_at": [0, 0, 0]})")
                .whole;
        return !scene.objects.empty() && scene.rig->is_present(scene.objects[0].node, time);
    };
    EXPECT_FALSE(is_shown_at(2));
    GltfFile::Json target{{"path", "pointer"}};
    target["extensions"]["KHR_animation_pointer"]["pointer"] = "/nodes/0/extensions/KHR_node_visibility/visible";
    file.add_channel(target, {0, 1}, "SCALAR", {0, 1}, "STEP");
    EXPECT_FALSE(is_shown_at(0.5));
    EXPECT_TRUE(is_shown_at(2));
}

}  // namespace
}  // namespace smear
