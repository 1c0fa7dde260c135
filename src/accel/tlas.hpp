#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "accel/curves/curve_bvh.hpp"
#include "accel/cutouts.hpp"
#include "accel/deformation/deforming_shape.hpp"
#include "accel/large_triangles.hpp"
#include "accel/pose_path.hpp"

namespace smear {

/// A bottom-level acceleration structure: one mesh's object-space BVH, which all its instances share.
struct Blas {
    Bvh tree;
    /// The coarse hull has up to eight boxes, for instances that are bounded many times a frame. The fine one has up to
    /// 64.
    BoxHull coarse_hull;
    BoxHull fine_hull;

    Blas(std::size_t count, const Bvh::TriangleAt& triangle);
    /// Over spheres that keep their places on one moving node. Each is an instance with a transform of its own.
    explicit Blas(std::span<const Bvh::Member> spheres);
    explicit Blas(const Mesh& mesh)
        : Blas(mesh.triangles.size(), [&mesh](std::uint32_t i) { return mesh.vertices(i); }) {}
};

/// A mesh or the unit sphere, placed in the world.
struct alignas(64) Instance {
    /// Copies from `mesh->tree`, so that entering the BLAS reads only one cache line.
    Box3f bounds;
    Ref root = no_ref;
    /// `instance` for a mesh, which has `mesh` unless it is baked or deforms. Otherwise the kind of its leaf primitive.
    RefKind kind = RefKind::instance;
    const std::byte* memory = nullptr;
    const Blas* mesh = nullptr;
    /// The index of its `Mover`, or `no_index` if it is static.
    std::uint32_t mover = no_index;
    /// The index of its `Deformer`, or `no_index`. A deforming mesh is in world space, and is not in the static TLAS.
    std::uint32_t deformer = no_index;
    /// The index of its `PlacedCurves`, or `no_index`. Curves always have a mover, and `bounds` that hold everything.
    std::uint32_t curves = no_index;
    /// Its triangles are flattened into the baked BVH or an assembly's BLAS, and it has no BLAS of its own.
    bool baked = false;
    /// False if it is no member of the TLAS and only supplies a transform, as for a light or a sphere of an assembly.
    bool traced = true;
    /// The object-to-world transform of a static instance.
    Placement16 placement;
};

static_assert(offsetof(Instance, bounds) == 0, "a row is read from its start");

/// The static triangles that are pre-transformed into world space, and so need no instance transform.
struct BakedTriangles {
    LargeTriangles large;
    /// The BVH over those that are not in `large`.
    Bvh tree;

    BakedTriangles(std::size_t count, const Bvh::TriangleAt& triangle);
};

/// The part of the acceleration structure that lasts from frame to frame: the instances, the baked triangles and the
/// TLAS over static instances.
struct StaticTlas {
    /// Entry `baked_instance` stands for all baked triangles, and has the identity transform.
    std::vector<Instance> instances;
    /// Never null.
    std::shared_ptr<const BakedTriangles> baked;
    Bvh still;
    /// Null if there are none.
    const Cutouts* cutouts = nullptr;

    StaticTlas();
    /// Builds `still` and copies each BLAS's root into its instances. Call it after all instances have been added.
    void finish();
};

/// The curves of one instance during one shutter.
struct PlacedCurves {
    std::shared_ptr<const CurveBvh> tree;
    /// It takes the place of the instance's own, since it knows how far the curves now reach.
    std::unique_ptr<const Mover> mover;
};

/// An AABB padded to one SIMD load.
struct alignas(32) SliceBox {
    Box3f box;
};

static_assert(sizeof(SliceBox) == row_bytes);

/// The two-level BVH for one shutter. A ray's time is a fraction of that shutter.
///
/// The shutter is split into equal time slices. Each has a TLAS over the moving instances, with bounds that cover their
/// whole motion within that slice.
class Tlas {
public:
    /// `still` and the movers must outlive this. The more `paths` will be traced, the more slices are worth building.
    Tlas(const StaticTlas& still, std::span<const Mover* const> movers, TimeSpan shutter, double paths,
         std::vector<Deformer> deformers = {}, std::vector<PlacedCurves> curves = {});

    [[nodiscard]] const StaticTlas& still() const { return *still_; }
    /// The `bit_of` each kind of child, other than a node, that its trees may have.
    [[nodiscard]] std::uint32_t kinds() const { return kinds_; }
    [[nodiscard]] const Instance& instance(std::uint32_t id) const { return instances_[id]; }
    SMEAR_INLINE Placement16 placement(std::uint32_t id, float time) const {
        const Instance& placed = instances_[id];
        return placed.mover == no_index ? placed.placement : paths_[placed.mover].at(time);
    }
    /// Lane i gets the placement of instance `id(i)` at `time(i)`.
    template <class Id, class Time>
    SMEAR_INLINE Transform8 transforms(Id id, Time time) const {
        std::array<Placement16, lane_count> placements;
        for (int i = 0; i < lane_count; ++i) placements[i] = placement(id(i), time(i));
        return transforms_of(gather_wide_columns([&](int i) { return &placements[i]; }));
    }
    /// The same, with a fast path for lanes that are all of one instance.
    SMEAR_INLINE Transform8 transforms(Uint8 ids, Float8 time) const {
        if (!any(~equal(ids, ids[0]))) return transforms(ids[0], time);
        return transforms([&](int i) { return ids[i]; }, [&](int i) { return time[i]; });
    }
    SMEAR_INLINE Transform8 transforms(std::uint32_t id, Float8 time) const {
        const Instance& placed = instances_[id];
        return placed.mover == no_index ? broadcast(transform_of(placed.placement)) : paths_[placed.mover].at(time);
    }

    /// Prefetches the `placement` of `id(i)` at `time(i)`, for each i below `count`. Each is a chain of pointers, and
    /// following all chains one link at a time overlaps their cache misses.
    template <class Id, class Time>
    SMEAR_INLINE void prefetch_placements(std::size_t count, Id id, Time time) const {
        constexpr std::size_t most_paths_in_cache = 1024;
        if (paths_.size() <= most_paths_in_cache) return;
        for (std::size_t i = 0; i < count; ++i) {
            if (const std::uint32_t mover = instances_[id(i)].mover; mover != no_index) prefetch(paths_[mover]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (const std::uint32_t mover = instances_[id(i)].mover; mover != no_index)
                paths_[mover].prefetch_at(time(i));
        }
    }

    [[nodiscard]] std::span<const DeformingShape> deforming() const { return deforming_; }
    /// Null if the instance is rigid.
    [[nodiscard]] const DeformingShape* deforming(std::uint32_t id) const {
        return instances_[id].deformer == no_index ? nullptr : &deforming_[instances_[id].deformer];
    }

    [[nodiscard]] bool has_curves() const { return !curves_.empty(); }
    /// Null unless the instance has curves or points.
    [[nodiscard]] const CurveBvh* curves(std::uint32_t id) const {
        return instances_[id].curves == no_index ? nullptr : curves_[instances_[id].curves].tree.get();
    }
    /// Bounds the shape of an instance that is not baked and does not deform, in its own space.
    [[nodiscard]] const BoxHull& hull(std::uint32_t id, bool fine) const;

    [[nodiscard]] std::span<const Bvh> slices() const { return slices_; }
    [[nodiscard]] std::size_t slice_at(float time) const {
        return min<std::size_t>(static_cast<std::uint32_t>(time * static_cast<float>(std::ssize(slices_))),
                                slices_.size() - 1);
    }
    /// The TLAS of moving instances over the whole shutter, for packets whose rays have mixed times.
    [[nodiscard]] const Bvh& all_slices() const { return slices_.size() == 1 ? slices_[0] : all_slices_; }
    [[nodiscard]] const Box3f& moving_bounds() const { return all_slices().bounds(); }
    /// A moving instance's box in each slice.
    [[nodiscard]] const SliceBox* slice_boxes(std::uint32_t id) const {
        return &boxes_[instances_[id].mover * slices_.size()];
    }
    /// The bounds of all static geometry.
    [[nodiscard]] Box3f still_bounds() const;
    /// The motion bounds of what moves during this shutter: a box for each instance and slice, and one for each
    /// deforming mesh.
    [[nodiscard]] std::vector<Box3f> swept_boxes() const;
    /// World bounds of `hull` under the instance's transform, over the whole shutter. A deforming mesh is bounded
    /// whole.
    [[nodiscard]] Box3f bounds(std::uint32_t id, const BoxHull& hull) const;

    /// Null if the instance is still.
    [[nodiscard]] const PosePath* path(std::uint32_t id) const {
        return instances_[id].mover == no_index ? nullptr : &paths_[instances_[id].mover];
    }

private:
    void deform(std::vector<Deformer> deformers, TimeSpan shutter, double paths);
    void bound_slices();
    /// Builds a TLAS of the moving instances, bounded over `count` slices from `first` on.
    [[nodiscard]] Bvh make_tree(std::size_t first, std::size_t count) const;
    [[nodiscard]] std::size_t choose_slice_count(std::size_t member_budget) const;

    const StaticTlas* still_;
    const Instance* instances_;
    std::uint32_t kinds_ = 0;
    std::vector<PlacedCurves> curves_;
    std::vector<PosePath> paths_;
    /// The instance of each path.
    std::vector<std::uint32_t> moved_;
    std::vector<DeformingShape> deforming_;
    std::vector<Bvh> slices_;
    Bvh all_slices_;
    /// By path, and then by slice.
    std::vector<SliceBox> boxes_;
};

}  // namespace smear
