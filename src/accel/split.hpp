#pragma once

#include <span>

#include "accel/nodes.hpp"

namespace smear {

/// A primitive reference for the BVH builder: its AABB and its id.
struct BuildItem {
    Float4 low;
    Float4 high;

    /// Left unset, so that a list of millions is first touched by the threads that fill it.
    BuildItem() {}  // NOLINT(modernize-use-equals-default)
    BuildItem(const Box3f& box, std::uint32_t id)
        : low{box.low.x, box.low.y, box.low.z, id_part(id >> 16)},
          high{box.high.x, box.high.y, box.high.z, id_part(id & 0xFFFF)} {}

    [[nodiscard]] std::uint32_t id() const {
        return static_cast<std::uint32_t>(low[3]) << 16 | static_cast<std::uint32_t>(high[3]);
    }

private:
    /// The id is stored in the spare lanes as two 16-bit numbers, since its raw bits could form a slow denormal.
    static float id_part(std::uint32_t half) { return static_cast<float>(half); }
};

struct Extent {
    Float4 low = infinity_f - Float4{};
    Float4 high = -infinity_f - Float4{};

    void grow(Float4 other_low, Float4 other_high) {
        low = min(low, other_low);
        high = max(high, other_high);
    }
    void grow(const Extent& other) { grow(other.low, other.high); }
    [[nodiscard]] Box3f box() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
    [[nodiscard]] float half_area() const {
        const Float4 d = high - low;
        return d[0] * (d[1] + d[2]) + d[1] * d[2];
    }
};

/// Twice the centroid, which sorts the same.
inline Float4 center_of(const BuildItem& item) { return item.low + item.high; }

struct Cluster {
    std::span<BuildItem> items;
    Extent bounds;
    Extent centers;

    void include(const BuildItem& item) {
        bounds.grow(item.low, item.high);
        centers.grow(center_of(item), center_of(item));
    }
    static Cluster of(std::span<BuildItem> items) {
        Cluster cluster{items};
        for (const BuildItem& item : items) cluster.include(item);
        return cluster;
    }
};

/// Splits into two halves of equal count, without reordering.
std::pair<Cluster, Cluster> halve(const Cluster& cluster);

/// Splits by the binned SAH (Wald 2007), for leaves of `leaf_size`. It reorders the items, and neither part is empty.
std::pair<Cluster, Cluster> divide(const Cluster& cluster, std::uint32_t leaf_size);

}  // namespace smear
