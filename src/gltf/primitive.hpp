#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gltf/draco_mesh.hpp"

namespace smear::gltf {

/// Whether a primitive can be shown as it was meant without an attribute, which is then rebuilt or not used.
enum class Role { essential, dispensable };

/// The data of one primitive of a mesh, compressed or not.
class Primitive {
public:
    /// It must have a POSITION.
    Primitive(Document& document, Accessors& accessors, const JsonCursor& json);

    [[nodiscard]] const JsonCursor& json() const { return json_; }
    [[nodiscard]] bool is_compressed() const { return draco_ != nullptr; }
    [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }

    /// One element for each vertex, or nothing if it has no such attribute. With a warning, surplus elements and
    /// components are left out, and missing elements are NaN. An accessor that is too narrow or cannot be read is an
    /// error if the attribute is essential, and else is left out with a warning.
    std::optional<Elements> attribute(std::string_view name, Widths widths, Role role);
    /// The same, from one of its morph targets.
    std::optional<Elements> displacement(const JsonCursor& target, std::string_view name, Role role);
    /// `mode` is glTF's number for triangles, a strip or a fan. Those that repeat a vertex are left out.
    std::vector<Corners> triangles(int mode);

private:
    std::optional<Elements> for_each_vertex(const JsonCursor& use, Widths widths, Role role, bool may_be_packed);
    std::vector<std::uint32_t> indices();

    Document& document_;
    Accessors& accessors_;
    JsonCursor json_;
    JsonCursor attributes_;
    std::unique_ptr<DracoMesh> draco_;
    std::size_t vertex_count_;
};

}  // namespace smear::gltf
