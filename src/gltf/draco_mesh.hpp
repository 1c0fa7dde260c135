#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "geometry/mesh.hpp"
#include "gltf/accessors.hpp"

namespace draco {
class Mesh;
}

namespace smear::gltf {

/// A primitive under KHR_draco_mesh_compression, unpacked.
class DracoMesh {
public:
    DracoMesh(Document& document, Accessors& accessors, const JsonCursor& extension);
    ~DracoMesh();

    [[nodiscard]] std::size_t vertex_count() const;
    /// Three for each triangle.
    [[nodiscard]] std::vector<std::uint32_t> indices() const;
    /// For a member of the primitive's `attributes`; nothing if that one is not compressed.
    std::optional<Elements> attribute(const JsonCursor& use, Widths widths);

private:
    Document& document_;
    Accessors& accessors_;
    JsonCursor ids_;
    std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace smear::gltf
