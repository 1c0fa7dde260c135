#pragma once

#include <span>
#include <vector>

#include "accel/nodes.hpp"

#include "lights/ray_rules.hpp"

namespace smear {

/// Bounds on an emitter's position and orientation over the shutter interval.
struct LightBounds {
    /// Empty if it is absent throughout.
    Box3f box;
    /// Its normals lie within `spread` radians of this axis (theta_o in Conty and Kulla 2018).
    Vec3f axis{0, 1, 0};
    float spread = pi_f / 2;
    /// Radiance times projected area, seen face on.
    float power = 0;
    /// If set, `axis` is a line, and it shines to both sides.
    bool two_sided = true;
    /// If it is one-sided, it emits only within this angle of a normal (theta_e).
    float beam = pi_f / 2;
    /// As `LightLinking::receiver_bits`.
    std::uint32_t receivers = ~0U;
};

struct LightChoice {
    Uint8 emitter;
    /// 0 if no emitter can light the point.
    Float8 probability;
};

/// Eight ray segments in a medium, which receive light along their whole length.
struct Segment8 {
    Vec3x8 origin;
    /// Of unit length.
    Vec3x8 direction;
    Float8 length;
    /// A fraction of the shutter.
    Float8 time;
};

/// A light tree (light BVH), which selects an emitter by its estimated contribution: an 8-wide version of Conty and
/// Kulla 2018.
class LightTree {
public:
    LightTree() = default;
    explicit LightTree(std::span<const LightBounds> lights);

    [[nodiscard]] bool empty() const { return clusters_.empty() && only_ == no_index; }
    /// The bounds of all that shines.
    [[nodiscard]] const Box3f& box() const { return box_; }

    /// `normal` faces the side that receives light, or is zero if both sides do. `receiver` is a class of
    /// `LightLinking`.
    [[nodiscard]] LightChoice choose(const Vec3x8& point, const Vec3x8& normal, Float8 u, Mask8 active,
                                     Uint8 receiver = 0U) const;
    /// For a segment, no emitter that lights media has zero probability.
    [[nodiscard]] LightChoice choose(const Segment8& segment, Float8 u, Mask8 active) const;
    [[nodiscard]] float probability(std::uint32_t emitter, const Vec3f& point, const Vec3f& normal,
                                    std::uint32_t receiver = 0) const;

private:
    /// Identifies a child of a cluster (a tree node): the cluster's index times eight, plus the lane.
    using ChildSlot = std::uint32_t;

    struct Cluster {
        Vec3x8 center;
        Vec3x8 axis;
        Float8 radius;
        /// The terms that `emitted` adds to the cosine from `axis`: `pad` / d, `near_pad` / d^2 and `opening`, at
        /// distance d.
        Float8 pad;
        Float8 near_pad;
        Float8 opening;
        /// A bit mask that takes the absolute value of that cosine for a two-sided child.
        Uint8 kept_bits;
        Float8 power;
        Uint8 receivers;
        /// A cluster index, or an emitter index with `leaf_bit` set.
        std::array<std::uint32_t, lane_count> children;

        SMEAR_INLINE Float8 for_receiver(Float8 importance, std::uint32_t receiver) const {
            return select(has_bits(receivers, LightLinking::receiver_bit(receiver)), importance, 0.0F);
        }
        void set(int lane, const LightBounds& light);
        [[nodiscard]] Float8 importance(const Vec3x8& point, const Vec3x8& normal) const;
        [[nodiscard]] Float8 importance(const Vec3f& origin, const Vec3f& direction, float length) const;
        /// `gap` is the vector from the receiver to the centre. These give the clamped inverse distance, and the
        /// orientation term of the importance, in [0, 1].
        [[nodiscard]] Float8 per_distance(const Vec3x8& gap) const;
        [[nodiscard]] Float8 emitted(const Vec3x8& gap, Float8 inverse) const;
    };
    static constexpr std::uint32_t leaf_bit = 1U << 31;

    /// Stochastic traversal from the root. `weigh(cluster, lane)` gives the importance of each child for one lane.
    /// `weigh_across(cluster)`, unless it is null, gives that of one of `root_children_` for all lanes.
    template <class Weigh, class WeighAcross = std::nullptr_t>
    [[nodiscard]] LightChoice descend(Float8 u, Mask8 active, Weigh weigh, WeighAcross weigh_across = nullptr) const;
    template <class Shape, class EmitterOf>
    LightBounds fill(const Shape& topology, Ref ref, ChildSlot seat, std::span<const LightBounds> lights,
                     EmitterOf emitter_of);

    Box3f box_;
    std::vector<Cluster> clusters_;
    /// Each has one child of the root in all its lanes. All points start there, and most scenes have few lamps.
    std::vector<Cluster> root_children_;
    std::vector<ChildSlot> cluster_seats_;
    std::vector<ChildSlot> emitter_seats_;
    /// If there are no clusters: the one emitter, if any.
    std::uint32_t only_ = no_index;
    bool is_linked_ = false;
};

}  // namespace smear
