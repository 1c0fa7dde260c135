#include "accel/traversal.hpp"

#include <cstddef>

#include "accel/walker.hpp"

namespace smear {
namespace {

/// Enough rays for long lists, and few enough that their state stays in cache.
constexpr std::size_t walker_count = 128;

struct Step {
    Walker* walker;
    Ref ref;
};

/// Steps that are all of one kind, with room to pad the last eight.
using StepList = std::array<Step, walker_count + lane_count>;

}  // namespace

struct Traversal::Scratch {
    /// The last takes the writes of lanes that have no ray.
    std::array<Walker, walker_count + 1> walkers;
    /// Two of each kind: one is filled while the other is worked through.
    std::array<std::array<StepList, 2>, ref_kind_count> lists;
};

namespace {

template <Query query>
class Walk {
public:
    Walk(Traversal::Scratch& scratch, const World& world, const RayBatch& rays, float farthest, HitBatch& hits)
        : scratch_(scratch), world_(world), rays_(rays), farthest_(farthest), hits_(hits) {
        for (std::uint32_t kind = 0; kind < ref_kind_count; ++kind)
            ends_[kind] = starts_[kind] = scratch.lists[kind][0].data();
        for (std::size_t i = 0; i < walker_count; ++i) idle_[i] = &scratch.walkers[walker_count - 1 - i];
    }

    void run() {
        for (std::size_t next_ray = 0; next_ray < rays_.size || idle_count_ < walker_count;) {
            for (; next_ray < rays_.size && idle_count_ >= lane_count; next_ray += lane_count) start(next_ray);
            visit_instances<RefKind::instance>();
            visit_nodes();
            visit_triangles();
            visit_instances<RefKind::sphere>();
            retire();
        }
    }

private:
    /// Empties a list, and returns what it held.
    std::span<Step> take(RefKind kind) {
        const auto k = static_cast<std::size_t>(kind);
        const std::span<Step> steps(starts_[k], ends_[k]);
        auto& [first, second] = scratch_.lists[k];
        ends_[k] = starts_[k] = starts_[k] == first.data() ? second.data() : first.data();
        return steps;
    }

    /// Pops each walker's next step onto the list for its kind. This is a loop of its own, since a load from a stack
    /// that has just been written would hold up the steps behind it.
    void advance(std::span<const Step> steps) {
        for (const Step& step : steps) {
            Walker& walker = *step.walker;
            const Ref ref = walker.refs[--walker.top];
            *ends_[static_cast<std::size_t>(kind_of(ref))]++ = {&walker, ref};
            const std::byte* next = walker.address_of(ref);
            __builtin_prefetch(next);
            __builtin_prefetch(next + 2 * ref_unit_bytes);
        }
    }

    void start(std::size_t first) {
        const std::size_t count = min<std::size_t>(lane_count, rays_.size - first);
        std::array<Step, lane_count> steps{};
        for (std::size_t i = 0; i < lane_count; ++i)
            steps[i].walker = i < count ? idle_[--idle_count_] : &scratch_.walkers.back();

        const Vec3x8 origin = rays_.origin.load(first), direction = rays_.direction.load(first);
        const Uint8 from_instance = rays_.from_instance.load(first), from_primitive = rays_.from_primitive.load(first);
        const Slabs8 slabs(origin, direction);
        prepare_rays(origin, direction, slabs, baked_instance,
                     select(equal(from_instance, baked_instance), from_primitive, no_index),
                     [&](int i) { return &steps[i].walker->spaces[0]; });
        const auto geometry = transpose({origin.x, origin.y, origin.z, direction.x, direction.y, direction.z,
                                         float_from_bits(from_instance), float_from_bits(from_primitive)});
        const Float8 none = float_from_bits(no_index);
        const auto progress =
            transpose({rays_.time.load(first), query == Query::next ? rays_.least.load(first) : least_distance,
                       float_from_bits(lane_numbers() + static_cast<std::uint32_t>(first)),
                       float_from_bits(Walker::stack_floor), farthest_, none, none, none});

        const StillWorld& still = world_.still();
        const std::span<const Tree> slices = world_.slices();
        const Mask8 valid = is_traceable(origin, direction);
        const auto lanes_meeting = [&](const Box3f& box) {
            return box.empty() ? 0 : lanes_of(valid & slabs.meets(box, farthest_));
        };
        const unsigned meet_moving = lanes_meeting(world_.moving_bounds()),
                       meet_still = lanes_meeting(still.still.bounds()),
                       meet_baked = lanes_meeting(still.baked.bounds());
        for (std::size_t i = 0; i < count; ++i) {
            Walker& walker = *steps[i].walker;
            geometry[i].store(&walker.origin);
            progress[i].store(&walker.time);
            const auto slice_number =
                static_cast<std::uint32_t>(rays_.time[first + i] * static_cast<float>(slices.size()));
            const Tree& slice = slices[min<std::size_t>(slice_number, slices.size() - 1)];
            walker.memory = {still.baked.memory(), still.still.memory(), slice.memory(), slice.memory()};
            walker.push(slice.root(), (meet_moving >> i & 1) != 0 && slice.root() != no_ref);
            walker.push(still.still.root(), (meet_still >> i & 1) != 0);
            walker.push(still.baked.root(), (meet_baked >> i & 1) != 0);
        }
        advance(std::span(steps).first(count));
    }

    SMEAR_INLINE static Mask8 is_traceable(const Vec3x8& origin, const Vec3x8& direction) {
        const Vec3x8 size = abs_each(direction);
        return is_finite(origin.x + origin.y + origin.z + size.x + size.y + size.z) & (max_of(size) > 0.0F);
    }

    void visit_nodes() {
        const std::span<const Step> steps = take(RefKind::node);
        for (const auto& [walker, ref] : steps) {
            walker->template visit_node<query>(*reinterpret_cast<const Node*>(walker->address_of(ref)),
                                               walker->space_of(ref));
        }
        advance(steps);
    }

    void visit_triangles() {
        const std::span<const Step> steps = take(RefKind::triangles);
        for (const auto& [walker, ref] : steps) {
            walker->template visit_triangles<query>(*reinterpret_cast<const TriangleBlock*>(walker->address_of(ref)),
                                                    walker->space_of(ref));
        }
        advance(steps);
    }

    /// Poses instances at each ray's own time, and takes the rays into their spaces eight at a time.
    template <RefKind kind>
    void visit_instances() {
        const std::span<Step> steps = take(kind);
        if (steps.empty()) return;
        std::fill_n(steps.data() + steps.size(), lane_count, Step{&scratch_.walkers.back(), steps.back().ref});
        for (std::size_t first = 0; first < steps.size(); first += lane_count) {
            const Step* eight = &steps[first];
            std::array<Placement16, lane_count> placements;
            std::array<std::uint32_t, lane_count> ids;
            for (int i = 0; i < lane_count; ++i) {
                ids[i] = payload_of(eight[i].ref);
                placements[i] = world_.placement(ids[i], eight[i].walker->time);
            }
            const Transform8 transform = gather_transforms(placements.data());
            const auto ray = gather_columns([eight](int i) { return &eight[i].walker->origin; });
            const Vec3x8 origin = transform.object_point({ray[0], ray[1], ray[2]});
            const Vec3x8 direction = transform.object_vector({ray[3], ray[4], ray[5]});
            const Uint8 instance = Uint8::load(ids.data());
            const Uint8 skipped = select(equal(bits_of(ray[6]), instance), bits_of(ray[7]), no_index);
            const std::span<const Step> real(eight, min<std::size_t>(lane_count, steps.size() - first));
            if constexpr (kind == RefKind::sphere) {
                meet_spheres(real, origin, direction, skipped);
            } else {
                prepare_rays(origin, direction, Slabs8(origin, direction), instance, skipped,
                             [eight](int i) { return &eight[i].walker->spaces[1]; });
                enter_meshes(real, lanes_of(is_traceable(origin, direction)));
            }
        }
        advance(steps);
    }

    /// A ray is not traceable in the space of an instance that is scaled to nothing.
    SMEAR_INLINE void enter_meshes(std::span<const Step> steps, unsigned traceable) {
        for (const auto& [walker, ref] : steps) {
            const Tree& tree = world_.instance(payload_of(ref)).mesh->tree;
            walker->memory[static_cast<std::size_t>(Level::mesh)] = tree.memory();
            walker->push(tree.root(), (traceable & 1) != 0);
            traceable >>= 1;
        }
    }

    SMEAR_INLINE void meet_spheres(std::span<const Step> steps, const Vec3x8& origin, const Vec3x8& direction,
                                   Uint8 skipped) {
        auto [near, far] = intersect_unit_sphere(origin, direction);
        // From the surface itself, a ray can only meet the other side, and only if it heads inward.
        near = select(equal(skipped, no_index), near, -1.0F);
        far = select(equal(skipped, sphere_exit) | (equal(skipped, on_sphere) & (dot(origin, direction) >= 0.0F)),
                     -1.0F, far);
        const Mask8 enters = near > least_distance;
        const Float8 nearest = select(enters, near, far);
        const Uint8 nearest_primitive = select(enters, Uint8(sphere_entry), sphere_exit);
        for (int i = 0; i < std::ssize(steps); ++i) {
            Walker& walker = *steps[i].walker;
            const std::uint32_t id = payload_of(steps[i].ref);
            if constexpr (query == Query::next) {
                for (const auto& [distance, primitive] : {std::pair{far[i], sphere_exit}, {near[i], sphere_entry}}) {
                    const Mask8 met =
                        walker.comes_after(distance, id, primitive) & walker.comes_before(distance, id, primitive);
                    walker.record<query>(any(met), distance, id, primitive, nullptr);
                }
            } else {
                walker.record<query>((nearest[i] > least_distance) & (nearest[i] < walker.farthest), nearest[i], id,
                                     nearest_primitive[i], nullptr);
            }
        }
    }

    void retire() {
        for (const Step& step : take(RefKind::done)) {
            const Walker& walker = *step.walker;
            hits_.instance[walker.ray] = walker.hit_instance;
            hits_.primitive[walker.ray] = walker.hit_primitive;
            if constexpr (query != Query::any) {
                hits_.distance[walker.ray] = walker.farthest;
                hits_.corners[walker.ray] = walker.hit_corners;
            }
            idle_[idle_count_++] = step.walker;
        }
    }

    Traversal::Scratch& scratch_;
    const World& world_;
    const RayBatch& rays_;
    float farthest_;
    HitBatch& hits_;
    std::array<Step*, ref_kind_count> starts_{};
    std::array<Step*, ref_kind_count> ends_{};
    std::array<Walker*, walker_count> idle_{};
    std::size_t idle_count_ = walker_count;
};

}  // namespace

Traversal::Traversal() : scratch_(std::make_unique<Scratch>()) {
    for (Walker& walker : scratch_->walkers) std::fill_n(walker.refs.begin(), Walker::stack_floor, no_ref);
}

Traversal::~Traversal() = default;

void Traversal::trace(const World& world, Query query, const RayBatch& rays, float farthest, HitBatch& hits) {
    switch (query) {
        case Query::closest: return Walk<Query::closest>(*scratch_, world, rays, farthest, hits).run();
        case Query::next: return Walk<Query::next>(*scratch_, world, rays, farthest, hits).run();
        case Query::any: return Walk<Query::any>(*scratch_, world, rays, farthest, hits).run();
    }
}

}  // namespace smear
