#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gltf/draco_mesh.hpp"

namespace smear::gltf {

/// The data of one primitive of a mesh, compressed or not.
class Primitive {
public:
    /// It must have a POSITION.
    Primitive(Document& document, Accessors& accessors, const JsonCursor& json);

    [[nodiscard]] const JsonCursor& json() const { return json_; }
    [[nodiscard]] bool is_compressed() const { return draco_ != nullptr; }
    [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }

    /// One element for each vertex, or nothing if it has no such attribute.
    std::optional<Elements> attribute(std::string_view name, Widths widths);
    /// The same, from one of its morph targets.
    std::optional<Elements> displacement(const JsonCursor& target, std::string_view name);
    /// `mode` is glTF's number for triangles, a strip or a fan. Those that repeat a vertex are left out.
    std::vector<Corners> triangles(int mode);

private:
    Elements for_each_vertex(const JsonCursor& use, Widths widths);
    std::vector<std::uint32_t> indices();

    Document& document_;
    Accessors& accessors_;
    JsonCursor json_;
    JsonCursor attributes_;
    std::unique_ptr<DracoMesh> draco_;
    std::size_t vertex_count_;
};

}  // namespace smear::gltf
