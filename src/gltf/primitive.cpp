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

std::optional<Elements> Primitive::for_each_vertex(const JsonCursor& use, Widths widths, Role role,
                                                   bool may_be_packed) {
    const Widths usable{widths.least, 4};
    if (role == Role::dispensable && !accessors_.is_readable(use, usable)) {
        document_.warn_once(
            use, fmt::format("a {:.80} whose accessor is damaged or of the wrong type is left out", use.key()));
        return std::nullopt;
    }
    // An error names the widths that glTF allows.
    const Widths read = accessors_.is_readable(use, usable) ? usable : widths;
    std::optional<Elements> found = draco_ && may_be_packed ? draco_->attribute(use, read) : std::nullopt;
    if (!found) found = accessors_.elements(use, read);
    if (found->count() == vertex_count_ && found->width <= widths.most) return found;

    document_.warn_once(use, fmt::format("a {:.80} with the wrong count or type is read as far as it fits", use.key()));
    Elements fitted{min(found->width, widths.most)};
    document_.memory.spend(vertex_count_, fitted.width * sizeof(float), use);
    fitted.numbers.resize(vertex_count_ * fitted.width, std::nanf(""));
    for (std::size_t i = 0; i < min(vertex_count_, found->count()); ++i)
        std::copy_n((*found)[i], fitted.width, &fitted.numbers[i * fitted.width]);
    return fitted;
}

std::optional<Elements> Primitive::attribute(std::string_view name, Widths widths, Role role) {
    const std::optional<JsonCursor> use = attributes_.find(name);
    return use ? for_each_vertex(*use, widths, role, true) : std::nullopt;
}

std::optional<Elements> Primitive::displacement(const JsonCursor& target, std::string_view name, Role role) {
    const std::optional<JsonCursor> use = target.find(name);
    return use ? for_each_vertex(*use, {3}, role, false) : std::nullopt;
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
