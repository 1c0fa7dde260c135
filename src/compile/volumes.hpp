#pragma once

#include "compile/frame.hpp"
#include "media/grid_sequence.hpp"
#include "media/tracking.hpp"

namespace smear {

/// What never changes about a scene's volumes.
///
/// The objects that bound them make a scene of their own, which rays are traced against apart from all else. So a ray
/// needs no memory of what it has entered, and an invisible boundary costs the rest of the scene nothing.
struct PreparedVolumes {
    /// The arguments are those of a `PreparedScene`.
    PreparedVolumes(const Scene& scene, const Origin& origin, TimeSpan span, BuildCache& cache);

    struct Entry {
        /// Its first object, or `no_index`.
        std::uint32_t object = no_index;
        /// Its triangles run clockwise, seen from outside.
        bool is_inside_out = false;
        std::optional<ObjectMover> grid_mover;
    };
    /// For each of the scene's volumes. A layer has objects for only some.
    std::vector<Entry> entries;

    Scene boundary_scene;
    /// None if that has no objects.
    std::optional<PreparedScene> boundaries;
};

/// A scene's volumes over one shutter.
class Volumes {
public:
    /// The arguments are those of a `Frame`, and the stage has volumes.
    Volumes(const PreparedScene& prepared, const Shutter& shutter, double paths);

    [[nodiscard]] const PreparedVolumes::Entry& operator[](std::uint32_t volume) const {
        return prepared_.entries[volume];
    }
    [[nodiscard]] bool is_visible(std::uint32_t volume) const { return scene_.volumes[volume].visible; }
    /// Null if no volume is bounded by objects.
    [[nodiscard]] const Frame* boundaries() const { return boundaries_ ? &*boundaries_ : nullptr; }
    [[nodiscard]] const Box3f& box_of_boundaries() const { return box_of_boundaries_; }
    /// Over all the other volumes, by their numbers.
    [[nodiscard]] const Bvh& unbounded() const { return unbounded_; }
    /// Holds them all.
    [[nodiscard]] Box3f bounds() const;
    [[nodiscard]] bool any_glows() const { return any_glows_; }

    struct Ray {
        Vec3f origin;
        /// Of unit length.
        Vec3f direction;
        float time;
    };
    /// Fills in a stretch from its volume, and narrows it to where there may be anything. False if that is nowhere.
    bool describe(const Ray& ray, MediumSegment& segment) const;

private:
    struct ShownMedium {
        VaryingRow<MediumRow> row;
        std::vector<GridSequence::Showing> showings;
    };

    struct GridPlace {
        PosePath path;
        /// If that is still.
        std::optional<InverseTransform<float>> fixed;
    };

    bool enter_grid(const Ray& ray, const ShownMedium& medium, MediumSegment& segment) const;

    const Scene& scene_;
    const PreparedVolumes& prepared_;
    std::optional<Frame> boundaries_;
    Box3f box_of_boundaries_;
    Box3f atmosphere_;
    Bvh unbounded_;
    /// Only those that are in use are set.
    std::vector<std::optional<ShownMedium>> media_;
    std::vector<GridPlace> grid_places_;
    bool any_glows_ = false;
};

}  // namespace smear
