#include "accel/bundle.hpp"

#include "accel/skin_bundle.hpp"

namespace smear {
namespace {

/// No ray's direction differs from the first's by more than this share of it, on any axis.
constexpr float widest_bundle = 0.3F;

template <Query query>
class BundleWalk {
public:
    BundleWalk(const World& world, const RayBatch& rays, std::size_t first, HitBatch& hits)
        : world_(world), rays_(rays), first_(first), hits_(hits) {}

    void run(RayBits rays) {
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
        if (kind_of(ref) == RefKind::deforming) return visit_deforming(payload_of(ref), space, rays);
        if (ref != no_ref) visit_instance(payload_of(ref), space, rays);
    }

    void visit_node(const Node& node, const BundleSpace& space, RayBits rays) {
        const auto planes = [&](int row) { return Float8::load(&node.planes[row]); };
        space.for_each_near(
            node, planes, [&](std::uint32_t child) __attribute__((always_inline)) {
                const auto plane = [&](int axis, int side) { return node.planes[space.near_row(axis) ^ side][child]; };
                const Vec3x16 near_planes{plane(0, 0), plane(1, 0), plane(2, 0)},
                    far_planes{plane(0, 1), plane(1, 1), plane(2, 1)};
                const RayBits meeting = filter_groups<Float16>(
                    rays, [&](std::size_t g) __attribute__((always_inline)) {
                        return space.slabs<Float16>(g).meets(near_planes, far_planes,
                                                             Float16::load(&hits_.distance[at(g)]));
                    });
                if (meeting != 0) visit(node.children[child], space, meeting);
            });
    }

    void visit_block(const TriangleBlock& block, const BundleSpace& space, RayBits rays) {
        const auto line = [&](int k) { return Float16::load(&block.vertices[space.axes[k]]); };
        const Vec3x16 points{line(0), line(1), line(2)};
        std::array<unsigned, group_count> candidates{};
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest), g = ray / lane_count;
            candidates[g] |= space.candidates(ray, block, points, space.groups[g].skipped[ray % lane_count]);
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
                offer_group<query>(
                    Hit8::on(group.sheared, {spread(a), spread(b), spread(c)}, space.instance, primitive),
                    lanes_in(rays, g) & ~equal(group.skipped, primitive), world_.still().cutouts, at(g), hits_);
            }
        }
    }

    [[gnu::noinline]] void visit_deforming(std::uint32_t number, const BundleSpace& space, RayBits rays) {
        SkinBundle<query>(world_.deforming()[number], world_.still().cutouts, space, rays_, first_, hits_).run(rays);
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
            offer_group<query>({SpherePlaces(entered).nearest()}, lanes_in(rays, g), nullptr, at(g), hits_);
            return Mask8{};
        });
        if (instance.mesh != nullptr) walk_tree(instance.mesh->tree, space, rays);
    }

    const World& world_;
    const RayBatch& rays_;
    std::size_t first_;
    HitBatch& hits_;
};

}  // namespace

template <Query query>
bool trace_bundle(const World& world, const RayBatch& rays, std::size_t first, HitBatch& hits) {
    const RayBits all = ~RayBits{0} >> (bundle_size - min(bundle_size, rays.size - first));
    const Vec3f leader = rays.direction[first];
    const RayBits astray = filter_groups(all, [&](std::size_t g) {
        return max_of(abs_each(rays.direction.load(first + g * lane_count) - spread(leader))) >
               widest_bundle * max_of(abs_each(leader));
    });
    if (astray != 0) return false;
    BundleWalk<query>(world, rays, first, hits).run(all);
    return true;
}

template bool trace_bundle<Query::closest>(const World&, const RayBatch&, std::size_t, HitBatch&);
template bool trace_bundle<Query::any>(const World&, const RayBatch&, std::size_t, HitBatch&);

}  // namespace smear
