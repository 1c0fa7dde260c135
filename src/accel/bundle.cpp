#include "accel/bundle.hpp"

#include "accel/hit_search.hpp"
#include "accel/ray_tests.hpp"

namespace smear {
namespace {

constexpr std::size_t group_count = bundle_size / lane_count;
/// No ray's direction differs from the first's by more than this share of it, on any axis.
constexpr float widest_bundle = 0.3F;

/// Calls `visit` with the first group of each vector that has any of `rays`, and returns the rays for which it is true.
template <class Float = Float8, class Visit>
SMEAR_INLINE RayBits filter_groups(RayBits rays, Visit visit) {
    constexpr unsigned width = sizeof(Float) / sizeof(float);
    RayBits kept = 0;
    for (RayBits rest = rays; rest != 0;) {
        const unsigned shift = static_cast<unsigned>(std::countr_zero(rest)) & ~(width - 1);
        kept |= RayBits{lanes_of(visit(shift / lane_count))} << shift;
        rest &= ~(RayBits{(1U << width) - 1} << shift);
    }
    return kept & rays;
}

/// The rays in one space.
struct BundleSpace {
    struct Group {
        Vec3x8 origin;
        ShearedRay sheared;
        Uint8 skipped;
        /// The octant, plus 8 times the axis that `sheared` starts with. Rays walk together only if this is the same.
        Uint8 heading;
    };

    std::array<Group, group_count> groups;
    /// The vectors of each group's `Slabs8`, by axis and then side by side.
    alignas(Float16) std::array<std::array<Float8, group_count>, 3> inverse, near_bias, far_bias;
    const std::byte* memory;
    std::uint32_t instance;

    // These are for the rays of one heading.
    std::uint32_t octant;
    std::array<int, 3> axes;
    /// Bounds on origins and inverse directions, mirrored so that the rays run forward on every axis.
    Box3f origins;
    Box3f inverses;

    SMEAR_INLINE Mask8 prepare(std::size_t group, const Vec3x8& origin, const Vec3x8& direction, Uint8 skipped) {
        const AxisRotation rotated(direction);
        const Uint8 first_axis = bits_of(rotated({float_from_bits(0U), float_from_bits(8U), float_from_bits(16U)}).x);
        const Uint8 signs =
            (bits_of(direction.x) >> 31) | (bits_of(direction.y) >> 31 << 1) | (bits_of(direction.z) >> 31 << 2);
        groups[group] = {origin, ShearedRay::of(rotated(origin), rotated(direction)), skipped, first_axis | signs};
        const Slabs8 slabs(origin, direction);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            inverse[axis][group] = slabs.inverse[axis];
            near_bias[axis][group] = slabs.near_bias[axis];
            far_bias[axis][group] = slabs.far_bias[axis];
        }
        return is_traceable(origin, direction);
    }

    /// Of one group, or of the two from there on.
    template <class Float>
    SMEAR_INLINE Slabs<Float> slabs(std::size_t group) const {
        const auto vector = [&](const auto& axes_of_groups) __attribute__((always_inline)) {
            return Vec3<Float>{Float::load(&axes_of_groups[0][group]), Float::load(&axes_of_groups[1][group]),
                               Float::load(&axes_of_groups[2][group])};
        };
        return {vector(inverse), vector(near_bias), vector(far_bias)};
    }

    /// Picks those of `rays` that head as the first does, and bounds them.
    RayBits pick_heading(RayBits rays) {
        const int leader = std::countr_zero(rays);
        const std::uint32_t heading = groups[leader / lane_count].heading[leader % lane_count];
        octant = heading & 7;
        for (int k = 0; k < 3; ++k) axes[k] = (static_cast<int>(heading >> 3) + k) % 3;
        const Vec3x8 mirror = spread(Vec3f{sign_of(0), sign_of(1), sign_of(2)}), none = Vec3x8::all(infinity_f);
        // The least of each, and of each negated.
        std::array<Vec3x8, 4> least{none, none, none, none};
        const RayBits picked = filter_groups(rays, [&](std::size_t g) {
            const Mask8 alike = equal(groups[g].heading, heading) & lanes_in(rays, g);
            const Vec3x8 origin = groups[g].origin * mirror, forward = slabs<Float8>(g).inverse * mirror;
            const std::array<Vec3x8, 4> values{origin, -origin, forward, -forward};
            for (std::size_t k = 0; k < least.size(); ++k)
                least[k] = min_each(least[k], select(alike, values[k], none));
            return alike;
        });
        const auto bound = [&](int k) {
            return Vec3f{least_lane(least[k].x)[0], least_lane(least[k].y)[0], least_lane(least[k].z)[0]};
        };
        origins = with_slack(with_slack({bound(0), -bound(1)}));
        inverses = {bound(2), -bound(3)};
        return picked;
    }

    [[nodiscard]] float sign_of(int axis) const { return (octant >> axis & 1) != 0 ? -1 : 1; }
    [[nodiscard]] int near_row(int axis) const { return 2 * axis + static_cast<int>(octant >> axis & 1); }

    /// The children that any ray within those bounds could meet, by interval arithmetic.
    SMEAR_INLINE Mask8 may_meet(const Node& node) const {
        Float8 near = 0.0F, far = infinity_f;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Float8 to_near =
                mul_add(Float8::load(&node.planes[near_row(axis)]), sign_of(axis), -origins.high[axis]);
            const Float8 to_far =
                mul_add(Float8::load(&node.planes[near_row(axis) ^ 1]), sign_of(axis), -origins.low[axis]);
            near = max(near, to_near * inverses.low[axis]);
            far = min(far, to_far * inverses.high[axis]);
        }
        return near <= far;
    }
};

template <Query query>
class BundleWalk {
public:
    BundleWalk(const World& world, const RayBatch& rays, std::size_t first, HitBatch& hits)
        : world_(world), rays_(rays), first_(first), hits_(hits) {}

    RayBits run(RayBits rays) {
        BundleSpace space;
        space.instance = baked_instance;
        rays = filter_groups(rays, [&](std::size_t g) {
            const Mask8 traceable = space.prepare(
                g, rays_.origin.load(at(g)), rays_.direction.load(at(g)),
                skipped_on(baked_instance, rays_.from_instance.load(at(g)), rays_.from_primitive.load(at(g))));
            return query == Query::any ? traceable & equal(hits_.instance.load(at(g)), no_index) : traceable;
        });
        for (const Tree* tree : {&world_.still().baked, &world_.still().still, &world_.all_slices()})
            walk_tree(*tree, space, rays);
        return unfinished_;
    }

private:
    [[nodiscard]] std::size_t at(std::size_t group) const { return first_ + group * lane_count; }
    void walk_tree(const Tree& tree, BundleSpace& space, RayBits rays) {
        if (tree.root() == no_ref) return;
        space.memory = tree.memory();
        rays = filter_groups(rays, [&](std::size_t g) {
            return space.slabs<Float8>(g).meets(tree.bounds(), hits_.distance.load(at(g)));
        });
        while (rays != 0) {
            const RayBits picked = space.pick_heading(rays);
            visit(tree.root(), space, picked);
            rays &= ~picked;
        }
    }

    void visit(Ref ref, const BundleSpace& space, RayBits rays) {
        const auto data = [&] { return space.memory + payload_of(ref) * ref_unit_bytes; };
        if (kind_of(ref) == RefKind::node) return visit_node(*reinterpret_cast<const Node*>(data()), space, rays);
        if (kind_of(ref) == RefKind::triangles)
            return visit_block(*reinterpret_cast<const TriangleBlock*>(data()), space, rays);
        if (kind_of(ref) == RefKind::deforming) {
            unfinished_ |= rays;
            return;
        }
        if (ref != no_ref) visit_instance(payload_of(ref), space, rays);
    }

    void visit_node(const Node& node, const BundleSpace& space, RayBits rays) {
        const Uint8 order = Uint8::load(&node.order) >> 3 * (7 - space.octant);
        for (unsigned rest = lanes_of(permute(space.may_meet(node), order)); rest != 0; rest &= rest - 1) {
            const std::uint32_t child = order[std::countr_zero(rest)] % lane_count;
            const auto plane = [&](int axis, int side) { return node.planes[space.near_row(axis) ^ side][child]; };
            const Vec3x16 near_planes{plane(0, 0), plane(1, 0), plane(2, 0)},
                far_planes{plane(0, 1), plane(1, 1), plane(2, 1)};
            const RayBits meeting = filter_groups<Float16>(
                rays, [&](std::size_t g) __attribute__((always_inline)) {
                    return space.slabs<Float16>(g).meets(near_planes, far_planes,
                                                         Float16::load(&hits_.distance[at(g)]));
                });
            if (meeting != 0) visit(node.children[child], space, meeting);
        }
    }

    void visit_block(const TriangleBlock& block, const BundleSpace& space, RayBits rays) {
        const auto line = [&](int k) { return Float16::load(&block.vertices[space.axes[k]]); };
        const Vec3x16 points{line(0), line(1), line(2)};
        std::array<unsigned, group_count> candidates{};
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest), lane = ray % lane_count;
            const BundleSpace::Group& group = space.groups[ray / lane_count];
            const Vec3f origin = lane_of(group.sheared.origin, lane), shear = lane_of(group.sheared.shear, lane);
            candidates[ray / lane_count] |=
                block.candidates({origin.as<Float16>(), shear.as<Float16>()}, points, group.skipped[lane]);
        }
        // Rays that run side by side share most of their candidates, so a whole group meets each.
        for (unsigned half = 0; half < group_count; half += 4) {
            std::uint64_t pairs = 0;
            for (unsigned g = 0; g < 4; ++g) pairs |= std::uint64_t{candidates[half + g]} << g * block.width;
            for (; pairs != 0; pairs &= pairs - 1) {
                const unsigned g = half + std::countr_zero(pairs) / block.width,
                               triangle = std::countr_zero(pairs) % block.width;
                const BundleSpace::Group& group = space.groups[g];
                const auto [a, b, c] =
                    block.triangle(triangle, [&](int k) { return block.vertices[space.axes[k]].data(); });
                const Uint8 primitive = block.primitives[triangle];
                offer(g, lanes_in(rays, g) & ~equal(group.skipped, primitive),
                      Hit8::on(group.sheared, {spread(a), spread(b), spread(c)}, space.instance, primitive),
                      world_.still().cutouts);
            }
        }
    }

    /// Those that meet a moving instance's box in their own slices.
    RayBits meeting_in_time(std::uint32_t id, const BundleSpace& outer, RayBits rays) const {
        const SliceBox* boxes = world_.slice_boxes(id);
        return filter_groups(rays, [&](std::size_t g) {
            const auto planes = gather_columns([&](int i) { return &boxes[world_.slice_at(rays_.time[at(g) + i])]; });
            const auto side = [&](int far) {
                const auto plane = [&](int axis) { return planes[axis + 3 * ((outer.near_row(axis) ^ far) & 1)]; };
                return Vec3x8{plane(0), plane(1), plane(2)};
            };
            return outer.slabs<Float8>(g).meets(side(0), side(1), hits_.distance.load(at(g)));
        });
    }

    void visit_instance(std::uint32_t id, const BundleSpace& outer, RayBits rays) {
        const Instance& instance = world_.instance(id);
        const bool moves = instance.mover != no_index;
        if (moves && world_.slices().size() > 1) rays = meeting_in_time(id, outer, rays);
        BundleSpace space;
        space.instance = id;
        rays = filter_groups(rays, [&](std::size_t g) {
            const Transform8 transform = world_.transforms(id, rays_.time.load(at(g)));
            const auto entered =
                EnteredRays::enter(id, transform, rays_.origin.load(at(g)), rays_.direction.load(at(g)),
                                   rays_.from_instance.load(at(g)), rays_.from_primitive.load(at(g)));
            if (instance.mesh != nullptr) return space.prepare(g, entered.origin, entered.direction, entered.skipped);
            offer(g, lanes_in(rays, g), {SpherePlaces(entered).nearest()}, nullptr);
            return Mask8{};
        });
        if (instance.mesh != nullptr) walk_tree(instance.mesh->tree, space, rays);
    }

    /// As `Walker::offer`, for a group.
    SMEAR_INLINE void offer(std::size_t g, Mask8 active, const Hit8& offered, const Cutouts* cutouts) {
        const std::size_t first = at(g);
        const Place8 so_far{hits_.distance.load(first), hits_.instance.load(first), hits_.primitive.load(first)};
        Mask8 found = active & is_ahead<query>(offered.place, {}, so_far);
        if (cutouts != nullptr) [[unlikely]] {
            unsigned kept = 0;
            for_each_lane(found, [&, copy = offered](int lane) {
                kept |= (is_cut_away(*cutouts, copy[lane]) ? 0U : 1U) << lane;
            });
            found = mask_of(kept);
        }
        const auto put = [&](auto& column, auto lanes) {
            column.store(first, select(found, lanes, column.load(first)));
        };
        put(hits_.distance, query == Query::any ? Float8(-1.0F) : offered.place.distance);
        put(hits_.instance, offered.place.instance);
        put(hits_.primitive, offered.place.primitive);
        if (query == Query::any && cutouts == nullptr) return;
        put(hits_.u, offered.weights.x);
        put(hits_.v, offered.weights.y);
    }

    const World& world_;
    const RayBatch& rays_;
    std::size_t first_;
    HitBatch& hits_;
    RayBits unfinished_ = 0;
};

}  // namespace

template <Query query>
std::optional<RayBits> trace_bundle(const World& world, const RayBatch& rays, std::size_t first, HitBatch& hits) {
    const RayBits all = ~RayBits{0} >> (bundle_size - min(bundle_size, rays.size - first));
    const Vec3f leader = rays.direction[first];
    const RayBits astray = filter_groups(all, [&](std::size_t g) {
        return max_of(abs_each(rays.direction.load(first + g * lane_count) - spread(leader))) >
               widest_bundle * max_of(abs_each(leader));
    });
    if (astray != 0) return std::nullopt;
    return BundleWalk<query>(world, rays, first, hits).run(all);
}

template std::optional<RayBits> trace_bundle<Query::closest>(const World&, const RayBatch&, std::size_t, HitBatch&);
template std::optional<RayBits> trace_bundle<Query::any>(const World&, const RayBatch&, std::size_t, HitBatch&);

}  // namespace smear
