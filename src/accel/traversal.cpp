#include "accel/traversal.hpp"

#include <cstddef>

#include "accel/bundle.hpp"
#include "accel/walker.hpp"

namespace smear {
namespace {

/// Enough rays for long lists, and few enough that their state stays in cache.
constexpr std::size_t walker_count = 56;

struct Step {
    Walker* walker;
    /// The node or block, and the ray in its space.
    const std::byte* data;
    const PreparedRay* space;
    Ref ref;

    [[nodiscard]] const Node& node() const { return *reinterpret_cast<const Node*>(data); }
    [[nodiscard]] const TriangleBlock& block() const { return *reinterpret_cast<const TriangleBlock*>(data); }
};

/// Steps that are all of one kind, with room to pad the last eight.
using StepList = std::array<Step, walker_count + lane_count>;

}  // namespace

struct Traversal::Scratch {
    /// The rays that need a walk, their places in the batch, and a bit for each `Level` whose tree they meet.
    RayBatch waiting;
    UintColumn places;
    UintColumn levels;
    /// The last takes the writes of lanes that have no ray.
    std::array<Walker, walker_count + 1> walkers;
    std::array<StepList, ref_kind_count> lists;
};

namespace {

template <Query query>
class Walk {
public:
    Walk(Traversal::Scratch& scratch, const World& world, const RayBatch& rays, float farthest, HitBatch& hits)
        : scratch_(scratch), world_(world), rays_(rays), farthest_(farthest), hits_(hits) {
        for (std::size_t i = 0; i < walker_count; ++i) idle_[i] = &scratch.walkers[walker_count - 1 - i];
    }

    void run() {
        world_.still().large.meet<query>(rays_, farthest_, hits_);
        list_waiting_rays();
        const std::size_t count = scratch_.waiting.size;
        for (std::size_t next_ray = 0; next_ray < count || idle_count_ < walker_count;) {
            visit_nodes();
            prefetch_triangles();
            retire();
            for (; next_ray < count && idle_count_ >= lane_count; next_ray += lane_count) start(next_ray);
            visit_instances<RefKind::instance>();
            visit_instances<RefKind::sphere>();
            visit_triangles();
        }
    }

private:
    /// Empties a list, and returns what it held. It can be refilled in place, since no step begets two.
    std::span<Step> take(RefKind kind) {
        const auto k = static_cast<std::size_t>(kind);
        const std::size_t size = sizes_ >> 8 * k & 0xFF;
        sizes_ -= std::uint64_t{size} << 8 * k;
        return {scratch_.lists[k].data(), size};
    }

    /// Pops each walker's next step onto the list for its kind. This is a loop of its own, since a load from a stack
    /// that has just been written would hold up the steps behind it.
    void advance(std::span<const Step> steps) {
        std::uint64_t sizes = sizes_;
        StepList* lists = scratch_.lists.data();
        for (const Step& step : steps) {
            Walker& walker = *step.walker;
            const Ref ref = walker.refs[--walker.top];
            const auto kind = static_cast<std::size_t>(kind_of(ref));
            lists[kind][sizes >> 8 * kind & 0xFF] = {&walker, walker.address_of(ref), &walker.space_of(ref), ref};
            sizes += std::uint64_t{1} << 8 * kind;
        }
        sizes_ = sizes;
    }

    void list_waiting_rays() {
        const std::array<Box3f, 3> bounds{world_.still().baked.bounds(), world_.still().still.bounds(),
                                          world_.moving_bounds()};
        RayBatch& waiting = scratch_.waiting;
        waiting.size = 0;
        bool bundled = false;
        for (std::size_t first = 0; first < rays_.size; first += lane_count) {
            if constexpr (query != Query::next) {
                if (first % bundle_size == 0)
                    bundled = rays_.side_by_side && trace_bundle<query>(world_, rays_, first, hits_);
            }
            if (bundled) continue;
            const Vec3x8 origin = rays_.origin.load(first), direction = rays_.direction.load(first);
            const Slabs8 slabs(origin, direction);
            Uint8 levels = 0U;
            for (unsigned level = 0; level < bounds.size(); ++level) {
                if (!bounds[level].empty())
                    levels = levels | (bits_of(slabs.meets(bounds[level], hits_.distance.load(first))) & 1U << level);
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

    void start(std::size_t first) {
        const RayBatch& rays = scratch_.waiting;
        const std::size_t count = min<std::size_t>(lane_count, rays.size - first);
        std::array<Step, lane_count> steps;
        for (std::size_t i = 0; i < lane_count; ++i)
            steps[i].walker = i < count ? idle_[--idle_count_] : &scratch_.walkers.back();

        const Vec3x8 origin = rays.origin.load(first), direction = rays.direction.load(first);
        const Uint8 from_instance = rays.from_instance.load(first), from_primitive = rays.from_primitive.load(first);
        prepare_rays(origin, direction, baked_instance,
                     select(equal(from_instance, baked_instance), from_primitive, no_index),
                     [&](int i) { return &steps[i].walker->spaces[0]; });
        const auto geometry = transpose({origin.x, origin.y, origin.z, direction.x, direction.y, direction.z,
                                         float_from_bits(from_instance), float_from_bits(from_primitive)});

        const StillWorld& still = world_.still();
        for (std::size_t i = 0; i < count; ++i) {
            Walker& walker = *steps[i].walker;
            const std::uint32_t place = scratch_.places[first + i], levels = scratch_.levels[first + i];
            geometry[i].store(&walker.origin);
            walker.time = rays.time[first + i];
            walker.ray = place;
            walker.farthest = hits_.distance[place];
            walker.hit_instance = hits_.instance[place];
            if constexpr (query != Query::any) {
                walker.hit_primitive = hits_.primitive[place];
                walker.hit_corners = hits_.corners[place];
            }
            if constexpr (query == Query::next) walker.least = rays_.least[place];

            const Tree& slice = world_.slices()[world_.slice_at(walker.time)];
            walker.memory = {still.baked.memory(), still.still.memory(), slice.memory(), slice.memory()};
            walker.top = Walker::stack_floor;
            walker.push(slice.root(), (levels & 4) != 0 && slice.root() != no_ref);
            walker.push(still.still.root(), (levels & 2) != 0);
            walker.push(still.baked.root(), (levels & 1) != 0);
        }
        advance(std::span(steps).first(count));
    }

    /// Blocks are many, and each is seldom met, so they are the part of a large tree that is not in cache.
    void prefetch_triangles() {
        constexpr auto kind = static_cast<std::size_t>(RefKind::triangles);
        for (const Step& step : std::span(scratch_.lists[kind]).first(sizes_ >> 8 * kind & 0xFF)) {
            for (std::size_t offset = 0; offset < sizeof(TriangleBlock); offset += ref_unit_bytes)
                __builtin_prefetch(step.data + offset);
        }
    }

    void visit_nodes() {
        const std::span<const Step> steps = take(RefKind::node);
        for (const Step& step : steps) step.walker->template visit_node<query>(step.node(), *step.space);
        advance(steps);
    }

    // Most rays cross none of a block's triangles, so only those that do go on to the distances.
    void visit_triangles() {
        const std::span<const Step> steps = take(RefKind::triangles);
        std::array<Mask8, walker_count> crossed;
        std::array<unsigned, walker_count> lanes;
        for (std::size_t i = 0; i < steps.size(); ++i)
            lanes[i] = lanes_of(crossed[i] = steps[i].space->crosses(steps[i].block()));
        std::array<std::uint32_t, walker_count + 1> chosen;
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < steps.size(); ++i) {
            chosen[count] = i;
            count += lanes[i] != 0 ? 1 : 0;
        }
        for (const std::uint32_t i : std::span(chosen).first(count))
            steps[i].walker->template meet_triangles<query>(steps[i].block(), *steps[i].space, crossed[i]);
        for (std::size_t k = 0; query != Query::any && k < count; ++k) steps[chosen[k]].walker->cull();
        advance(steps);
    }

    /// Poses instances at each ray's own time, and takes the rays into their spaces eight at a time.
    template <RefKind kind>
    void visit_instances() {
        const std::span<Step> steps = take(kind);
        if (steps.empty()) return;
        std::fill_n(steps.data() + steps.size(), lane_count,
                    Step{.walker = &scratch_.walkers.back(), .ref = steps.back().ref});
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
                meet_spheres(real, SpherePlaces(origin, direction, instance, skipped));
            } else {
                prepare_rays(origin, direction, instance, skipped,
                             [eight](int i) { return &eight[i].walker->spaces[1]; });
                enter_meshes(real, lanes_of(is_traceable(origin, direction)));
            }
        }
        advance(steps);
    }

    SMEAR_INLINE void enter_meshes(std::span<const Step> steps, unsigned traceable) {
        for (const Step& step : steps) {
            Walker* walker = step.walker;
            const Tree& tree = world_.instance(payload_of(step.ref)).mesh->tree;
            walker->memory[static_cast<std::size_t>(Level::mesh)] = tree.memory();
            walker->push(tree.root(), (traceable & 1) != 0);
            traceable >>= 1;
        }
    }

    SMEAR_INLINE void meet_spheres(std::span<const Step> steps, const SpherePlaces& sphere) {
        const auto offer = [steps](const Place8& places) {
            for (int i = 0; i < std::ssize(steps); ++i) {
                Walker& walker = *steps[i].walker;
                const bool found = (lanes_of(walker.is_ahead<query>(places)) >> i & 1) != 0;
                walker.record<query>(found, places.distance[i], places.instance[i], places.primitive[i], nullptr);
            }
        };
        if constexpr (query == Query::next) offer(sphere.exit);
        offer(query == Query::next ? sphere.entry : sphere.nearest());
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
    /// Of the lists, a byte each. In one register, no store of a size holds up the next step.
    std::uint64_t sizes_ = 0;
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
