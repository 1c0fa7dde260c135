#include "accel/tlas.hpp"

#include <tbb/parallel_for.h>

#include "base/cancel.hpp"

namespace smear {
namespace {

/// Slices are added until an instance moves about this fraction of its radius in each.
constexpr double wanted_travel_per_slice = 0.1;
constexpr std::size_t most_slices = 64;
/// The total number of TLAS leaves over all slices is limited by the number of paths to be traced, and by the cache.
constexpr double paths_per_member = 256, least_members = 1024, most_members = 16384;

/// The same limits for the slices of deforming meshes, each of which refits every leaf.
constexpr double paths_per_fitted_block = 8, most_fitted_blocks = 1 << 21, least_deforming_slices = 4,
                 most_deforming_slices = 256;
/// With more movers than this, so few rays reach each that an eager fit and a fine hull do not repay their cost.
constexpr std::size_t many_movers = 32768;

const BoxHull& hull_of(const Instance& instance, bool fine) {
    static const BoxHull sphere;
    return instance.mesh == nullptr ? sphere : fine ? instance.mesh->fine_hull : instance.mesh->coarse_hull;
}

}  // namespace

Blas::Blas(std::size_t count, const Bvh::TriangleAt& triangle)
    : tree(Bvh::over_triangles(count, triangle, Level::mesh)), coarse_hull(tree, 1), fine_hull(tree, 2) {}

Blas::Blas(std::span<const Bvh::Member> spheres)
    : tree(Bvh::over_members(spheres, Level::mesh)), coarse_hull(tree, 1), fine_hull(tree, 2) {}

BakedTriangles::BakedTriangles(std::size_t count, const Bvh::TriangleAt& triangle)
    : large(count, triangle), tree(Bvh::over_triangles(count, triangle, Level::baked, large.primitives())) {}

StaticTlas::StaticTlas()
    : instances{{.placement = Placement16::from_values(placement_values(Pose{}))}},
      baked(std::make_shared<const BakedTriangles>(0, nullptr)) {}

void StaticTlas::finish() {
    std::vector<Bvh::Member> members;
    for (std::size_t id = baked_instance + 1; id < instances.size(); ++id) {
        Instance& instance = instances[id];
        if (instance.mesh != nullptr) {
            instance.bounds = instance.mesh->tree.bounds();
            instance.root = instance.mesh->tree.root();
            instance.memory = instance.mesh->tree.memory();
        }
        if (instance.curves != no_index) instance.bounds = Box3f{{}, {}}.padded(farthest_traced);
        if (instance.mover == no_index && !instance.baked && instance.traced)
            members.push_back({make_ref(instance.kind, {}, id), hull_of(instance, true).bounds(instance.placement)});
    }
    still = Bvh::over_members(members, Level::still);
}

Tlas::Tlas(const StaticTlas& still, std::span<const Mover* const> movers, TimeSpan shutter, double paths,
           std::vector<Deformer> deformers, std::vector<PlacedCurves> curves)
    : still_(&still),
      instances_(still.instances.data()),
      curves_(std::move(curves)),
      paths_(movers.size()),
      moved_(movers.size()) {
    for (std::uint32_t id = 0; id < still.instances.size(); ++id) {
        const Instance& placed = instances_[id];
        if (placed.mover != no_index) moved_[placed.mover] = id;
        if (id != baked_instance && (placed.traced || placed.kind == RefKind::sphere) && !placed.baked)
            kinds_ |= bit_of(placed.kind);
    }
    if (still.baked->tree.root() != no_ref || (kinds_ & bit_of(RefKind::instance)) != 0)
        kinds_ |= bit_of(RefKind::triangles);
    if (!deformers.empty())
        kinds_ |= bit_of(RefKind::deforming) | bit_of(RefKind::motion_node) | bit_of(RefKind::skin_block);
    for (const PlacedCurves& placed : curves_)
        kinds_ |= bit_of(RefKind::curve_block) | (placed.tree->moves() ? bit_of(RefKind::motion_node) : 0);
    tbb::parallel_for(std::size_t{0}, movers.size(), [&](std::size_t i) {
        throw_if_cancelled();
        const std::uint32_t own = instances_[moved_[i]].curves;
        paths_[i] = PosePath(own == no_index ? *movers[i] : *curves_[own].mover, shutter,
                             movers.size() <= many_movers ? PosePath::Fit::at_once : PosePath::Fit::on_demand);
    });
    deform(std::move(deformers), shutter, paths);
    slices_.resize(choose_slice_count(
        static_cast<std::size_t>(std::clamp(paths / paths_per_member, least_members, most_members))));
    bound_slices();
    tbb::parallel_for(std::size_t{0}, slices_.size() + 1, [&](std::size_t slice) {
        if (slice < slices_.size()) {
            slices_[slice] = make_tree(slice, 1);
        } else if (slices_.size() > 1) {
            all_slices_ = make_tree(0, slices_.size());
        }
    });
}

const BoxHull& Tlas::hull(std::uint32_t id, bool fine) const {
    const CurveBvh* tree = curves(id);
    return tree != nullptr ? tree->hull() : hull_of(instances_[id], fine);
}

void Tlas::deform(std::vector<Deformer> deformers, TimeSpan shutter, double paths) {
    double blocks = 1;
    for (const Deformer& deformer : deformers) blocks += static_cast<double>(deformer.tree->blocks().size());
    const auto slices =
        static_cast<std::size_t>(std::clamp(min(paths / paths_per_fitted_block, most_fitted_blocks) / blocks,
                                            least_deforming_slices, most_deforming_slices));
    deforming_.resize(deformers.size());
    tbb::parallel_for(std::size_t{0}, deformers.size(),
                      [&](std::size_t i) { deforming_[i] = DeformingShape(std::move(deformers[i]), shutter, slices); });
}

// A power of two, so that the slices' ends are exact.
std::size_t Tlas::choose_slice_count(std::size_t member_budget) const {
    const auto is_traced = [this](std::uint32_t id) { return instances_[id].traced; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(moved_, is_traced));
    if (count == 0 || 2 * count > member_budget) return 1;
    double wanted = 0;
    for (std::size_t i = 0; i < paths_.size(); ++i) {
        if (is_traced(moved_[i]))
            wanted += min<double>(most_slices, paths_[i].travel(hull(moved_[i], false)) / wanted_travel_per_slice);
    }
    const auto mean = static_cast<std::size_t>(wanted / static_cast<double>(count));
    return min(std::bit_ceil(mean), std::bit_floor(member_budget / count));
}

void Tlas::bound_slices() {
    const float length = 1.0F / static_cast<float>(slices_.size());
    boxes_.resize(paths_.size() * slices_.size());
    tbb::parallel_for(std::size_t{0}, paths_.size(), [&](std::size_t i) {
        if (!instances_[moved_[i]].traced) return;
        const BoxHull& shape = hull(moved_[i], paths_.size() <= many_movers);
        for (std::size_t slice = 0; shape.radius() > 0 && slice < slices_.size(); ++slice) {
            const float start = static_cast<float>(slice) * length;
            boxes_[i * slices_.size() + slice].box = with_slack(paths_[i].bounds(shape, start, start + length));
        }
    });
}

Bvh Tlas::make_tree(std::size_t first, std::size_t count) const {
    std::vector<Bvh::Member> members(paths_.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        members[i].ref = make_ref(instances_[moved_[i]].kind, {}, moved_[i]);
        for (const SliceBox& slice : std::span(boxes_).subspan(i * slices_.size() + first, count))
            members[i].box.grow(slice.box);
    }
    const float length = 1.0F / static_cast<float>(slices_.size());
    for (std::size_t i = 0; i < deforming_.size(); ++i)
        members.push_back(
            {make_ref(RefKind::deforming, {}, i),
             deforming_[i].bounds(static_cast<float>(first) * length, static_cast<float>(first + count) * length)});
    return Bvh::over_members(members, Level::moving);
}

Box3f Tlas::still_bounds() const {
    Box3f bounds = still_->baked->large.bounds();
    bounds.grow(still_->baked->tree.bounds());
    bounds.grow(still_->still.bounds());
    return bounds;
}

std::vector<Box3f> Tlas::swept_boxes() const {
    std::vector<Box3f> boxes;
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        const CurveBvh* tree = curves(moved_[i / slices_.size()]);
        const bool moves = !paths_[i / slices_.size()].is_still() || (tree != nullptr && tree->moves());
        if (moves && !boxes_[i].box.empty()) boxes.push_back(boxes_[i].box);
    }
    for (const DeformingShape& shape : deforming_) {
        if (const Box3f box = shape.bounds(0, 1); !shape.is_still() && !box.empty()) boxes.push_back(box);
    }
    return boxes;
}

Box3f Tlas::bounds(std::uint32_t id, const BoxHull& hull) const {
    if (const DeformingShape* shape = deforming(id)) return shape->bounds(0, 1);
    const Instance& placed = instances_[id];
    return placed.mover == no_index ? hull.bounds(placed.placement) : paths_[placed.mover].bounds(hull, 0, 1);
}

}  // namespace smear
