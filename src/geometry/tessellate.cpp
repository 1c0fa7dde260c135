#include "geometry/tessellate.hpp"

#include <algorithm>

#include "geometry/polygon.hpp"

namespace smear {
namespace {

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

class Tessellator {
public:
    /// `reference` is null unless this is a pose.
    Tessellator(PolygonMesh& polygons, const Triangulation* reference)
        : polygons_(polygons),
          reference_(reference),
          uvs_(take_values(uv_attribute, mesh_.uvs)),
          normals_(take_values(normal_attribute, mesh_.normals)) {
        take_values(color_attribute, mesh_.colors);
        for (auto& [name, attribute] : polygons_.attributes) {
            auto* values = std::get_if<std::vector<float>>(&attribute.values);
            if (values == nullptr) continue;
            mesh_.attributes.push_back({name, attribute.width, std::move(*values)});
            others_.push_back(&attribute);
        }
    }

    Tessellation run() {
        for (std::size_t face = 0; face < polygons_.face_count(); ++face) add_face(face);
        set_positions(mesh_, polygons_.points);
        mesh_.creases = std::move(polygons_.creases);
        smooth_by_groups(mesh_, groups_);
        return std::move(result_);
    }

private:
    /// Moves an attribute's values to `values`, and returns the attribute for its indices. Null if there are none.
    template <class Value>
    const Attribute* take_values(const char* name, std::vector<Value>& values) {
        const auto found = polygons_.attributes.find(name);
        if (found == polygons_.attributes.end() || !std::holds_alternative<std::vector<Value>>(found->second.values))
            return nullptr;
        values = std::move(std::get<std::vector<Value>>(found->second.values));
        return values.empty() ? nullptr : &found->second;
    }

    void add_face(std::size_t face) {
        outline_.clear();
        for (std::size_t corner = polygons_.face_starts[face]; corner < polygons_.face_starts[face + 1]; ++corner)
            outline_.push_back(polygons_.points[polygons_.corners[corner]]);
        pieces_.clear();
        if (outline_.size() == 3) pieces_.push_back({0, 1, 2});
        if (outline_.size() > 3) triangulate_face(face);
        const std::size_t before = mesh_.triangles.size();
        for (const Corners& piece : pieces_) {
            if (reference_ == nullptr && !has_area(outline_[piece[0]], outline_[piece[1]], outline_[piece[2]]))
                continue;
            add_triangle(face, piece);
            if (mesh_.triangles.size() > before + 1) mesh_.continue_polygon();
        }
    }

    void triangulate_face(std::size_t face) {
        const auto count = static_cast<std::uint32_t>(outline_.size() - 2);
        Triangulation& triangulation = result_.triangulation;
        if (reference_ != nullptr && !reference_->empty())
            std::ranges::copy(std::span(*reference_).subspan(triangulation.size(), count), std::back_inserter(pieces_));
        else if (!triangulate(outline_, pieces_))
            result_.self_intersecting_faces.push_back(face);
        if (reference_ == nullptr) return;
        if (pieces_.size() != count) {
            pieces_.clear();
            for (std::uint32_t i = 1; i <= count; ++i) pieces_.push_back({0, i, i + 1});
        }
        triangulation.insert(triangulation.end(), pieces_.begin(), pieces_.end());
    }

    void add_triangle(std::size_t face, const Corners& piece) {
        const std::size_t first = polygons_.face_starts[face];
        Corners points;
        for (int i = 0; i < 3; ++i) points[i] = polygons_.corners[first + piece[i]];
        const auto indices_in = [&](const Attribute& attribute) {
            Corners indices;
            for (int i = 0; i < 3; ++i) indices[i] = attribute.index_at(face, first + piece[i], points[i]);
            return std::ranges::count(indices, no_index) > 0 ? Corners{no_index} : indices;
        };
        mesh_.triangles.push_back(points);
        if (uvs_ != nullptr) mesh_.uv_corners.push_back(indices_in(*uvs_));
        if (normals_ != nullptr) mesh_.normal_corners.push_back(indices_in(*normals_));
        for (std::size_t i = 0; i < others_.size(); ++i) {
            if (others_[i]->domain != Domain::point) mesh_.attributes[i].corners.push_back(indices_in(*others_[i]));
        }
        if (!polygons_.material_slots.empty()) mesh_.material_slots.push_back(polygons_.material_slots[face]);
        groups_.push_back(polygons_.smoothing_groups.empty() ? 0 : polygons_.smoothing_groups[face]);
    }

    PolygonMesh& polygons_;
    const Triangulation* reference_;
    Tessellation result_;
    Mesh& mesh_ = result_.mesh;
    const Attribute* uvs_;
    const Attribute* normals_;
    /// Those of `Mesh::attributes`.
    std::vector<const Attribute*> others_;

    std::vector<Vec3d> outline_;
    std::vector<Corners> pieces_;
    /// The smoothing group of each triangle.
    std::vector<std::uint32_t> groups_;
};

}  // namespace

Tessellation tessellate(PolygonMesh polygons) { return Tessellator(polygons, nullptr).run(); }

Tessellation tessellate_pose(PolygonMesh polygons, const Triangulation& reference) {
    return Tessellator(polygons, &reference).run();
}

}  // namespace smear
