// Hertel and Mehlhorn, "Fast triangulation of simple polygons", 1983. A line sweeps down the outline, and each corner
// that it meets cuts off every triangle that it can see above it.

#include "geometry/polygon_sweep.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace smear {
namespace {

/// As a share of the outline's size: far above the rounding of a double, and far below that of a float.
constexpr double inset_share = 1e-11;
/// The share of the area by which the triangles' sum may be off through rounding.
constexpr double covered_area_slack = 1e-7;

/// Whether `b` repeats a neighbour, or is the tip of a spike without width.
bool is_needless(const Flat& a, const Flat& b, const Flat& c) {
    return a == c || (turn_of(a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0);
}

std::vector<std::uint32_t> needed_corners(std::span<const Flat> outline) {
    std::vector<std::uint32_t> kept;
    const auto ends_needlessly = [&](std::uint32_t next) {
        return is_needless(outline[kept[kept.size() - 2]], outline[kept.back()], outline[next]);
    };
    for (std::uint32_t i = 0; i < outline.size(); ++i) {
        while (kept.size() >= 2 && ends_needlessly(i)) kept.pop_back();
        if (kept.empty() || outline[kept.back()] != outline[i]) kept.push_back(i);
    }
    std::size_t first = 0;
    while (kept.size() - first >= 3) {
        if (outline[kept.back()] == outline[kept[first]] || ends_needlessly(kept[first])) {
            kept.pop_back();
        } else if (is_needless(outline[kept.back()], outline[kept[first]], outline[kept[first + 1]])) {
            ++first;
        } else {
            break;
        }
    }
    return {kept.begin() + static_cast<std::ptrdiff_t>(first), kept.end()};
}

/// The `kept` corners, each moved a little way inward, so that the outline no longer touches itself.
std::vector<Flat> inset_corners(std::span<const Flat> outline, std::span<const std::uint32_t> kept) {
    double size = 0;
    for (const Flat& point : outline) size = max(size, max(abs(point.x), abs(point.y)));
    const auto at = [&](std::size_t i) {
        return Vec3d{outline[kept[i % kept.size()]].x, outline[kept[i % kept.size()]].y, 0};
    };
    std::vector<Flat> points;
    points.reserve(kept.size());
    for (std::size_t i = kept.size(); i < 2 * kept.size(); ++i) {
        const Vec3d in = normalize(at(i) - at(i - 1)), out = normalize(at(i + 1) - at(i));
        const Vec3d inward = dot(in, out) > 0       ? cross(Vec3d{0, 0, 1}, in + out)
                             : cross(in, out).z > 0 ? out - in
                                                    : in - out;
        const Vec3d moved = at(i) + normalize(inward) * (size * inset_share);
        points.push_back(is_finite(moved) ? Flat{moved.x, moved.y} : outline[kept[i - kept.size()]]);
    }
    return points;
}

class OutlineSweep {
public:
    /// `sizes` are those of the outlines that follow each other in `points`.
    OutlineSweep(std::vector<Flat> points, std::span<const std::uint32_t> sizes)
        : points_(std::move(points)),
          count_(static_cast<std::uint32_t>(points_.size())),
          entries_(count_),
          lowest_(count_) {
        for (const std::uint32_t size : sizes) {
            const auto first = static_cast<std::uint32_t>(ring_.size());
            for (std::uint32_t i = 0; i < size; ++i)
                ring_.push_back({first + i, first + (i + size - 1) % size, first + (i + 1) % size});
        }
        outlines_ = ring_;
    }

    /// Whether the triangles cover the outline.
    bool run(std::vector<Corners>& triangles) {
        std::vector<std::uint32_t> order(count_);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, [this](std::uint32_t a, std::uint32_t b) { return is_above(a, b); });
        for (const std::uint32_t corner : order) {
            if (!pass(corner, triangles)) return false;
        }
        double area = 0, covered = 0;
        for (std::uint32_t i = 0; i < count_; ++i) area += turn_of(points_[0], points_[i], points_[after(i)]);
        for (const auto& [a, b, c] : triangles) covered += turn_of(points_[a], points_[b], points_[c]);
        return abs(covered - area) <= area * covered_area_slack;
    }

private:
    /// A vertex in the linked list of the polygon that remains to be triangulated. The first `count_` are the outline's
    /// own.
    struct RingNode {
        std::uint32_t corner, previous, next;
        /// The sweep line has passed it, and it has not been clipped.
        bool waits = false;
    };
    /// Orders the edges that cross the sweep line and have the inside on their right. Each is named by its upper
    /// corner.
    struct LeftToRight {
        const OutlineSweep* sweep;
        bool operator()(std::uint32_t a, std::uint32_t b) const {
            return a != b && (sweep->is_above(a, b) ? sweep->is_right_of(b, a) : !sweep->is_right_of(a, b));
        }
    };
    using Edges = std::multiset<std::uint32_t, LeftToRight>;

    [[nodiscard]] std::uint32_t before(std::uint32_t corner) const { return outlines_[corner].previous; }
    [[nodiscard]] std::uint32_t after(std::uint32_t corner) const { return outlines_[corner].next; }
    [[nodiscard]] bool is_above(std::uint32_t a, std::uint32_t b) const {
        const Flat &p = points_[a], &q = points_[b];
        return p.y != q.y ? p.y > q.y : p.x != q.x ? p.x < q.x : a < b;
    }
    [[nodiscard]] bool is_right_of(std::uint32_t corner, std::uint32_t edge) const {
        return turn_of(points_[edge], points_[after(edge)], points_[corner]) > 0;
    }

    bool pass(std::uint32_t corner, std::vector<Corners>& triangles) {
        const bool ends_edge = is_above(before(corner), corner), starts_edge = is_above(corner, after(corner));
        const bool is_dent = turn_of(points_[before(corner)], points_[corner], points_[after(corner)]) < 0;
        if (ends_edge) edges_.erase(entries_[before(corner)]);
        if (ends_edge == starts_edge ? !ends_edge : is_dent) {
            // The inside lies to the left of this corner.
            const auto right = edges_.lower_bound(corner);
            if (right == edges_.begin()) return false;
            std::uint32_t& lowest = lowest_[*std::prev(right)];
            if (starts_edge && !ring_[lowest].waits) return false;
            lowest = starts_edge ? split(corner, lowest) : corner;
            if (starts_edge) cut_around(lowest, triangles);
        }
        if (starts_edge) {
            entries_[corner] = edges_.insert(corner);
            lowest_[corner] = corner;
        }
        cut_around(corner, triangles);
        return true;
    }

    /// Splits the ring along a diagonal between two nodes, which stay in the right part. Returns the copy of `low` in
    /// the left part.
    std::uint32_t split(std::uint32_t low, std::uint32_t high) {
        const auto low_copy = static_cast<std::uint32_t>(ring_.size()), high_copy = low_copy + 1;
        ring_.push_back({ring_[low].corner, 0, 0});
        ring_.push_back({ring_[high].corner, 0, 0, true});
        join(ring_[low].previous, low_copy);
        join(low_copy, high_copy);
        join(high_copy, ring_[high].next);
        join(high, low);
        return low_copy;
    }

    void join(std::uint32_t first, std::uint32_t second) {
        ring_[first].next = second;
        ring_[second].previous = first;
    }

    void cut_around(std::uint32_t node, std::vector<Corners>& triangles) {
        ring_[node].waits = true;
        const auto cut = [&](std::uint32_t tip) {
            const std::uint32_t previous = ring_[tip].previous, next = ring_[tip].next;
            const Corners ear{ring_[previous].corner, ring_[tip].corner, ring_[next].corner};
            if (previous == next || !ring_[previous].waits || !ring_[tip].waits || !ring_[next].waits ||
                turn_of(points_[ear[0]], points_[ear[1]], points_[ear[2]]) <= 0)
                return false;
            triangles.push_back(ear);
            ring_[tip].waits = false;
            join(previous, next);
            return true;
        };
        while (cut(ring_[node].previous) || cut(ring_[node].next)) {
        }
    }

    std::vector<Flat> points_;
    std::uint32_t count_;
    std::vector<RingNode> ring_;
    /// The ring as it was at the start.
    std::vector<RingNode> outlines_;
    Edges edges_{LeftToRight{this}};
    /// For each edge, its iterator in `edges_`, and its helper: the node last swept in the region to its right.
    std::vector<Edges::iterator> entries_;
    std::vector<std::uint32_t> lowest_;
};

}  // namespace

bool triangulate_by_sweep(std::span<const Flat> outline, std::vector<Corners>& triangles) {
    return triangulate_by_sweep(std::array{std::vector(outline.begin(), outline.end())}, triangles);
}

bool triangulate_by_sweep(std::span<const std::vector<Flat>> outlines, std::vector<Corners>& triangles) {
    std::vector<Flat> points;
    std::vector<std::uint32_t> kept, sizes;
    std::uint32_t first = 0;
    for (const std::vector<Flat>& outline : outlines) {
        if (const std::vector<std::uint32_t> own = needed_corners(outline); own.size() >= 3) {
            std::ranges::copy(inset_corners(outline, own), std::back_inserter(points));
            for (const std::uint32_t corner : own) kept.push_back(first + corner);
            sizes.push_back(static_cast<std::uint32_t>(own.size()));
        }
        first += static_cast<std::uint32_t>(outline.size());
    }
    std::vector<Corners> found;
    if (!OutlineSweep(std::move(points), sizes).run(found)) return false;
    for (const auto& [a, b, c] : found) triangles.push_back({kept[a], kept[b], kept[c]});
    return true;
}

}  // namespace smear
