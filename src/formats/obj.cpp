#include "formats/obj.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fingerprint.hpp"
#include "formats/obj_elements.hpp"
#include "geometry/polygon.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

/// A corner's vertex, texture coordinate and normal, counted from 0.
using Triple = std::array<std::uint32_t, 3>;

/// False for a degenerate triangle: one whose cross product is within the error that rounding its coordinates to
/// doubles could give three collinear points.
bool has_area(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    const Vec3d u = b - a, v = c - a, sides = abs_each(u) + abs_each(v);
    const Vec3d rounding_error =
        max_each(max_each(abs_each(a), abs_each(b)), abs_each(c)) * std::numeric_limits<double>::epsilon();
    const Vec3d normal = abs_each(cross(u, v));
    return normal.x > sides.y * rounding_error.z + sides.z * rounding_error.y ||
           normal.y > sides.z * rounding_error.x + sides.x * rounding_error.z ||
           normal.z > sides.x * rounding_error.y + sides.y * rounding_error.x;
}

class ObjMeshBuilder {
public:
    ObjMeshBuilder(std::string_view text, const std::string& name, const Warn& warn)
        : name_(name),
          warn_(warn),
          obj_(parse_obj_elements(text, name, warn)),
          slots_(obj_.materials.size(), {no_index, no_index}) {}

    ObjFile read() {
        mesh_.uvs = std::move(obj_.uvs);
        mesh_.normals = std::move(obj_.normals);
        file_.libraries = std::move(obj_.libraries);
        for (std::size_t face = 0; face < obj_.faces.size(); ++face) add_face(face);
        if (file_.slots.size() <= 1) mesh_.material_slots = {};
        set_positions(mesh_, obj_.positions);
        decode_colors();
        smooth_by_groups(mesh_, groups_);
        return std::move(file_);
    }

    ObjShape read_shape(const ObjTriangulation& reference) {
        reference_ = &reference;
        ObjShape shape{read(), 0, std::move(triangulation_)};
        shape.topology = topology_of(shape.file.mesh);
        separate_normals(shape.file.mesh);
        return shape;
    }

private:
    [[nodiscard]] std::uint64_t topology_of(const Mesh& mesh) const {
        std::vector<std::uint32_t> numbers{static_cast<std::uint32_t>(obj_.positions.size())};
        for (std::size_t face = 0; face < obj_.faces.size(); ++face) {
            for (std::size_t i = obj_.face_starts[face]; i < obj_.face_starts[face + 1]; ++i)
                numbers.push_back(resolve(obj_.faces[face], 0, obj_.corners[i][0]));
            numbers.push_back(no_index);
        }
        for (const Corners& corners : mesh.normal_corners) numbers.push_back(corners[0] == no_index ? 0 : 1);
        Fingerprint digest;
        digest.add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::uint32_t)});
        return digest.value();
    }

    /// Exporters write sRGB, from 0 to 1 or in whole numbers to 255.
    void decode_colors() {
        if (obj_.colors.empty()) return;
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
        obj_.colors.resize(obj_.positions.size());
        for (const std::optional<Rgb>& color : obj_.colors)
            mesh_.colors.push_back(color ? Rgb{decode(color->x), decode(color->y), decode(color->z)} : Rgb::all(1));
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
            slot = static_cast<std::uint32_t>(file_.slots.size());
            file_.slots.push_back({obj_.materials[material], has_colors});
        }
        return slot;
    }

    void add_face(std::size_t number) {
        const ObjFace& face = obj_.faces[number];
        polygon_.clear();
        outline_.clear();
        bool has_colors = false;
        for (std::size_t i = obj_.face_starts[number]; i < obj_.face_starts[number + 1]; ++i) {
            const ObjCorner& corner = obj_.corners[i];
            polygon_.push_back({resolve(face, 0, corner[0]), resolve(face, 1, corner[1]), resolve(face, 2, corner[2])});
            const std::uint32_t vertex = polygon_.back()[0];
            outline_.push_back(obj_.positions[vertex]);
            has_colors = has_colors || (vertex < obj_.colors.size() && obj_.colors[vertex]);
        }
        const std::uint32_t slot = slot_of(face.material, has_colors);
        pieces_.clear();
        if (polygon_.size() == 3) pieces_.push_back({0, 1, 2});
        if (polygon_.size() > 3) triangulate_face(face);
        for (const Corners& piece : pieces_) {
            if (reference_ != nullptr || has_area(outline_[piece[0]], outline_[piece[1]], outline_[piece[2]]))
                add_triangle(face, slot, piece);
        }
    }

    void triangulate_face(const ObjFace& face) {
        const auto count = static_cast<std::uint32_t>(polygon_.size() - 2);
        if (reference_ != nullptr && !reference_->empty()) {
            std::ranges::copy(std::span(*reference_).subspan(triangulation_.size(), count),
                              std::back_inserter(pieces_));
        } else if (!triangulate(outline_, pieces_)) {
            warn_(fmt::format("{}: line {}: this face crosses itself, and may be filled wrongly", name_, face.line));
        }
        if (reference_ == nullptr) return;
        // A face that is degenerate here may have area in a later file of the sequence, so it keeps all its triangles,
        // as a fan.
        if (pieces_.size() != count) {
            pieces_.clear();
            for (std::uint32_t i = 1; i <= count; ++i) pieces_.push_back({0, i, i + 1});
        }
        triangulation_.insert(triangulation_.end(), pieces_.begin(), pieces_.end());
    }

    void add_triangle(const ObjFace& face, std::uint32_t slot, const Corners& of_polygon) {
        const auto indices = [&](int kind) {
            const Corners corners{polygon_[of_polygon[0]][kind], polygon_[of_polygon[1]][kind],
                                  polygon_[of_polygon[2]][kind]};
            return std::ranges::count(corners, no_index) > 0 ? Corners{no_index} : corners;
        };
        mesh_.triangles.push_back(indices(0));
        if (!mesh_.uvs.empty()) mesh_.uv_corners.push_back(indices(1));
        if (!mesh_.normals.empty()) mesh_.normal_corners.push_back(indices(2));
        mesh_.material_slots.push_back(slot);
        groups_.push_back(face.smoothing_group);
    }

    std::string name_;
    const Warn& warn_;
    ObjElements obj_;
    /// For each material, the slots of its faces without vertex colours and with them.
    std::vector<std::array<std::uint32_t, 2>> slots_;
    ObjFile file_;
    Mesh& mesh_ = file_.mesh;

    std::vector<Triple> polygon_;
    std::vector<Vec3d> outline_;
    std::vector<Corners> pieces_;
    std::vector<std::uint32_t> groups_;
    /// Set for a file of a sequence.
    const ObjTriangulation* reference_ = nullptr;
    ObjTriangulation triangulation_;
};

}  // namespace

ObjFile parse_obj(std::string_view text, const std::string& name, const Warn& warn) {
    return ObjMeshBuilder(text, name, warn).read();
}

ObjShape parse_obj_shape(std::string_view text, const std::string& name, const Warn& warn,
                         const ObjTriangulation& reference) {
    return ObjMeshBuilder(text, name, warn).read_shape(reference);
}

}  // namespace smear
