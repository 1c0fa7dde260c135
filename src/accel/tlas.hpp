#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "accel/cutouts.hpp"
#include "accel/deformation/deforming_shape.hpp"
#include "accel/large_triangles.hpp"
#include "accel/pose_path.hpp"

namespace smear {

/// A mesh's tree, which all its instances share.
struct Blas {
    Bvh tree;
    /// Eight boxes for what is bounded many times a frame, and up to 64 for the rest.
    BoxHull coarse_hull;
    BoxHull fine_hull;

    Blas(std::size_t count, const Bvh::TriangleAt& triangle);
    explicit Blas(const Mesh& mesh)
        : Blas(mesh.triangles.size(), [&mesh](std::uint32_t i) { return mesh.vertices(i); }) {}
};

/// A mesh or the unit sphere, placed in the world.
struct alignas(64) Instance {
    /// Copies from `mesh->tree`, so that a ray finds all that it needs to enter in one cache line.
    Box3f bounds;
    Ref root = no_ref;
    /// `instance` for a mesh, which has `mesh` unless it is baked or deforms. Otherwise the leaf that it is.
    RefKind kind = RefKind::instance;
    const std::byte* memory = nullptr;
    const Blas* mesh = nullptr;
    /// Which of the movers places it, or `no_index`.
    std::uint32_t mover = no_index;
    /// Which of the deformers shapes it, or `no_index`. It is then in world space, and in no tree of the still world.
    std::uint32_t deformer = no_index;
    /// Its triangles are in the baked tree or in an assembly's, and it has no tree of its own.
    bool baked = false;
    /// Unset for one that only lends its placement, as to a light.
    bool traced = true;
    /// If it is still.
    Placement16 placement;
};

static_assert(offsetof(Instance, bounds) == 0, "a row is read from its start");

/// The still triangles that are copied into world space.
struct BakedTriangles {
    LargeTriangles large;
    /// Over the others.
    Bvh tree;

    BakedTriangles(std::size_t count, const Bvh::TriangleAt& triangle);
};

/// All that rays can hit and that lasts from frame to frame.
struct StaticTlas {
    /// The first stands for all that is baked, and is placed where it is.
    std::vector<Instance> instances;
    /// Never null.
    std::shared_ptr<const BakedTriangles> baked;
    Bvh still;
    /// Null if there are none.
    const Cutouts* cutouts = nullptr;

    StaticTlas();
    /// Builds `still`, and fills in each instance's copies, once all are in.
    void finish();
};

/// One SIMD row.
struct alignas(32) SliceBox {
    Box3f box;
};

static_assert(sizeof(SliceBox) == row_bytes);

/// The two-level BVH for one shutter. A ray's time is a fraction of that shutter.
///
/// What moves is in a tree for each slice of the shutter, bounded over all of its path within that slice.
class Tlas {
public:
    /// `still` and the movers must outlive the world. The more `paths` will be traced, the more slices are worth
    /// making.
    Tlas(const StaticTlas& still, std::span<const Mover* const> movers, TimeSpan shutter, double paths,
         std::vector<Deformer> deformers = {});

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
    /// The same, where all are often of one instance.
    SMEAR_INLINE Transform8 transforms(Uint8 ids, Float8 time) const {
        if (!any(~equal(ids, ids[0]))) return transforms(ids[0], time);
        return transforms([&](int i) { return ids[i]; }, [&](int i) { return time[i]; });
    }
    SMEAR_INLINE Transform8 transforms(std::uint32_t id, Float8 time) const {
        const Instance& placed = instances_[id];
        return placed.mover == no_index ? spread(transform_of(placed.placement)) : paths_[placed.mover].at(time);
    }

    /// Starts to fetch the `placement` of `id(i)` at `time(i)`, for each i below `count`. Each is a chain of pointers,
    /// and taking all a link at a time lets their misses overlap.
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

    [[nodiscard]] std::span<const Bvh> slices() const { return slices_; }
    [[nodiscard]] std::size_t slice_at(float time) const {
        return min<std::size_t>(static_cast<std::uint32_t>(time * static_cast<float>(std::ssize(slices_))),
                                slices_.size() - 1);
    }
    /// All slices in one tree, for rays of mixed times.
    [[nodiscard]] const Bvh& all_slices() const { return slices_.size() == 1 ? slices_[0] : all_slices_; }
    [[nodiscard]] const Box3f& moving_bounds() const { return all_slices().bounds(); }
    /// A moving instance's box in each slice.
    [[nodiscard]] const SliceBox* slice_boxes(std::uint32_t id) const {
        return &boxes_[instances_[id].mover * slices_.size()];
    }
    /// Of all that does not move.
    [[nodiscard]] Box3f still_bounds() const;
    /// One box for each instance that moves during this shutter, in each slice.
    [[nodiscard]] std::vector<Box3f> swept_boxes() const;
    /// Holds that much of an instance for the whole shutter.
    [[nodiscard]] Box3f bounds(std::uint32_t id, const BoxHull& hull) const;

    /// Null if the instance is still.
    [[nodiscard]] const PosePath* path(std::uint32_t id) const {
        return instances_[id].mover == no_index ? nullptr : &paths_[instances_[id].mover];
    }

private:
    void deform(std::vector<Deformer> deformers, TimeSpan shutter, double paths);
    void bound_slices();
    /// Over `count` slices from `first` on.
    [[nodiscard]] Bvh make_tree(std::size_t first, std::size_t count) const;
    [[nodiscard]] std::size_t choose_slice_count(std::size_t member_budget) const;

    const StaticTlas* still_;
    const Instance* instances_;
    std::uint32_t kinds_ = 0;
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
