#include "formats/obj.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fingerprint.hpp"
#include "formats/obj_elements.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

class ObjMeshBuilder {
public:
    ObjMeshBuilder(std::string_view text, const std::string& name, const Warn& warn)
        : name_(name),
          warn_(warn),
          obj_(parse_obj_elements(text, name, warn)),
          slots_(obj_.materials.size(), {no_index, no_index}) {}

    ObjFile read() { return file_of(tessellate(take_polygons())); }

    ObjShape read_shape(const Triangulation& reference) {
        PolygonMesh polygons = take_polygons();
        std::vector<std::uint32_t> numbers{static_cast<std::uint32_t>(polygons.points.size())};
        for (std::size_t face = 0; face < polygons.face_count(); ++face) {
            for (std::size_t i = polygons.face_starts[face]; i < polygons.face_starts[face + 1]; ++i)
                numbers.push_back(polygons.corners[i]);
            numbers.push_back(no_index);
        }
        Tessellation pose = tessellate_pose(std::move(polygons), reference);
        for (const Corners& corners : pose.mesh.normal_corners) numbers.push_back(corners[0] == no_index ? 0 : 1);
        Fingerprint topology;
        topology.add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::uint32_t)});
        separate_normals(pose.mesh);
        Triangulation triangulation = std::move(pose.triangulation);
        return {file_of(std::move(pose)), topology.value(), std::move(triangulation)};
    }

private:
    /// Checks the faces' indices, and moves the file's lists into the result.
    PolygonMesh take_polygons() {
        PolygonMesh polygons;
        Attribute uvs{Domain::corner, std::move(obj_.uvs)}, normals{Domain::corner, std::move(obj_.normals)};
        const std::array indices{&polygons.corners, &uvs.indices, &normals.indices};
        for (int kind = 0; kind < 3; ++kind) indices[kind]->reserve(obj_.counts[kind] > 0 ? obj_.corners.size() : 0);
        for (std::size_t number = 0; number < obj_.faces.size(); ++number) {
            const ObjFace& face = obj_.faces[number];
            bool has_colors = false;
            for (std::size_t i = obj_.face_starts[number]; i < obj_.face_starts[number + 1]; ++i) {
                for (int kind = 0; kind < 3; ++kind) {
                    const std::uint32_t index = resolve(face, kind, obj_.corners[i][kind]);
                    if (obj_.counts[kind] > 0) indices[kind]->push_back(index);
                }
                const std::uint32_t point = polygons.corners.back();
                has_colors = has_colors || (point < obj_.colors.size() && obj_.colors[point]);
            }
            polygons.material_slots.push_back(slot_of(face.material, has_colors));
            polygons.smoothing_groups.push_back(face.smoothing_group);
        }
        obj_.corners = std::vector<ObjCorner>();
        if (used_slots_.size() <= 1) polygons.material_slots = std::vector<std::uint32_t>();
        polygons.attributes.emplace(uv_attribute, std::move(uvs));
        polygons.attributes.emplace(normal_attribute, std::move(normals));
        if (!obj_.colors.empty())
            polygons.attributes.emplace(color_attribute, Attribute{Domain::point, decode_colors()});
        polygons.points = std::move(obj_.positions);
        polygons.face_starts = std::move(obj_.face_starts);
        return polygons;
    }

    ObjFile file_of(Tessellation tessellation) {
        for (const std::size_t face : tessellation.self_intersecting_faces) {
            warn_(fmt::format("{}: line {}: this face crosses itself, and may be filled wrongly", name_,
                              obj_.faces[face].line));
        }
        return {std::move(tessellation.mesh), std::move(used_slots_), std::move(obj_.libraries)};
    }

    /// Exporters write sRGB, from 0 to 1 or in whole numbers to 255. A vertex without a colour is white.
    [[nodiscard]] std::vector<Rgb> decode_colors() const {
        float lowest = 0, highest = 0;
        bool whole = true;
        for (const std::optional<Rgb>& given : obj_.colors) {
            const Rgb color = given.value_or(Rgb{});
            lowest = min(lowest, min_of(color));
            highest = max(highest, max_of(color));
            whole = whole && color == Rgb{std::floor(color.x), std::floor(color.y), std::floor(color.z)};
        }
        const float white = whole && highest > 1 ? 255 : 1;
        if (lowest < 0 || highest > white)
            warn_(fmt::format("{}: vertex colours are cut to the range from 0 to {}", name_, white));
        const auto decode = [&](float value) {
            return std::clamp(linear_from_srgb(max(value / white, 0.0F)), 0.0F, 1.0F);
        };
        std::vector<Rgb> colors;
        for (const std::optional<Rgb>& color : obj_.colors)
            colors.push_back(color ? Rgb{decode(color->x), decode(color->y), decode(color->z)} : Rgb::all(1));
        colors.resize(obj_.positions.size(), Rgb::all(1));
        return colors;
    }

    /// Counted from 0, or `no_index` for one that the corner leaves out.
    [[nodiscard]] std::uint32_t resolve(const ObjFace& face, int kind, int written) const {
        if (written == 0 && kind > 0) return no_index;
        const std::int64_t index = written < 0 ? std::int64_t{face.counts_before[kind]} + written : written - 1;
        if (index >= 0 && index < obj_.counts[kind]) return static_cast<std::uint32_t>(index);
        fail_at_line(
            name_, face.line,
            fmt::format("{} index {} is out of range: there are {}{}, counted from 1", obj_element_names[kind], written,
                        written < 0 ? face.counts_before[kind] : obj_.counts[kind], written < 0 ? " before it" : ""));
    }

    std::uint32_t slot_of(std::uint32_t material, bool has_colors) {
        std::uint32_t& slot = slots_[material][has_colors ? 1 : 0];
        if (slot == no_index) {
            slot = static_cast<std::uint32_t>(used_slots_.size());
            used_slots_.push_back({obj_.materials[material], has_colors});
        }
        return slot;
    }

    std::string name_;
    const Warn& warn_;
    ObjElements obj_;
    /// For each material, the slots of its faces without vertex colours and with them.
    std::vector<std::array<std::uint32_t, 2>> slots_;
    std::vector<ObjSlot> used_slots_;
};

}  // namespace

ObjFile parse_obj(std::string_view text, const std::string& name, const Warn& warn) {
    return ObjMeshBuilder(text, name, warn).read();
}

ObjShape parse_obj_shape(std::string_view text, const std::string& name, const Warn& warn,
                         const Triangulation& reference) {
    return ObjMeshBuilder(text, name, warn).read_shape(reference);
}

}  // namespace smear
