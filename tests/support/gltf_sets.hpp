#pragma once

// Pieces of glTF models that stand in for a scene.

#include "support/gltf_scenes.hpp"
#include "support/pictures.hpp"

namespace smear {

/// A material that is not metal, with these further members.
inline int add_gltf_material(GltfFile& file, const Vec3d& color, double roughness, std::string_view more = "") {
    GltfFile::Json made = GltfFile::Json::parse(fmt::format("{{{}}}", more));
    made["pbrMetallicRoughness"].update(
        {{"baseColorFactor", {color.x, color.y, color.z, 1}}, {"roughnessFactor", roughness}, {"metallicFactor", 0}});
    return file.add("materials", made);
}

inline constexpr std::string_view gltf_unlit = R"("extensions": {"KHR_materials_unlit": {}})";

/// A node with a box that reaches `half` from `center`. Returns the node.
inline int add_gltf_box(GltfFile& file, const Vec3d& center, const Vec3d& half, int material,
                        bool faces_inward = false) {
    std::vector<float> positions;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3f point = Box3d{-half, half}.corner(corner).as<float>();
        positions.insert(positions.end(), {point.x, point.y, point.z});
    }
    std::vector<std::uint32_t> indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    if (faces_inward) std::ranges::reverse(indices);
    const int mesh = file.add_mesh(positions, indices);
    file.primitive(mesh)["material"] = material;
    return file.add_node({{"mesh", mesh}, {"translation", {center.x, center.y, center.z}}});
}

/// A node with these members, and the square of `GltfFile::add_square`.
inline int add_gltf_card(GltfFile& file, int material, std::string_view members = "") {
    const int mesh = file.add_square();
    file.primitive(mesh)["material"] = material;
    return add_gltf_node(file, fmt::format(R"({{"mesh": {}{}{}}})", mesh, members.empty() ? "" : ", ", members));
}

/// It looks along -Z.
inline int add_gltf_camera(GltfFile& file, const Vec3d& at, double yfov, double znear = 1e-3) {
    const int camera =
        file.add("cameras", {{"type", "perspective"}, {"perspective", {{"yfov", yfov}, {"znear", znear}}}});
    return file.add_node({{"camera", camera}, {"translation", {at.x, at.y, at.z}}});
}

/// The scene that the model makes by itself, but for its size.
inline Scene stage_gltf(const GltfFile& file, int size, const std::string& name = "m.glb") {
    const TempFolder folder;
    Scene scene = load_scene(folder.write(name, file.glb())).whole;
    scene.settings.width = scene.settings.height = size;
    return scene;
}

/// What the file's camera sees of it, with these further members of a scene.
inline Image render_gltf(const GltfFile& file, std::string_view members, int size = 4, int samples = 64) {
    return render_scene(load_beside_gltf(file, fmt::format("{}, {}{}{}", gltf_graph(), render_block(size, samples),
                                                           members.empty() ? "" : ", ", members))
                            .whole);
}

}  // namespace smear
