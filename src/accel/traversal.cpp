#include "accel/traversal.hpp"

#include "accel/leaves.hpp"

namespace smear {

/// Rays that are about to enter a BLAS, in that BLAS's object space.
struct Entering {
    std::size_t size = 0;
    Column<Uint8, rays_in_flight> states, instance, skipped;
    Vec3Column<rays_in_flight> origin, direction;
};

struct Traversal::Scratch {
    StepLists lists;
    Entering entering;
    LeafScratch leaves;
    /// The rays that need stream traversal, their indices in the batch, and a bit for each `Level` whose root box they
    /// hit.
    RayBatch waiting;
    UintColumn places;
    UintColumn levels;
};

namespace {

template <Query query>
class StreamTraversal {
public:
    StreamTraversal(Traversal::Scratch& scratch, const Tlas& tlas, const RayBatch& rays, float farthest, HitBatch& hits)
        : scratch_(scratch), tlas_(tlas), rays_(rays), farthest_(farthest), hits_(hits) {}

    void run() {
        // Large triangles are not alpha-tested here. With cutouts, the caller tests them, and needs the closest hit to
        // do so.
        if (cutouts_ != nullptr)
            tlas_.still().baked->large.intersect<query == Query::any ? Query::closest : query>(rays_, farthest_, hits_);
        if (cutouts_ == nullptr) tlas_.still().baked->large.intersect<query>(rays_, farthest_, hits_);
        list_waiting_rays();
        const std::size_t count = scratch_.waiting.size;
        if (count == 0) return;
        lists().reset(tlas_.kinds());
        const StepList& idle = lists()[RefKind::done];
        collected_ = idle.size;
        for (std::size_t next_ray = 0; next_ray < count || !lists().are_all_idle();) {
            for (; next_ray < count && idle.size >= lane_count; next_ray += lane_count) start(next_ray);
            switch (const RefKind kind = lists().longest()) {
                case RefKind::node: visit_nodes<RefKind::node>(); break;
                case RefKind::motion_node: visit_nodes<RefKind::motion_node>(); break;
                case RefKind::instance: enter_instances(); break;
                case RefKind::deforming: enter_deforming(); break;
                default: Leaves::intersect<query>(kind, stream_, lists()[kind]);
            }
        }
        collect_hits();
    }

private:
    SMEAR_INLINE StepLists& lists() const { return scratch_.lists; }

    void list_waiting_rays() {
        const std::array<Box3f, 3> bounds{tlas_.still().baked->tree.bounds(), tlas_.still().still.bounds(),
                                          tlas_.moving_bounds()};
        RayBatch& waiting = scratch_.waiting;
        waiting.size = 0;
        bool is_packet = false;
        for (std::size_t first = 0; first < rays_.size; first += lane_count) {
            if constexpr (query != Query::next) {
                if (first % packet_size == 0 && rays_.is_coherent)
                    is_packet = trace_packet<query>({tlas_, rays_, first, hits_, scratch_.leaves});
            }
            if (is_packet) continue;
            const Vec3x8 origin = rays_.origin.load(first), direction = rays_.direction.load(first);
            const Slabs8 slabs(origin, direction);
            Uint8 levels = 0U;
            for (unsigned level = 0; level < bounds.size(); ++level) {
                if (!bounds[level].empty())
                    levels =
                        levels | (bits_of(slabs.intersects(bounds[level], hits_.distance.load(first))) & 1U << level);
            }
            Mask8 waits = first_lanes(rays_.size - first) & is_traceable(origin, direction) & ~equal(levels, 0U);
            if constexpr (query == Query::any) waits = waits & equal(hits_.instance.load(first), no_index);
            const Packing pack(waits, waiting.size);
            pack_rays(pack, rays_, first, waiting);
            pack(waiting.from_instance, rays_.from_instance.load(first));
            pack(waiting.from_primitive, rays_.from_primitive.load(first));
            pack(scratch_.places, lane_numbers() + static_cast<std::uint32_t>(first));
            pack(scratch_.levels, levels);
        }
    }

    /// Loads up to eight waiting rays into idle traversal states.
    void start(std::size_t first) {
        const RayBatch& rays = scratch_.waiting;
        const std::size_t count = min<std::size_t>(lane_count, rays.size - first);
        collect_hits();
        StepList& idle = lists()[RefKind::done];
        collected_ = idle.size - count;
        idle.states.store(idle.size, StepLists::spare_state);
        std::array<TraversalState*, lane_count> states;
        for (std::size_t i = 0; i < lane_count; ++i) states[i] = &lists().state(idle, collected_ + i);

        const Vec3x8 origin = rays.origin.load(first), direction = rays.direction.load(first);
        const Uint8 from_instance = rays.from_instance.load(first), from_primitive = rays.from_primitive.load(first);
        prepare_rays(origin, direction, baked_instance, skipped_on(baked_instance, from_instance, from_primitive),
                     [&](int i) { return &states[i]->in_world; });
        const auto geometry = transpose({origin.x, origin.y, origin.z, direction.x, direction.y, direction.z,
                                         float_from_bits(from_instance), float_from_bits(from_primitive)});

        const StaticTlas& still = tlas_.still();
        for (std::size_t i = 0; i < count; ++i) {
            TraversalState& state = *states[i];
            const std::uint32_t place = scratch_.places[first + i], levels = scratch_.levels[first + i];
            geometry[i].store(&state.origin);
            state.time = rays.time[first + i];
            state.ray = place;
            state.hit = hits_[place];
            if constexpr (query == Query::next) state.least = rays_.least[place];

            const Bvh& slice = tlas_.slices()[tlas_.slice_at(state.time)];
            state.memory = {still.baked->tree.memory(), still.still.memory(), slice.memory(), slice.memory()};
            state.top = TraversalState::stack_floor;
            state.push(slice.root(), (levels & 4) != 0 && slice.root() != no_ref);
            state.push(still.still.root(), (levels & 2) != 0);
            state.push(still.baked->tree.root(), (levels & 1) != 0);
        }
        lists().advance(idle, collected_);
    }

    template <RefKind kind>
    void visit_nodes() {
        StepLists& all = lists();
        StepList& steps = all[kind];
        for (std::size_t i = 0, count = steps.size; i < count; ++i)
            all.state(steps, i).template visit_node<query, kind>(steps.refs[i]);
        all.advance(steps);
    }

    [[gnu::noinline]] void enter_deforming() {
        StepList& steps = lists()[RefKind::deforming];
        for (std::size_t i = 0; i < steps.size; ++i)
            lists().state(steps, i).enter(tlas_.deforming()[payload_of(steps.refs[i])]);
        lists().advance(steps);
    }

    void enter_instances() {
        StepList& steps = lists()[RefKind::instance];
        Entering& entering = scratch_.entering;
        const std::size_t left = stream_.enter_instances(
            steps, [&](std::size_t first, std::span<TraversalState* const> states, const EnteredRays& rays)
                       __attribute__((always_inline)) {
                           const Packing pack(first_lanes(states.size()) & hits_blas_bounds(rays), entering.size);
                           pack(entering.states, steps.states.load(first));
                           pack(entering.origin, rays.origin);
                           pack(entering.direction, rays.direction);
                           pack(entering.instance, rays.instance);
                           pack(entering.skipped, rays.skipped);
                       });
        enter_meshes(entering);
        lists().advance(steps, left);
    }

    /// Tests the BLAS's object-space root box. It is tighter than the instance's world AABB, and culls many rays.
    SMEAR_INLINE Mask8 hits_blas_bounds(const EnteredRays& rays) const {
        const Vec3x8 &origin = rays.origin, &direction = rays.direction;
        const auto box = gather_columns([&](int i) { return &tlas_.instance(rays.instance[i]).bounds; });
        return is_traceable(origin, direction) &
               Slabs8(origin, direction)
                   .intersects_each({box[0], box[1], box[2]}, {box[3], box[4], box[5]}, infinity_f);
    }

    SMEAR_INLINE void enter_meshes(Entering& entering) {
        entering.states.store(entering.size, StepLists::spare_state);
        for (std::size_t first = 0; first < entering.size; first += lane_count) {
            prepare_rays(entering.origin.load(first), entering.direction.load(first), entering.instance.load(first),
                         entering.skipped.load(first),
                         [&](int i) { return &lists().state_at(entering.states[first + i]).in_mesh; });
        }
        for (std::size_t i = 0, count = std::exchange(entering.size, 0); i < count; ++i) {
            TraversalState& state = lists().state_at(entering.states[i]);
            const Instance& instance = tlas_.instance(entering.instance[i]);
            if (instance.curves != no_index) [[unlikely]] {
                state.enter(*tlas_.curves(entering.instance[i]));
                continue;
            }
            state.memory[static_cast<std::size_t>(Level::mesh)] = instance.memory;
            state.push(instance.root, true);
        }
    }

    void collect_hits() {
        const StepList& idle = lists()[RefKind::done];
        for (std::size_t i = std::exchange(collected_, idle.size); i < idle.size; ++i) {
            const TraversalState& state = lists().state(idle, i);
            hits_.set(state.ray, state.hit);
        }
    }

    Traversal::Scratch& scratch_;
    const Tlas& tlas_;
    const Cutouts* cutouts_ = tlas_.still().cutouts;
    const StreamContext stream_{tlas_, cutouts_, scratch_.lists, scratch_.leaves};
    const RayBatch& rays_;
    float farthest_;
    HitBatch& hits_;
    /// The idle states from this index on hold hits that are not yet written to `hits_`.
    std::size_t collected_ = 0;
};

}  // namespace

Traversal::Traversal() : scratch_(std::make_unique<Scratch>()) {}
Traversal::~Traversal() = default;

void Traversal::trace(const Tlas& tlas, Query query, const RayBatch& rays, float farthest, HitBatch& hits) {
    switch (query) {
        case Query::closest: return StreamTraversal<Query::closest>(*scratch_, tlas, rays, farthest, hits).run();
        case Query::next: return StreamTraversal<Query::next>(*scratch_, tlas, rays, farthest, hits).run();
        case Query::any: return StreamTraversal<Query::any>(*scratch_, tlas, rays, farthest, hits).run();
    }
}

}  // namespace smear
