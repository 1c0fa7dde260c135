#pragma once

#include <span>
#include <vector>

#include "accel/nodes.hpp"

namespace smear {

/// Where an emitter can be, and which ways it can face, at any time of the shutter.
struct LightBounds {
    /// Empty if it is absent throughout.
    Box3f box;
    /// Its normals lie within `spread` radians of this.
    Vec3f axis{0, 1, 0};
    float spread = pi_f / 2;
    /// Radiance times area, as seen face on.
    float power = 0;
    /// If set, `axis` is a line, and it shines to both sides.
    bool two_sided = true;
    /// Otherwise it shines no farther than this from a normal.
    float beam = pi_f / 2;
};

struct LightChoice {
    Uint8 emitter;
    /// 0 if no emitter can light the point.
    Float8 probability;
};

/// Eight parts of rays that take light all along.
struct Segment8 {
    Vec3x8 origin;
    /// Of unit length.
    Vec3x8 direction;
    Float8 length;
    /// A fraction of the shutter.
    Float8 time;
};

/// Chooses emitters by how much they may light a point: an eight-wide version of the tree of Conty and Kulla (2018).
class LightTree {
public:
    LightTree() = default;
    explicit LightTree(std::span<const LightBounds> lights);

    [[nodiscard]] bool empty() const { return clusters_.empty() && only_ == no_index; }

    /// `normal` is the side that takes light, or zero if both do.
    [[nodiscard]] LightChoice choose(const Vec3x8& point, const Vec3x8& normal, Float8 u, Mask8 active) const;
    /// Every emitter has a chance here.
    [[nodiscard]] LightChoice choose(const Segment8& segment, Float8 u, Mask8 active) const;
    [[nodiscard]] float probability(std::uint32_t emitter, const Vec3f& point, const Vec3f& normal) const;

private:
    /// A child of a cluster: the cluster's number times eight, plus the lane.
    using Seat = std::uint32_t;

    struct Cluster {
        Vec3x8 center;
        Vec3x8 axis;
        Float8 radius;
        /// What `importance` adds to the cosine from `axis`: over the distance, over its square, and as it is.
        Float8 pad;
        Float8 near_pad;
        Float8 opening;
        /// Clears the sign of that product for a two-sided one.
        Uint8 kept_bits;
        Float8 power;
        /// A cluster's number, or an emitter's with `leaf_bit`.
        std::array<std::uint32_t, lane_count> children;

        void set(int lane, const LightBounds& light);
        [[nodiscard]] Float8 importance(const Vec3f& point, const Vec3f& normal) const;
        [[nodiscard]] Float8 importance(const Vec3f& origin, const Vec3f& direction, float length) const;
        /// The inverse of the distance over `gap`, which leads to the centre, and the share that shines back along it.
        [[nodiscard]] Float8 per_distance(const Vec3x8& gap) const;
        [[nodiscard]] Float8 emitted(const Vec3x8& gap, Float8 inverse) const;
    };
    static constexpr std::uint32_t leaf_bit = 1U << 31;

    /// `weigh(cluster, lane)` gives the importance of its children.
    template <class Weigh>
    [[nodiscard]] LightChoice descend(Float8 u, Mask8 active, Weigh weigh) const;
    template <class Shape, class EmitterOf>
    LightBounds fill(const Shape& topology, Ref ref, Seat seat, std::span<const LightBounds> lights,
                     EmitterOf emitter_of);

    std::vector<Cluster> clusters_;
    std::vector<Seat> cluster_seats_;
    std::vector<Seat> emitter_seats_;
    /// If there are no clusters: the one emitter, if any.
    std::uint32_t only_ = no_index;
};

}  // namespace smear
