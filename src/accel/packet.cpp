#include "accel/packet.hpp"

#include "accel/leaves.hpp"

namespace smear {
namespace {

/// The coherence limit: no component of a direction differs from the first ray's by more than this fraction of that
/// ray's largest component.
constexpr float widest_packet = 0.3F;

template <Query query>
class PacketTraversal : PacketContext {
public:
    explicit PacketTraversal(const PacketContext& packet) : PacketContext(packet) {}

    void run(RayBits active) {
        PacketSpace space;
        space.instance = baked_instance;
        active = filter_groups(active, [&](std::size_t g) {
            const Mask8 traceable = space.prepare(
                g, rays.origin.load(at(g)), rays.direction.load(at(g)),
                skipped_on(baked_instance, rays.from_instance.load(at(g)), rays.from_primitive.load(at(g))));
            return query == Query::any ? traceable & equal(hits.instance.load(at(g)), no_index) : traceable;
        });
        for (const Bvh* tree : {&tlas.still().baked->tree, &tlas.still().still, &tlas.all_slices()})
            traverse_bvh(*tree, space, active);
    }

private:
    void traverse_bvh(const Bvh& tree, PacketSpace& space, RayBits active) {
        if (tree.root() == no_ref) return;
        space.memory = tree.memory();
        active = filter_groups(active, [&](std::size_t g) {
            return space.slabs<Float8>(g).intersects(tree.bounds(), hits.distance.load(at(g)));
        });
        while (active != 0) {
            const RayBits picked = space.pick_heading(active);
            visit(tree.root(), space, picked);
            active &= ~picked;
        }
    }

    void visit(Ref ref, const PacketSpace& space, RayBits active) {
        const RefKind kind = kind_of(ref);
        if (kind == RefKind::node) return visit_node(target_in<Node>(space.memory, ref), space, active);
        if (kind == RefKind::motion_node) return visit_node(target_in<MotionNode>(motion_nodes, ref), space, active);
        if (kind == RefKind::instance) return enter_mesh(payload_of(ref), space, active);
        if (kind == RefKind::deforming) return enter_deforming(payload_of(ref), space, active);
        Leaves::intersect<query>(kind, static_cast<const PacketContext&>(*this), ref, space, active);
    }

    // `outermost` gives one row of a node's planes at their widest over the time slice. `plane` gives one child's plane
    // at the times of the sixteen rays from `group` on.
    SMEAR_INLINE static Float8 outermost(const Node& node, int row) { return Float8::load(&node.planes[row]); }
    SMEAR_INLINE Float8 outermost(const MotionNode& node, int row) const {
        const Float8 start = outermost(node.at_start, row),
                     end = mul_add(Float8::load(&node.shifts[row]), times->share_at(times->last), start);
        return row % 2 == 0 ? min(start, end) : max(start, end);
    }
    SMEAR_INLINE static Float16 plane(const Node& node, int row, std::uint32_t child, std::size_t /*group*/) {
        return node.planes[row][child];
    }
    SMEAR_INLINE Float16 plane(const MotionNode& node, int row, std::uint32_t child, std::size_t group) const {
        return mul_add(Float16(node.shifts[row][child]), times->share_at(Float16::load(&rays.time.values[at(group)])),
                       plane(node.at_start, row, child, group));
    }

    template <class AnyNode>
    void visit_node(const AnyNode& node, const PacketSpace& space, RayBits active) {
        const auto planes = [&](int row) __attribute__((always_inline)) { return outermost(node, row); };
        space.for_each_near(
            at_start(node), planes, [&](std::uint32_t child) __attribute__((always_inline)) {
                const RayBits meeting = filter_groups<Float16>(
                    active, [&](std::size_t g) __attribute__((always_inline)) {
                        const auto side = [&](int far) __attribute__((always_inline)) {
                            return Vec3x16{plane(node, space.near_row(0) ^ far, child, g),
                                           plane(node, space.near_row(1) ^ far, child, g),
                                           plane(node, space.near_row(2) ^ far, child, g)};
                        };
                        return space.slabs<Float16>(g).intersects(side(0), side(1),
                                                                  Float16::load(&hits.distance[at(g)]));
                    });
                if (meeting != 0) visit(at_start(node).children[child], space, meeting);
            });
    }

    /// A deforming mesh is in world space already, and has a `MotionBvh` for each time slice of the shutter.
    [[gnu::noinline]] void enter_deforming(std::uint32_t number, const PacketSpace& space, RayBits active) {
        shape = &tlas.deforming()[number];
        while (active != 0) {
            const DeformingShape::Slice& slice = shape->slice_at(leading_time(active));
            motion_nodes = slice.tree.memory();
            times = &slice.times;
            visit(slice.tree.root(), space,
                  take_rays(active, [&](Float8 time) { return (time >= times->first) & (time <= times->last); }));
        }
    }

    [[gnu::noinline]] void enter_curves(const CurveBvh& curves, PacketSpace& space, RayBits active) {
        while (active != 0) {
            curve_slice = &curves.slice_at(leading_time(active));
            space.memory = motion_nodes = curve_slice->nodes;
            times = &curve_slice->times;
            const Mask8 is_present = mask_of(curve_slice->root != no_ref ? all_lanes : 0);
            // A time between two slices belongs to the earlier.
            RayBits within = take_rays(
                active, [&](Float8 time) { return is_present & (time > times->first) & (time <= times->last); });
            while (within != 0 && curve_slice->root != no_ref) {
                const RayBits picked = space.pick_heading(within);
                visit(curve_slice->root, space, picked);
                within &= ~picked;
            }
        }
    }

    [[nodiscard]] float leading_time(RayBits active) const { return rays.time[first + std::countr_zero(active)]; }

    /// Removes the first of `active` and those whose times are `wanted`, and returns them.
    template <class Wanted>
    RayBits take_rays(RayBits& active, const Wanted& wanted) const {
        const RayBits taken = RayBits{1} << std::countr_zero(active) |
                              filter_groups(active, [&](std::size_t g) { return wanted(rays.time.load(at(g))); });
        active &= ~taken;
        return taken;
    }

    void enter_mesh(std::uint32_t id, const PacketSpace& outer, RayBits active) {
        PacketSpace space;
        space.instance = id;
        active = filter_groups(cull_by_time_slice(id, outer, active), [&](std::size_t g) {
            const EnteredRays entered = enter_instance(id, g);
            return space.prepare(g, entered.origin, entered.direction, entered.skipped);
        });
        if (const CurveBvh* curves = tlas.curves(id)) return enter_curves(*curves, space, active);
        traverse_bvh(tlas.instance(id).mesh->tree, space, active);
    }
};

}  // namespace

template <Query query>
bool trace_packet(const PacketContext& packet) {
    const RayBatch& rays = packet.rays;
    const std::size_t first = packet.first;
    const RayBits all = ~RayBits{0} >> (packet_size - min(packet_size, rays.size - first));
    const Vec3f leader = rays.direction[first];
    const RayBits astray = filter_groups(all, [&](std::size_t g) {
        return max_of(abs_each(rays.direction.load(first + g * lane_count) - broadcast(leader))) >
               widest_packet * max_of(abs_each(leader));
    });
    if (astray != 0) return false;
    PacketTraversal<query>(packet).run(all);
    return true;
}

template bool trace_packet<Query::closest>(const PacketContext&);
template bool trace_packet<Query::any>(const PacketContext&);

}  // namespace smear
