#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "gltf_import/gltf_player.hpp"
#include "loader/read_context.hpp"
#include "scene/prefab.hpp"

namespace smear {

/// Reads the nodes of type `gltf` for one builder. Those that say the same share one prefab.
class GltfNodeReader {
public:
    /// The scene's material that a JSON value names, or none for null.
    using FindMaterial = std::function<std::optional<std::uint32_t>(const JsonCursor&)>;

    GltfNodeReader(Assets& assets, SceneBuilder& builder) : assets_(assets), builder_(builder) {}

    /// The prefab lasts as long as this reader.
    Prefab& read(const JsonCursor& node, const FindMaterial& find_material);

    /// The names of the animations of each file so far, played or not.
    [[nodiscard]] const std::vector<std::string>& animation_names() const { return animation_names_; }
    /// How many seconds the longest takes to play once, at its speed.
    [[nodiscard]] double longest_seconds() const { return longest_seconds_; }

private:
    /// All that a node says about its file.
    struct Request {
        const GltfLayout* layout = nullptr;
        std::vector<std::uint32_t> animations;
        double speed = 1;
        Loop loop = Loop::clamp;
        bool auto_fit = false;
        double light_scale = 1;
        /// For each of the file's materials, the scene's that takes its place, or `no_index`.
        std::vector<std::uint32_t> material_overrides;
        /// Of the file's variants, or `no_index`.
        std::uint32_t variant = no_index;

        [[nodiscard]] auto parts() const {
            return std::tie(layout, animations, speed, loop, auto_fit, light_scale, material_overrides, variant);
        }
        bool operator<(const Request& other) const { return parts() < other.parts(); }
    };
    /// The materials of a mesh's slots: each is the file's of that index, or if there is no file the scene's.
    using SlotMaterials = std::vector<std::pair<const GltfLayout*, std::uint32_t>>;

    [[nodiscard]] Prefab make(const Request& request, const Place& place);
    void assign_materials(const Request& request, GltfPlayer& player, Prefab& prefab, const Place& place);

    Assets& assets_;
    SceneBuilder& builder_;
    std::map<Request, Prefab> prefabs_;
    /// Where each row that no animation drives starts among the scene's materials.
    std::map<SlotMaterials, std::uint32_t> still_rows_;
    /// For each file so far.
    std::map<const GltfLayout*, double> default_light_scales_;
    std::vector<std::string> animation_names_;
    double longest_seconds_ = 0;
};

}  // namespace smear
