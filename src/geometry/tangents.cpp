#include "geometry/tangents.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/tangent_fans.hpp"

namespace smear {
namespace {

/// A given tangent that is nearer to its normal than this many radians is lost in rounding.
constexpr float least_tangent_angle = 1e-3F;
/// The normals of flat triangles are welded in steps of this size, since those of one plane differ by rounding.
constexpr double face_normal_step = 1.0 / 1024;
/// Corners are counted in 32 bits.
constexpr std::size_t most_tangent_triangles = no_index / 4;

Vec3d direction_or_zero(const Vec3d& vector) {
    const double size = length(vector);
    return size > 0 ? vector / size : Vec3d{};
}

/// One triangle with its UVs, at rest or at the full weight of one morph.
struct MappedTriangle {
    std::array<Vec3d, 3> positions;
    /// Zero if the triangle is flat-shaded.
    std::array<Vec3d, 3> normals;
    std::array<Vec2f, 3> uvs;

    [[nodiscard]] Vec3d edge(int to) const { return positions[to] - positions[0]; }
    [[nodiscard]] Vec2<double> uv_edge(int to) const {
        return {double{uvs[to].x} - uvs[0].x, double{uvs[to].y} - uvs[0].y};
    }
    [[nodiscard]] Vec3d face_normal() const { return direction_or_zero(cross(edge(1), edge(2))); }
    /// Twice its signed area in UV space, and dP/du and dP/dv times that.
    [[nodiscard]] double uv_area() const { return uv_edge(1).x * uv_edge(2).y - uv_edge(1).y * uv_edge(2).x; }
    [[nodiscard]] Vec3d along_u() const { return edge(1) * uv_edge(2).y - edge(2) * uv_edge(1).y; }
    [[nodiscard]] Vec3d along_v() const { return edge(2) * uv_edge(1).x - edge(1) * uv_edge(2).x; }

    [[nodiscard]] UvWinding winding() const {
        if (uv_area() == 0 || along_u() == Vec3d{} || along_v() == Vec3d{}) return UvWinding::collapsed;
        return uv_area() > 0 ? UvWinding::kept : UvWinding::mirrored;
    }

    [[nodiscard]] TangentVertex vertex(int k) const {
        Vec3d normal = normals[k];
        if (normal == Vec3d{}) {
            normal = face_normal() / face_normal_step;
            normal = {std::round(normal.x), std::round(normal.y), std::round(normal.z)};
        }
        return {positions[k].as<float>(), normal.as<float>(), uvs[k]};
    }

    /// Each corner's contribution to its fan's tangent: the direction of dP/du weighted by the corner's angle, both
    /// projected onto the tangent plane of the corner's normal.
    [[nodiscard]] std::array<Vec3f, 3> shares() const {
        std::array<Vec3f, 3> all{};
        if (winding() == UvWinding::collapsed) return all;
        const Vec3d growing_u = uv_area() > 0 ? along_u() : -along_u();
        for (int k = 0; k < 3; ++k) {
            const Vec3d normal = normals[k] == Vec3d{} ? face_normal() : direction_or_zero(normals[k]);
            const auto in_plane = [&](const Vec3d& vector) { return vector - normal * dot(normal, vector); };
            const Vec3d a = in_plane(positions[(k + 1) % 3] - positions[k]),
                        b = in_plane(positions[(k + 2) % 3] - positions[k]);
            all[k] = (direction_or_zero(in_plane(growing_u)) * std::atan2(length(cross(a, b)), dot(a, b))).as<float>();
        }
        return all;
    }
};

class TangentMaker {
public:
    TangentMaker(const Mesh& mesh, std::span<const UvSet> sets) : mesh_(mesh), sets_(sets) {
        for (std::uint32_t triangle = 0; triangle < mesh.uv_corners.size(); ++triangle) {
            if (set_of(triangle) != UvSet::none && mesh.uv_corners[triangle][0] != no_index)
                mapped_.push_back(triangle);
        }
    }

    [[nodiscard]] bool is_needed() const {
        return mapped_.size() <= most_tangent_triangles && std::ranges::any_of(mapped_, [&](std::uint32_t triangle) {
                   return lacks_tangent(triangle, 0) || lacks_tangent(triangle, 1) || lacks_tangent(triangle, 2);
               });
    }

    Mesh make() && {
        sum_fans();
        Mesh made = mesh_;
        // Triangles without a map keep the tangents that they have, or else share a zero.
        if (mesh_.tangents.empty()) {
            made.tangents.resize(1);
            made.tangent_corners.resize(mesh_.triangles.size());
        } else if (mesh_.tangent_corners.empty()) {
            made.tangent_corners = mesh_.triangles;
        }
        const auto first = static_cast<std::uint32_t>(made.tangents.size());
        for (std::size_t fan = 0; fan < sums_.size(); ++fan)
            made.tangents.push_back({direction_or_zero(sums_[fan]).as<float>(), fans_.is_mirrored[fan] ? -1.0F : 1.0F});
        for (std::size_t i = 0; i < mapped_.size(); ++i) {
            for (int k = 0; k < 3; ++k) {
                if (lacks_tangent(mapped_[i], k))
                    made.tangent_corners[mapped_[i]][k] = first + fans_.of_corner[3 * i + k];
            }
        }
        for (MorphTarget& morph : made.morphs) add_offsets(morph, first);
        return made;
    }

private:
    [[nodiscard]] UvSet set_of(std::uint32_t triangle) const {
        return sets_[sets_.size() == 1 ? 0 : mesh_.material_slots[triangle]];
    }
    [[nodiscard]] bool is_smooth(std::uint32_t triangle) const {
        return !mesh_.normal_corners.empty() && mesh_.normal_corners[triangle][0] != no_index;
    }

    [[nodiscard]] bool lacks_tangent(std::uint32_t triangle, int k) const {
        if (mesh_.tangents.empty()) return true;
        const Vec3f& given = mesh_.tangents[mesh_.tangent_corners_of(triangle)[k]].direction;
        const Vec3f normal = is_smooth(triangle) ? mesh_.normals[mesh_.normal_corners[triangle][k]] : Vec3f{};
        return normal == Vec3f{} ? given == Vec3f{}
                                 : length(cross(given, normal)) <= least_tangent_angle * length(given);
    }

    [[nodiscard]] MappedTriangle triangle_at(std::uint32_t triangle, const MorphTarget& morph) const {
        const auto moved = [](const std::vector<Vec3f>& rest, const std::vector<Vec3f>& offsets, std::uint32_t index) {
            return rest[index].as<double>() + (offsets.empty() ? Vec3d{} : offsets[index].as<double>());
        };
        const bool is_second = set_of(triangle) == UvSet::second && !mesh_.second_uvs.empty();
        MappedTriangle made{};
        for (int k = 0; k < 3; ++k) {
            made.positions[k] = moved(mesh_.positions, morph.positions, mesh_.triangles[triangle][k]);
            if (is_smooth(triangle))
                made.normals[k] = moved(mesh_.normals, morph.normals, mesh_.normal_corners[triangle][k]);
            made.uvs[k] = (is_second ? mesh_.second_uvs : mesh_.uvs)[mesh_.uv_corners[triangle][k]];
        }
        return made;
    }

    void sum_fans() {
        std::vector<TangentVertex> corners;
        std::vector<UvWinding> windings;
        corners.reserve(3 * mapped_.size());
        const MorphTarget rest;
        for (const std::uint32_t triangle : mapped_) {
            const MappedTriangle own = triangle_at(triangle, rest);
            for (int k = 0; k < 3; ++k) corners.push_back(own.vertex(k));
            windings.push_back(own.winding());
            shares_.push_back(own.shares());
        }
        fans_ = find_tangent_fans(corners, windings);
        sums_.resize(fans_.is_mirrored.size());
        for (std::size_t i = 0; i < corners.size(); ++i)
            sums_[fans_.of_corner[i]] += shares_[i / 3][i % 3].as<double>();
    }

    [[nodiscard]] bool moves(const MorphTarget& morph, std::uint32_t triangle) const {
        const auto any_in = [](const std::vector<Vec3f>& offsets, const Corners& corners) {
            return !offsets.empty() &&
                   std::ranges::any_of(corners, [&](std::uint32_t corner) { return offsets[corner] != Vec3f{}; });
        };
        return any_in(morph.positions, mesh_.triangles[triangle]) ||
               (is_smooth(triangle) && any_in(morph.normals, mesh_.normal_corners[triangle]));
    }

    /// The fans' tangents start at `first`.
    void add_offsets(MorphTarget& morph, std::uint32_t first) const {
        std::vector<Vec3d> sums = sums_;
        for (std::size_t i = 0; i < mapped_.size(); ++i) {
            if (!moves(morph, mapped_[i])) continue;
            const std::array<Vec3f, 3> shares = triangle_at(mapped_[i], morph).shares();
            for (int k = 0; k < 3; ++k)
                sums[fans_.of_corner[3 * i + k]] += shares[k].as<double>() - shares_[i][k].as<double>();
        }
        if (morph.tangents.empty() && sums == sums_) return;
        morph.tangents.resize(first + sums.size());
        for (std::size_t fan = 0; fan < sums.size(); ++fan) {
            if (sums[fan] != sums_[fan])
                morph.tangents[first + fan] =
                    (direction_or_zero(sums[fan]) - direction_or_zero(sums_[fan])).as<float>();
        }
    }

    const Mesh& mesh_;
    std::span<const UvSet> sets_;
    /// The triangles that have UVs and a normal map, and their corners' contributions in the rest pose.
    std::vector<std::uint32_t> mapped_;
    std::vector<std::array<Vec3f, 3>> shares_;
    TangentFans fans_;
    std::vector<Vec3d> sums_;
};

}  // namespace

std::optional<Mesh> with_tangents(const Mesh& mesh, std::span<const UvSet> sets) {
    TangentMaker maker(mesh, sets);
    if (!maker.is_needed()) return std::nullopt;
    return std::move(maker).make();
}

}  // namespace smear
