#include "modeling/dicing.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <optional>
#include <unordered_map>

#include "base/cancel.hpp"
#include "base/memory.hpp"

namespace smear {
namespace {

constexpr std::uint32_t sector_side = FacePoint::side;
/// At the peak, with the BVH's build.
constexpr double bytes_per_triangle = 250;
/// An edge is halved if it is this many times its target, which leaves it from 0.75 to 1.5 times that.
constexpr float longest_in_targets = 1.5F;

struct DicingJob {
    const LimitSurface& surface;
    std::span<const Vec3f> positions;
    /// The spacing of the finest grid.
    std::uint32_t cell;
    const EdgeTarget& target;
    /// It multiplies the targets.
    float coarseness = 1;
    /// Once they are set, they decide the cage's edges.
    const std::vector<std::vector<std::uint32_t>>* edges = nullptr;
};

class FaceDicer {
public:
    /// A point in the coordinates of the current sector, and its index.
    struct Vertex {
        std::uint32_t s, t, index;
    };
    struct Probe {
        Vec3d place;
        float target = 0;
    };

    FaceDicer(const DicingJob& job, int face)
        : job_(job), face_(face), size_(job.surface.topology().GetFaceVertices(face).size()) {
        if (job.target.at) stencil_.emplace(job.surface, face, Stencil::of_points);
    }

    /// The places on the face's edge of that number.
    std::vector<std::uint32_t> dice_edge(int number) {
        std::vector<std::uint32_t> places;
        for (const bool is_first : {true, false}) {
            sector_ = is_first ? number : (number + 1) % size_;
            const Vertex middle = is_first ? vertex(sector_side, 0) : vertex(0, sector_side);
            if (is_first) places.push_back(sector_side);
            halve(vertex(0, 0), middle, places);
        }
        std::ranges::sort(places);
        return places;
    }

    /// Calls `take` with the three vertices of each triangle.
    template <class Take>
    void dice(const Take& take) {
        for (sector_ = 0; sector_ < size_; ++sector_) {
            const Vertex corner = vertex(0, 0), center = vertex(sector_side, sector_side);
            divide({corner, vertex(sector_side, 0), center}, take);
            divide({corner, center, vertex(0, sector_side)}, take);
        }
    }

    [[nodiscard]] const Probe& probe(const Vertex& at) const { return probes_[at.index]; }

    std::vector<FacePoint> points;

private:
    [[nodiscard]] FacePoint point_at(std::uint32_t s, std::uint32_t t) const {
        return {static_cast<std::uint16_t>(sector_), static_cast<std::uint16_t>(s), static_cast<std::uint16_t>(t)};
    }

    Vertex vertex(std::uint32_t s, std::uint32_t t) {
        FacePoint point = point_at(s, t);
        // A point that two sectors share goes by the earlier, and the centre by the first.
        if (t == sector_side)
            point = {static_cast<std::uint16_t>(s == sector_side ? 0 : (sector_ + size_ - 1) % size_), sector_side,
                     point.s};
        const auto [entry, is_new] = indices_.try_emplace(
            std::uint64_t{point.sector} << 32 | std::uint64_t{point.s} << 16 | point.t, points.size());
        if (is_new) points.push_back(point);
        if (is_new && points.size() % 4096 == 0) throw_if_cancelled();
        if (is_new && stencil_) {
            stencil_->move_to(point);
            const Vec3d place = job_.target.from_positions.apply(stencil_->blend(job_.positions).as<double>());
            probes_.push_back({place, job_.target.at(place) * job_.coarseness});
        }
        return {s, t, entry->second};
    }

    Vertex between(const Vertex& a, const Vertex& b) { return vertex((a.s + b.s) / 2, (a.t + b.t) / 2); }

    [[nodiscard]] double length_of(const Vertex& a, const Vertex& b) const {
        return stencil_ ? length(probe(a).place - probe(b).place) : 0;
    }

    [[nodiscard]] bool is_halved(const Vertex& a, const Vertex& b) const {
        if ((((a.s ^ b.s) | (a.t ^ b.t)) & job_.cell) != 0) return false;
        if (!stencil_) return true;
        if (job_.edges != nullptr && (a.s + b.s == 0 || a.t + b.t == 0)) {
            const auto [edge, place] = edge_place_of(job_.surface, face_, point_at((a.s + b.s) / 2, (a.t + b.t) / 2));
            return std::ranges::binary_search((*job_.edges)[edge], place);
        }
        return length_of(a, b) > longest_in_targets * min(probe(a).target, probe(b).target);
    }

    void halve(const Vertex& a, const Vertex& b, std::vector<std::uint32_t>& places) {
        if (!is_halved(a, b)) return;
        const Vertex middle = between(a, b);
        places.push_back(edge_place_of(job_.surface, face_, points[middle.index]).place);
        halve(a, middle, places);
        halve(middle, b, places);
    }

    template <class Take>
    void divide(std::array<Vertex, 3> corners, const Take& take) {
        std::array halved{is_halved(corners[0], corners[1]), is_halved(corners[1], corners[2]),
                          is_halved(corners[2], corners[0])};
        const auto count = std::ranges::count(halved, true);
        if (count == 0) return take(corners);
        while (count < 3 && (!halved[0] || halved[2])) {
            std::rotate(halved.begin(), halved.begin() + 1, halved.end());
            std::rotate(corners.begin(), corners.begin() + 1, corners.end());
        }
        const auto& [a, b, c] = corners;
        const Vertex ab = between(a, b);
        if (count == 1) {
            divide({a, ab, c}, take);
            return divide({ab, b, c}, take);
        }
        const Vertex bc = between(b, c);
        divide({ab, b, bc}, take);
        if (count == 3) {
            const Vertex ca = between(c, a);
            divide({a, ab, ca}, take);
            divide({ca, bc, c}, take);
            return divide({ab, bc, ca}, take);
        }
        const bool from_a = length_of(a, bc) < length_of(ab, c);
        divide({a, ab, from_a ? bc : c}, take);
        divide({from_a ? a : ab, bc, c}, take);
    }

    const DicingJob& job_;
    int face_;
    int size_;
    int sector_ = 0;
    std::optional<Stencil> stencil_;
    std::unordered_map<std::uint64_t, std::uint32_t> indices_;
    std::vector<Probe> probes_;
};

void require_room_for(double triangles) {
    require_memory(triangles * bytes_per_triangle, fmt::format("{:.3g} triangles or more", triangles));
}

/// Dices coarsely, and reckons how many triangles each of those stands for.
void check_size(DicingJob job) {
    const double per_sector = 2 * square(double{sector_side} / job.cell),
                 most = static_cast<double>(job.surface.cage().points.size()) * per_sector,
                 room = usable_memory() / bytes_per_triangle;
    if (most <= room) return;
    if (!job.target.at) return require_room_for(most);
    constexpr double area_in_targets = 0.28;
    // The grid is coarsened as the targets are, or a target far below its spacing would be diced in full.
    constexpr std::uint32_t coarseness = 16;
    const double cell = job.cell;
    job.coarseness = coarseness;
    job.cell = min(job.cell * coarseness, sector_side);
    std::atomic<double> total = 0;
    tbb::parallel_for(0, job.surface.topology().GetNumFaces(), [&](int face) {
        FaceDicer dicer(job, face);
        dicer.dice([&](const std::array<FaceDicer::Vertex, 3>& corners) {
            const auto& [a, b, c] = corners;
            const auto in_grid = [&](const FaceDicer::Vertex& at) {
                return Vec3d{double{1} * at.s, double{1} * at.t, 0} / cell;
            };
            const Vec3d start = dicer.probe(a).place;
            const double area = length(cross(dicer.probe(b).place - start, dicer.probe(c).place - start)) / 2,
                         finest = length(cross(in_grid(b) - in_grid(a), in_grid(c) - in_grid(a))),
                         wanted = area / (area_in_targets * square<double>(dicer.probe(a).target / job.coarseness));
            if (const double sum = total += max(min(wanted, finest), 1.0); sum > room) require_room_for(sum);
        });
    });
}

}  // namespace

EdgePlace edge_place_of(const LimitSurface& surface, int face, FacePoint point) {
    const auto& topology = surface.topology();
    const auto edges = topology.GetFaceEdges(face);
    const int edge = edges[point.t == 0 ? point.sector : (point.sector + edges.size() - 1) % edges.size()];
    const std::uint32_t from_corner = point.s + point.t;
    const bool is_forward = topology.GetEdgeVertices(edge)[0] == topology.GetFaceVertices(face)[point.sector];
    return {edge, is_forward ? from_corner : 2 * sector_side - from_corner};
}

Dicing::Dicing(const LimitSurface& surface, std::span<const Vec3f> positions, int level, const EdgeTarget& target)
    : edges(surface.topology().GetNumEdges()), faces(surface.topology().GetNumFaces()) {
    DicingJob job{surface, positions, sector_side >> (level - 1), target};
    check_size(job);
    const auto& topology = surface.topology();
    tbb::parallel_for(0, topology.GetNumFaces(), [&](int face) {
        throw_if_cancelled();
        FaceDicer dicer(job, face);
        const auto own = topology.GetFaceEdges(face);
        for (int k = 0; k < own.size(); ++k) {
            if (topology.GetEdgeFaces(own[k])[0] == face) edges[own[k]] = dicer.dice_edge(k);
        }
    });
    job.edges = &edges;
    tbb::parallel_for(0, topology.GetNumFaces(), [&](int face) {
        throw_if_cancelled();
        FaceDicer dicer(job, face);
        dicer.dice([&](const std::array<FaceDicer::Vertex, 3>& corners) {
            faces[face].triangles.push_back({corners[0].index, corners[1].index, corners[2].index});
        });
        faces[face].points = std::move(dicer.points);
    });
}

}  // namespace smear
