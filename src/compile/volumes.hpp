#pragma once

#include "compile/frame.hpp"
#include "media/grid_sequence.hpp"
#include "media/tracking.hpp"

namespace smear {

/// The frame-independent data of a scene's volumes.
///
/// The objects that bound them form a separate scene, which rays are traced against on its own. So a ray needs no
/// medium stack, and an invisible boundary costs the rest of the scene nothing.
struct PreparedVolumes {
    /// The arguments are those of a `PreparedScene`.
    PreparedVolumes(const Scene& scene, const Origin& origin, TimeSpan span, BuildCache& cache);

    struct Entry {
        /// Its first object, or `no_index`.
        std::uint32_t object = no_index;
        /// Its triangles run clockwise, seen from outside.
        bool is_inside_out = false;
        std::optional<ObjectMover> grid_mover;
        /// For a graph: the box of its generated coordinates, in the space of its `grid_node`.
        Box3f own_box;
    };
    /// One for each of the scene's volumes. In a render layer, only some of them have objects.
    std::vector<Entry> entries;

    Scene boundary_scene;
    /// Empty if `boundary_scene` has no objects.
    std::optional<PreparedScene> boundaries;
};

/// A scene's volumes over one shutter.
class Volumes {
public:
    /// The arguments are those of a `Frame`. `prepared` must have volumes.
    Volumes(const PreparedScene& prepared, const Shutter& shutter, double paths, const GraphScene& graph_scene);

    [[nodiscard]] const PreparedVolumes::Entry& operator[](std::uint32_t volume) const {
        return prepared_.entries[volume];
    }
    /// To a camera ray, which `is_backed` if it ends on a surface.
    [[nodiscard]] bool is_visible(std::uint32_t volume, bool is_backed) const {
        return scene_.volumes[volume].visible && (is_backed || !scene_.volumes[volume].needs_backing);
    }
    /// The `RayKind`s, other than the camera's, that pass it unchanged.
    [[nodiscard]] std::uint32_t unseen_by(std::uint32_t volume) const { return scene_.volumes[volume].unseen_by; }
    [[nodiscard]] bool is_atmosphere(std::uint32_t volume) const {
        return scene_.volumes[volume].extent == Volume::Extent::scene;
    }
    /// Null if no volume is bounded by objects.
    [[nodiscard]] const Frame* boundaries() const { return boundaries_ ? &*boundaries_ : nullptr; }
    [[nodiscard]] const Box3f& box_of_boundaries() const { return box_of_boundaries_; }
    /// A BVH over the volumes that are not bounded by objects. Its members are volume indices.
    [[nodiscard]] const Bvh& unbounded() const { return unbounded_; }
    /// The bounds of all volumes.
    [[nodiscard]] Box3f bounds() const;
    [[nodiscard]] bool any_glows() const { return any_glows_; }

    struct Ray {
        Vec3f origin;
        /// Of unit length.
        Vec3f direction;
        float time;
    };
    /// Fills in a segment's medium from its volume, and clips it to where the density may be above 0. Returns false if
    /// nothing is left.
    bool describe(const Ray& ray, MediumSegment& segment) const;

    // These are for media with graphs, whose segments `describe` only clips.
    [[nodiscard]] bool any_has_graph() const { return any_has_graph_; }
    [[nodiscard]] std::uint32_t medium_of(std::uint32_t volume) const { return scene_.volumes[volume].medium; }
    [[nodiscard]] bool has_graph(std::uint32_t volume) const {
        return scene_.media[medium_of(volume)].graph != nullptr;
    }
    /// A run of the medium's `MediumGraph::whole`, or of its `extinction`.
    [[nodiscard]] GraphRun start_run(std::uint32_t medium, bool is_whole) const;
    /// Adds the points at those distances along a ray of that `RayKind`.
    void add_points(std::uint32_t volume, const Ray& ray, Float8 distances, std::uint32_t kind, GraphRun& run) const;
    /// How many points in each unit of length resolve the medium.
    [[nodiscard]] float step_rate(std::uint32_t volume) const { return grid_places_[volume].step_rate; }

private:
    struct ShownMedium {
        VaryingRow<MediumRow> row;
        std::vector<GridSequence::Showing> showings;
        /// As in `MediumGraph`, or empty.
        std::vector<BoundProgram> programs;

        [[nodiscard]] const GridSequence::Showing& showing_at(float time) const {
            return *std::ranges::upper_bound(showings, time, {}, &GridSequence::Showing::until);
        }
    };

    struct GridPlace {
        PosePath path;
        /// The inverse transform, if `path` is static.
        std::optional<InverseTransform<float>> fixed;
        float step_rate = 0;

        [[nodiscard]] InverseTransform<float> inverse_at(float time) const {
            return fixed ? *fixed : transform_of(path.at(time)).inverse();
        }
    };

    class Points;
    [[nodiscard]] float survey_step_rate(std::uint32_t volume) const;

    bool enter_grid(const Ray& ray, const ShownMedium& medium, MediumSegment& segment) const;

    const Scene& scene_;
    const PreparedVolumes& prepared_;
    std::optional<Frame> boundaries_;
    Box3f box_of_boundaries_;
    Box3f atmosphere_;
    GraphScene graph_scene_;
    Bvh unbounded_;
    /// Only those that are in use are set.
    std::vector<std::optional<ShownMedium>> media_;
    std::vector<GridPlace> grid_places_;
    bool any_glows_ = false;
    bool any_has_graph_ = false;
};

}  // namespace smear
