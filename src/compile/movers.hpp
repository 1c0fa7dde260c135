#pragma once

#include "accel/pose_path.hpp"
#include "compile/origin.hpp"
#include "scene/scene.hpp"

namespace smear {

/// An object's animated transform, relative to `origin`. A mesh's own origin is folded in, as are a sphere's centre and
/// radius, which make it the unit sphere. While the object is absent, its scale is 0.
class ObjectMover final : public Mover {
public:
    /// `radius` is the object's bounding radius.
    ObjectMover(const Rig& rig, const Object& object, const Origin& origin, double radius);
    /// The same for a light or an assembly, which lies within `radius` of `center` in the node's space.
    ObjectMover(const Rig& rig, NodeId node, const Origin& origin, double radius, const Vec3d& center = {})
        : rig_(&rig), node_(node), center_(center), origin_(origin.point), radius_(radius) {}

    [[nodiscard]] Affine matrix(double time) const;
    [[nodiscard]] PlacementValues at(double time) const override;
    [[nodiscard]] double next_break(double time) const override;
    [[nodiscard]] Sweep sweep(TimeSpan span) const override;
    [[nodiscard]] double size(double scale, double distance) const override;
    /// Whether it is a sphere so large that intersection needs the origin's height above it computed in double
    /// precision.
    [[nodiscard]] bool is_vast_sphere() const { return is_vast_sphere_; }

private:
    [[nodiscard]] PlacementValues placement(double time) const;

    const Rig* rig_;

    NodeId node_;
    /// The shape's own origin and unit, in the node's space.
    Vec3d center_;
    double unit_ = 1;
    Vec3d origin_;
    double radius_;
    bool is_vast_sphere_ = false;
};

/// The camera's animated transform, whose axes are right, up and forward.
class CameraMover final : public Mover {
public:
    CameraMover(const Rig& rig, const Vec3d& origin) : rig_(&rig), origin_(origin) {}

    [[nodiscard]] PlacementValues at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return rig_->camera_next_break(time); }
    /// The camera needs no motion bounds, so this reports only whether it moves, and its phase.
    [[nodiscard]] Sweep sweep(TimeSpan span) const override;
    [[nodiscard]] double size(double scale, double distance) const override;

private:
    const Rig* rig_;
    Vec3d origin_;
};

/// The camera's lens: the `View`'s half height, aperture radius, focus distance and near plane.
class LensSignal final : public Signal {
public:
    explicit LensSignal(const Rig& rig) : rig_(&rig) {}

    [[nodiscard]] SignalValues at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return rig_->camera_next_break(time); }
    [[nodiscard]] Sweep sweep(TimeSpan span) const override;
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const override;

private:
    const Rig* rig_;
};

}  // namespace smear
