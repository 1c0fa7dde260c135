#include "gltf/primitive.hpp"

#include <fmt/core.h>

#include <numeric>

#include "gltf/document.hpp"

namespace smear::gltf {

Primitive::Primitive(Document& document, Accessors& accessors, const JsonCursor& json)
    : document_(document), accessors_(accessors), json_(json), attributes_(json.at("attributes")) {
    if (const std::optional<JsonCursor> extension = extension_of(json, "KHR_draco_mesh_compression"))
        draco_ = std::make_unique<DracoMesh>(document, accessors, *extension);
    vertex_count_ = draco_ ? draco_->vertex_count() : accessors.count(attributes_.at("POSITION"));
}

Elements Primitive::for_each_vertex(const JsonCursor& use, Widths widths) {
    if (const std::size_t count = accessors_.count(use); count != vertex_count_)
        use.fail(fmt::format("its accessor has {} elements, but the primitive has {} vertices", count, vertex_count_));
    return accessors_.elements(use, widths);
}

std::optional<Elements> Primitive::attribute(std::string_view name, Widths widths) {
    const std::optional<JsonCursor> use = attributes_.find(name);
    if (!use) return std::nullopt;
    if (std::optional<Elements> unpacked = draco_ ? draco_->attribute(*use, widths) : std::nullopt) return unpacked;
    return for_each_vertex(*use, widths);
}

std::optional<Elements> Primitive::displacement(const JsonCursor& target, std::string_view name) {
    const std::optional<JsonCursor> use = target.find(name);
    if (!use) return std::nullopt;
    return for_each_vertex(*use, {3});
}

std::vector<std::uint32_t> Primitive::indices() {
    const std::optional<JsonCursor> use = json_.find("indices");
    std::vector<std::uint32_t> indices;
    if (!draco_ && !use) {
        document_.memory.spend(vertex_count_, sizeof(std::uint32_t), json_);
        indices.resize(vertex_count_);
        std::iota(indices.begin(), indices.end(), 0);
        return indices;
    }
    indices = draco_ ? draco_->indices() : accessors_.indices(use.value_or(json_));
    if (const auto bad = std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= vertex_count_; });
        bad != indices.end()) {
        use.value_or(json_).fail(
            fmt::format("index {} is out of range: there are {} vertices, counted from 0", *bad, vertex_count_));
    }
    return indices;
}

std::vector<Corners> Primitive::triangles(int mode) {
    const std::vector<std::uint32_t> order = indices();
    const bool apart = draco_ || mode == TINYGLTF_MODE_TRIANGLES;
    if (apart && order.size() % 3 != 0)
        document_.warn_once(json_, "vertices that do not make up a whole triangle are left out");
    const std::size_t count = apart ? order.size() / 3 : max<std::size_t>(order.size(), 2) - 2;
    // For its positions, normals and UVs, and its material slot.
    document_.memory.spend(count, 3 * sizeof(Corners) + sizeof(std::uint32_t), json_);
    std::vector<Corners> triangles;
    triangles.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Corners corners = apart ? Corners{order[3 * i], order[3 * i + 1], order[3 * i + 2]}
                                : mode == TINYGLTF_MODE_TRIANGLE_STRIP
                                    ? Corners{order[i], order[i + 1 + i % 2], order[i + 2 - i % 2]}
                                    : Corners{order[i + 1], order[i + 2], order[0]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            triangles.push_back(corners);
    }
    return triangles;
}

}  // namespace smear::gltf
