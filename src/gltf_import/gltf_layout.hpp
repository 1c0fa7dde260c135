#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "gltf/gltf_model.hpp"

namespace smear {

/// A glTF file, and which of its nodes a scene takes.
struct GltfLayout {
    struct Entry {
        /// Of the file's nodes.
        std::uint32_t node = 0;
        /// Of the entries, or `no_index`.
        std::uint32_t parent = no_index;
        /// False for one outside the default scene, which only moves a joint.
        bool shows = true;
    };

    GltfLayout(std::filesystem::path name, GltfModel content);

    std::filesystem::path file;
    std::shared_ptr<const GltfModel> model;
    /// Each comes after its parent.
    std::vector<Entry> entries;
    /// For each of the file's nodes its entry, or `no_index`.
    std::vector<std::uint32_t> entry_of;
    /// How many nodes one copy makes: the entries, their instances, and one for each light.
    std::size_t node_count = 0;
};

}  // namespace smear
