#include "lights/light_tree.hpp"

#include <algorithm>

#include "accel/sah_builder.hpp"
#include "sampling/warps.hpp"

namespace smear {
namespace {

LightBounds merge_lights(std::span<const LightBounds> parts) {
    LightBounds all{
        .spread = 0, .two_sided = std::ranges::any_of(parts, &LightBounds::two_sided), .beam = 0, .receivers = 0};
    const auto turned = [&](const Vec3f& axis, const Vec3f& toward) {
        return all.two_sided && dot(axis, toward) < 0 ? -axis : axis;
    };
    Vec3f axis;
    for (const LightBounds& part : parts) {
        all.box.grow(part.box);
        all.power += part.power;
        all.receivers |= part.receivers;
        all.beam = max(all.beam, part.beam);
        axis += turned(part.axis, parts[0].axis);
    }
    all.axis = length(axis) > 0 ? normalize(axis) : parts[0].axis;
    for (const LightBounds& part : parts)
        all.spread = max(all.spread,
                         part.spread + std::acos(std::clamp(dot(turned(part.axis, all.axis), all.axis), -1.0F, 1.0F)));
    return all;
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : emitter_seats_(lights.size(), no_index) {
    for (const LightBounds& light : lights) box_.grow(light.power > 0 ? light.box : Box3f{});
    std::vector<BuildItem> items;
    for (std::uint32_t i = 0; i < lights.size(); ++i) {
        if (!lights[i].box.empty() && lights[i].power > 0) items.emplace_back(lights[i].box, i);
    }
    is_linked_ = std::ranges::any_of(lights, [](const LightBounds& light) { return light.receivers != ~0U; });
    if (items.size() == 1) only_ = items[0].id();
    if (items.size() <= 1) return;
    const Topology topology = build_topology(items, 1);
    clusters_.resize(topology.nodes.size());
    cluster_seats_.resize(clusters_.size());
    fill(topology, topology.root, no_index, lights,
         [&](Ref leaf) { return items[topology.leaves[payload_of(leaf)].first].id(); });
    for (std::uint32_t lane = 0; lane < lane_count && clusters_[0].power[static_cast<int>(lane)] > 0; ++lane)
        root_children_.push_back(permute_each(clusters_[0], lane));
}

template <class Shape, class EmitterOf>
LightBounds LightTree::fill(const Shape& topology, Ref ref, ChildSlot seat, std::span<const LightBounds> lights,
                            EmitterOf emitter_of) {
    if (kind_of(ref) != RefKind::node) {
        emitter_seats_[emitter_of(ref)] = seat;
        return lights[emitter_of(ref)];
    }
    const std::uint32_t number = payload_of(ref);
    cluster_seats_[number] = seat;
    Cluster& cluster = clusters_[number];
    cluster.radius = 1.0F;
    cluster.children.fill(leaf_bit);
    std::array<LightBounds, lane_count> parts;
    int lane = 0;
    for (const Ref child : topology.nodes[number].children) {
        if (child == no_ref) break;
        const LightBounds& part = parts[lane] = fill(topology, child, number * lane_count + lane, lights, emitter_of);
        cluster.set(lane, part);
        cluster.children[lane++] = kind_of(child) == RefKind::node ? payload_of(child) : emitter_of(child) | leaf_bit;
    }
    return merge_lights(std::span(parts).first(lane));
}

// Let A be a one-sided cluster's widest emission angle, and s its radius over its distance. It can light a point only
// if the cosine from its axis exceeds cos(A + asin s), which is more than cos A - s sin A - 2 s^2, even from inside.
void LightTree::Cluster::set(int lane, const LightBounds& light) {
    // A point light has no size, but its importance must stay finite.
    constexpr float least_radius = 1e-9F;
    const float own_radius = max(length(light.box.size()) / 2, least_radius), widest = light.spread + light.beam;
    const float cosine = light.two_sided ? -std::sin(min(light.spread, pi_f / 2))
                         : widest < pi_f ? std::cos(widest)
                                         : -2;
    // Scales the orientation term, so that it reaches 1 well inside a narrow beam.
    const float gain = light.two_sided || light.beam >= pi_f / 2 ? 1 : 2 / max(1 - std::cos(light.beam), 1e-6F);
    set_lane(center, lane, light.box.center());
    set_lane(axis, lane, light.axis * -gain);
    radius.set(lane, own_radius);
    pad.set(lane, own_radius * gain * (light.two_sided ? 1 : std::sin(min(widest, pi_f))));
    near_pad.set(lane, light.two_sided ? 0 : 2 * gain * square(own_radius));
    opening.set(lane, gain * (8 * float_rounding - cosine));
    kept_bits.set(lane, light.two_sided ? 0x7FFFFFFFU : ~0U);
    power.set(lane, light.power);
    receivers.set(lane, light.receivers);
}

SMEAR_INLINE Float8 LightTree::Cluster::per_distance(const Vec3x8& gap) const {
    // Clamps the distance for points inside a cluster, whose emitters are about this fraction of its radius away.
    constexpr float typical_depth = 0.5F;
    return 1.0F / sqrt(max(dot(gap, gap), square(radius * typical_depth)));
}

SMEAR_INLINE Float8 LightTree::Cluster::emitted(const Vec3x8& gap, Float8 inverse) const {
    const Float8 share = mul_add(float_from_bits(bits_of(dot(gap, axis)) & kept_bits) + mul_add(near_pad, inverse, pad),
                                 inverse, opening);
    return min(max(share, 0.0F), 1.0F);
}

// Rotating a direction changes its cosine to any axis by at most the angle's chord, approximated here by the sine. So a
// cluster has zero importance only if all of it is below the point's horizon or faces away from the point.
SMEAR_INLINE Float8 LightTree::Cluster::importance(const Vec3x8& point, const Vec3x8& normal) const {
    const Vec3x8 gap = center - point;
    const Float8 inverse = per_distance(gap);
    const Float8 received =
        mul_add(dot(gap, normal) + radius, inverse, select(dot(normal, normal) < 0.5F, Float8(1.0F), 0.0F));
    return power * inverse * inverse * min(max(received, 0.0F), 1.0F) * emitted(gap, inverse);
}

// Evaluates the orientation term at the segment's closest points to the cluster's centre and to its axis. That is not a
// conservative bound, so the term has a floor.
SMEAR_INLINE Float8 LightTree::Cluster::importance(const Vec3f& origin, const Vec3f& direction, float length) const {
    constexpr float least_share = 0.02F;
    const Vec3x8 gap = center - broadcast(origin), way = broadcast(direction), across = cross(way, axis);
    const auto gap_at = [&](Float8 distance) { return mul_add(way, -min(max(distance, 0.0F), length), gap); };
    const Vec3x8 near = gap_at(dot(gap, way)), beside = gap_at(dot(cross(gap, axis), across) / dot(across, across));
    const Float8 inverse = per_distance(near);
    const Float8 share = max(max(emitted(near, inverse), emitted(beside, per_distance(beside))), least_share);
    return power * inverse * inverse * share / mul_add(inverse, length / pi_f, 1.0F);
}

LightChoice LightTree::choose(const Vec3x8& point, const Vec3x8& normal, Float8 u, Mask8 active, Uint8 receiver) const {
    const auto weigh = [&](const Cluster& cluster, int lane) __attribute__((always_inline)) {
        return cluster.importance(broadcast(lane_of(point, lane)), broadcast(lane_of(normal, lane)));
    };
    if (is_linked_) {
        return descend(u, active, [&](const Cluster& cluster, int lane) {
            return cluster.for_receiver(weigh(cluster, lane), receiver[lane]);
        });
    }
    return descend(
        u, active,
        weigh, [&](const Cluster& child) __attribute__((always_inline)) { return child.importance(point, normal); });
}

LightChoice LightTree::choose(const Segment8& segment, Float8 u, Mask8 active) const {
    return descend(u, active, [&](const Cluster& cluster, int lane) {
        return cluster.for_receiver(
            cluster.importance(lane_of(segment.origin, lane), lane_of(segment.direction, lane), segment.length[lane]),
            0);
    });
}

template <class Weigh, class WeighAcross>
LightChoice LightTree::descend(Float8 u, Mask8 active, Weigh weigh, WeighAcross weigh_across) const {
    if (clusters_.empty()) return only_ == no_index ? LightChoice{0U, 0.0F} : LightChoice{only_, 1.0F};
    // Each lane computes the importances of its own cluster's children, and then all lanes pick a child in SIMD.
    std::array<Float8, lane_count> weights;
    Float8 probability = 1.0F;
    const auto pick = [&](std::size_t count, Mask8 lanes) __attribute__((always_inline)) {
        std::array<Float8, lane_count> sums;
        sums[0] = weights[0];
#pragma GCC unroll 8
        for (std::size_t k = 1; k < count; ++k) sums[k] = sums[k - 1] + weights[k];
        const Float8 target = u * sums[count - 1];
        Float8 sum = sums[0], weight = weights[0];
        Uint8 child = 0U;
#pragma GCC unroll 8
        for (std::size_t k = 1; k < count; ++k) {
            const Mask8 passed = sums[k - 1] <= target;
            sum = select(passed, sums[k], sum);
            weight = select(passed, weights[k], weight);
            child = child - bits_of(passed);
        }
        u = min(1.0F - (sum - target) / weight, below_one);
        probability = select(lanes, probability * (weight / sums[count - 1]), probability);
        return child;
    };
    Uint8 at = 0U;
    if constexpr (!std::is_null_pointer_v<WeighAcross>) {
        for (std::size_t k = 0; k < root_children_.size(); ++k) weights[k] = weigh_across(root_children_[k]);
        at = permute(Uint8::load(&clusters_[0].children), pick(root_children_.size(), active)) & bits_of(active);
    }
    for (Mask8 descending = active & ~has_bits(at, leaf_bit); any(descending);
         descending = descending & ~has_bits(at, leaf_bit)) {
        std::array<Float8, lane_count> rows;
        rows.fill(1.0F);
        for_each_lane(
            descending, [&](int lane)
                            __attribute__((always_inline)) { rows[lane] = weigh(clusters_[at[lane]], lane); });
        weights = transpose(rows);
        const Uint8 child = pick(lane_count, descending), clusters = at & bits_of(descending);
        at = select(descending,
                    lane_by_lane<Uint8>([&](int lane) { return clusters_[clusters[lane]].children[child[lane]]; }), at);
    }
    return {at & ~leaf_bit, max(probability, 0.0F)};
}

float LightTree::probability(std::uint32_t emitter, const Vec3f& point, const Vec3f& normal,
                             std::uint32_t receiver) const {
    if (clusters_.empty()) return emitter == only_ ? 1 : 0;
    float probability = emitter_seats_[emitter] == no_index ? 0 : 1;
    for (ChildSlot seat = emitter_seats_[emitter]; seat != no_index; seat = cluster_seats_[seat / lane_count]) {
        const Cluster& cluster = clusters_[seat / lane_count];
        const Float8 weights = cluster.for_receiver(cluster.importance(broadcast(point), broadcast(normal)), receiver);
        probability *= weights[static_cast<int>(seat % lane_count)] / prefix_sum(weights)[lane_count - 1];
    }
    return probability > 0 ? probability : 0;
}

}  // namespace smear
