#include "modeling/subdivider.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/cancel.hpp"
#include "modeling/dicing.hpp"

namespace smear {
namespace {

template <class Value>
auto* numbers_in(Value& values) {
    return reinterpret_cast<std::conditional_t<std::is_const_v<Value>, const float, float>*>(values.data());
}

bool keeps_normals(const Mesh& mesh, const Subdivision& settings) {
    return settings.is_linear && !mesh.normal_corners.empty();
}

/// The UVs, the normals if they are kept, and then each attribute that has corners.
std::vector<CornerChannel> channels_of(const Mesh& mesh, const Subdivision& settings) {
    std::vector<CornerChannel> channels;
    if (!mesh.uv_corners.empty())
        channels.push_back(
            {mesh.uv_corners, {numbers_in(mesh.uvs), 2 * mesh.uvs.size()}, mesh.second_uvs.empty() ? 2U : 0U});
    if (keeps_normals(mesh, settings)) channels.push_back({mesh.normal_corners});
    for (const MeshAttribute& attribute : mesh.attributes) {
        if (!attribute.corners.empty()) channels.push_back({attribute.corners, attribute.values, attribute.width});
    }
    return channels;
}

bool is_inner(FacePoint point) { return point.s > 0 && point.t > 0; }

Vec3f unit_or_zero(const Vec3d& vector) {
    const Vec3d unit = normalize(vector);
    return is_finite(unit) ? unit.as<float>() : Vec3f{};
}

/// Keeps the heaviest joints of the stencil's points.
void blend_influences(const Mesh& pose, const Stencil& stencil, std::span<Influence> kept) {
    std::vector<Influence> sums;
    for (std::size_t i = 0; i < stencil.indices().size(); ++i) {
        for (const auto& [joint, weight] : pose.influences_on(stencil.indices()[i])) {
            auto sum = std::ranges::find(sums, joint, &Influence::joint);
            if (sum == sums.end()) sum = sums.insert(sum, {joint, 0});
            sum->weight += weight * stencil.weights()[i];
        }
    }
    std::ranges::stable_sort(sums, std::greater(), &Influence::weight);
    float total = 0;
    for (std::size_t k = 0; k < min(kept.size(), sums.size()) && sums[k].weight > 0; ++k)
        total += (kept[k] = sums[k]).weight;
    for (Influence& influence : kept) influence.weight /= total;
}

}  // namespace

struct Subdivider::Plan {
    /// Where a face's inner positions, corner values and triangles start.
    struct Starts {
        std::uint32_t position = 0;
        std::uint32_t value = 0;
        std::uint32_t triangle = 0;
        /// In the cage.
        std::uint32_t corner = 0;
    };

    Subdivision settings;
    LimitSurface surface;
    Dicing dicing;
    /// The position that each point of the cage becomes, and the first of each edge.
    std::vector<std::uint32_t> of_points, of_edges;
    /// The last has the totals.
    std::vector<Starts> starts;

    Plan(const Mesh& mesh, Subdivision wanted, const EdgeTarget& target)
        : settings(std::move(wanted)),
          surface(mesh, settings, channels_of(mesh, settings)),
          dicing(surface, mesh.positions, settings.level, target) {
        Starts next;
        for (int point = 0; point < surface.topology().GetNumVertices(); ++point)
            of_points.push_back(surface.topology().GetVertexFaces(point).empty() ? no_index : next.position++);
        for (const std::vector<std::uint32_t>& places : dicing.edges) {
            of_edges.push_back(next.position);
            next.position += static_cast<std::uint32_t>(places.size());
        }
        for (const Dicing::Face& face : dicing.faces) {
            starts.push_back(next);
            next.position += static_cast<std::uint32_t>(std::ranges::count_if(face.points, is_inner));
            next.value += static_cast<std::uint32_t>(face.points.size());
            next.triangle += static_cast<std::uint32_t>(face.triangles.size());
            next.corner += surface.cage().face_sizes[starts.size() - 1];
        }
        starts.push_back(next);
    }
};

namespace {

/// Each face fills its own part of the mesh. A position that faces share is written by the first of them.
class SubdividedMesh {
public:
    SubdividedMesh(const Subdivider::Plan& plan, const Mesh& pose)
        : plan_(plan), pose_(pose), has_normals_(!plan.settings.is_linear || keeps_normals(pose, plan.settings)) {
        const auto [positions, values, triangles, corners] = plan.starts.back();
        const auto size_like = [](auto& list, const auto& own, std::size_t size) {
            list.resize(own.empty() ? 0 : size);
        };
        mesh.origin = pose.origin;
        mesh.positions.resize(positions);
        mesh.triangles.resize(triangles);
        value_corners_.resize(triangles);
        mesh.normals.resize(has_normals_ ? values : 0);
        size_like(mesh.material_slots, pose.material_slots, triangles);
        size_like(mesh.uvs, pose.uv_corners, values);
        size_like(mesh.second_uvs, pose.second_uvs, mesh.uvs.size());
        size_like(mesh.colors, pose.colors, positions);
        size_like(mesh.alphas, pose.alphas, positions);
        // A point comes under the joints of its neighbours too.
        constexpr std::size_t further_joints = 2;
        joint_count_ = pose.influences.empty() ? 0 : pose.influences_on(0).size() + further_joints;
        mesh.influences.resize(positions * joint_count_);
        for (const MorphTarget& own : pose.morphs) {
            MorphTarget& morph = mesh.morphs.emplace_back();
            size_like(morph.positions, own.positions, positions);
            size_like(morph.normals, plan.settings.is_linear ? own.normals : own.positions, mesh.normals.size());
        }
        for (const MeshAttribute& own : pose.attributes)
            mesh.attributes.push_back(
                {own.name, own.width,
                 std::vector<float>(std::size_t{own.corners.empty() ? positions : values} * own.width)});

        tbb::parallel_for(0, static_cast<int>(plan.dicing.faces.size()), [this](int face) {
            throw_if_cancelled();
            add_points(face);
            add_corner_values(face);
        });
        for (std::size_t i = 0; i < pose.attributes.size(); ++i) {
            if (!pose.attributes[i].corners.empty()) mesh.attributes[i].corners = value_corners_;
        }
        if (!mesh.uvs.empty()) mesh.uv_corners = value_corners_;
        if (has_normals_) mesh.normal_corners = std::move(value_corners_);
    }

    Mesh mesh;

private:
    /// Its index among the positions, and the face that writes it.
    [[nodiscard]] std::pair<std::uint32_t, int> shared_position(int face, FacePoint point) const {
        const auto& topology = plan_.surface.topology();
        if (point.s + point.t == 0) {
            const int corner = topology.GetFaceVertices(face)[point.sector];
            return {plan_.of_points[corner], topology.GetVertexFaces(corner)[0]};
        }
        const auto [edge, place] = edge_place_of(plan_.surface, face, point);
        const std::vector<std::uint32_t>& places = plan_.dicing.edges[edge];
        return {plan_.of_edges[edge] + (std::ranges::lower_bound(places, place) - places.begin()),
                topology.GetEdgeFaces(edge)[0]};
    }

    void add_points(int face) {
        const auto& [points, triangles] = plan_.dicing.faces[face];
        const Subdivider::Plan::Starts& start = plan_.starts[face];
        Stencil stencil(plan_.surface, face, Stencil::of_points);
        std::vector<std::uint32_t> positions;
        std::uint32_t next_inner = start.position;
        for (const FacePoint& point : points) {
            const auto [position, writer] =
                is_inner(point) ? std::pair(next_inner++, face) : shared_position(face, point);
            stencil.move_to(point);
            if (writer == face) set_point(stencil, position);
            if (!plan_.settings.is_linear) set_normal(stencil, point, start.value + positions.size());
            positions.push_back(position);
        }
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            const auto [a, b, c] = triangles[i];
            mesh.triangles[start.triangle + i] = {positions[a], positions[b], positions[c]};
            value_corners_[start.triangle + i] = {start.value + a, start.value + b, start.value + c};
            if (!mesh.material_slots.empty())
                mesh.material_slots[start.triangle + i] =
                    pose_.material_slots[plan_.surface.cage().sources[start.corner] / 3];
        }
    }

    void set_point(const Stencil& stencil, std::size_t i) {
        mesh.positions[i] = stencil.blend(pose_.positions);
        if (!mesh.colors.empty()) mesh.colors[i] = min_each(max_each(stencil.blend(pose_.colors), {}), Rgb::all(1));
        if (!mesh.alphas.empty()) stencil.blend(pose_.alphas.data(), 1, &mesh.alphas[i]);
        if (joint_count_ > 0)
            blend_influences(pose_, stencil, std::span(mesh.influences).subspan(i * joint_count_, joint_count_));
        for (std::size_t k = 0; k < mesh.morphs.size(); ++k) {
            if (!mesh.morphs[k].positions.empty())
                mesh.morphs[k].positions[i] = stencil.blend(pose_.morphs[k].positions);
        }
        for (std::size_t k = 0; k < mesh.attributes.size(); ++k) {
            const MeshAttribute& own = pose_.attributes[k];
            if (own.corners.empty())
                stencil.blend(own.values.data(), own.width, &mesh.attributes[k].values[i * own.width]);
        }
    }

    void set_normal(Stencil& stencil, FacePoint point, std::size_t i) {
        std::array<Vec3d, 2> slopes = stencil.slopes(pose_.positions);
        // At a rounded corner of the boundary, the two slopes are in line.
        constexpr double least_sine = 1e-3;
        if (length(cross(slopes[0], slopes[1])) <= least_sine * length(slopes[0]) * length(slopes[1])) {
            constexpr std::uint16_t step = FacePoint::side / 64;
            stencil.move_to({point.sector, max(point.s, step), max(point.t, step)});
            slopes = stencil.slopes(pose_.positions);
        }
        mesh.normals[i] = unit_or_zero(cross(slopes[0], slopes[1]));
        for (std::size_t k = 0; k < mesh.morphs.size(); ++k) {
            if (mesh.morphs[k].normals.empty()) continue;
            const auto [du, dv] = stencil.slopes(pose_.morphs[k].positions);
            mesh.morphs[k].normals[i] = unit_or_zero(cross(slopes[0] + du, slopes[1] + dv)) - mesh.normals[i];
        }
    }

    void add_corner_values(int face) {
        int channel = 0;
        const auto fill = [&](const auto& set) {
            Stencil stencil(plan_.surface, face, channel++);
            std::size_t i = plan_.starts[face].value;
            for (const FacePoint& point : plan_.dicing.faces[face].points) {
                stencil.move_to(point);
                set(stencil, i++);
            }
        };
        if (!mesh.uvs.empty()) {
            fill([&](const Stencil& stencil, std::size_t i) {
                stencil.blend(numbers_in(pose_.uvs), 2, numbers_in(mesh.uvs) + 2 * i);
                if (!mesh.second_uvs.empty())
                    stencil.blend(numbers_in(pose_.second_uvs), 2, numbers_in(mesh.second_uvs) + 2 * i);
            });
        }
        if (keeps_normals(pose_, plan_.settings)) {
            fill([&](const Stencil& stencil, std::size_t i) {
                mesh.normals[i] = unit_or_zero(stencil.blend(pose_.normals).as<double>());
                for (std::size_t k = 0; k < mesh.morphs.size(); ++k) {
                    if (!mesh.morphs[k].normals.empty())
                        mesh.morphs[k].normals[i] = stencil.blend(pose_.morphs[k].normals);
                }
            });
        }
        for (std::size_t k = 0; k < mesh.attributes.size(); ++k) {
            const MeshAttribute& own = pose_.attributes[k];
            if (own.corners.empty()) continue;
            fill([&](const Stencil& stencil, std::size_t i) {
                stencil.blend(own.values.data(), own.width, &mesh.attributes[k].values[i * own.width]);
            });
        }
    }

    const Subdivider::Plan& plan_;
    const Mesh& pose_;
    bool has_normals_;
    std::size_t joint_count_ = 0;
    std::vector<Corners> value_corners_;
};

}  // namespace

Subdivider::Subdivider(const Mesh& mesh, const Subdivision& settings, const EdgeTarget& target)
    : plan_(std::make_unique<const Plan>(mesh, settings, target)) {}

Subdivider::~Subdivider() = default;

Mesh Subdivider::apply(const Mesh& pose) const { return std::move(SubdividedMesh(*plan_, pose).mesh); }

}  // namespace smear
