#pragma once

#include "accel/pose_path.hpp"
#include "scene/scene.hpp"

namespace smear {

/// An object's pose, measured from `origin`. A sphere's centre and radius are folded in, so it is the unit sphere.
class ObjectMover final : public Mover {
public:
    /// `radius` is that of the object's hull.
    ObjectMover(const Rig& rig, const Object& object, const Vec3d& origin, double radius)
        : rig_(&rig),
          sphere_(std::get_if<Sphere>(&object.shape)),
          node_(object.node),
          origin_(origin),
          radius_(radius) {}

    [[nodiscard]] Pose pose(double time) const;
    [[nodiscard]] PlacementValues at(double time) const override { return placement_values(pose(time)); }
    [[nodiscard]] double next_break(double time) const override { return rig_->next_break(node_, time); }
    [[nodiscard]] Sweep sweep(TimeSpan span) const override;
    [[nodiscard]] double size(const PlacementValues& pose) const override;

private:
    const Rig* rig_;
    const Sphere* sphere_;
    NodeId node_;
    Vec3d origin_;
    double radius_;
};

/// The camera as a pose. Its axes are right, up and forward, and in place of a scale it has the `View`'s half height,
/// aperture radius and focus distance.
class CameraMover final : public Mover {
public:
    CameraMover(const Rig& rig, const Vec3d& origin) : rig_(&rig), origin_(origin) {}

    [[nodiscard]] PlacementValues at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return rig_->camera_next_break(time); }
    /// Nothing bounds the camera, so this tells only whether it moves, and its phase.
    [[nodiscard]] Sweep sweep(TimeSpan span) const override;
    [[nodiscard]] double size(const PlacementValues& pose) const override;

private:
    const Rig* rig_;
    Vec3d origin_;
};

}  // namespace smear
