#include "compile/movers.hpp"

#include "scene/view.hpp"

namespace smear {

ObjectMover::ObjectMover(const Rig& rig, const Object& object, const Vec3d& origin, double radius)
    : rig_(&rig), node_(object.node), origin_(origin), radius_(radius) {
    const Sphere* sphere = std::get_if<Sphere>(&object.shape);
    center_ = sphere != nullptr ? sphere->center : std::get<MeshPointer>(object.shape)->origin;
    if (sphere != nullptr) unit_ = sphere->radius;
}

Affine ObjectMover::matrix(double time) const {
    Affine matrix = rig_->world_matrix(node_, time) * Affine::of({center_, {}, Vec3d::all(unit_)});
    matrix.translation -= origin_;
    return matrix;
}

PlacementValues ObjectMover::at(double time) const {
    if (rig_->shears(node_)) return placement_values(matrix(time));
    // A pose keeps the signs of its scale, and so stays smooth where that passes through 0.
    const Pose pose = rig_->world_pose(node_, time);
    return placement_values(Pose{pose.apply(center_) - origin_, pose.rotation, pose.scale * unit_});
}

Sweep ObjectMover::sweep(TimeSpan span) const { return rig_->sweep(node_, span, length(center_) + unit_ * radius_); }

double ObjectMover::size(double scale, double /*distance*/) const { return radius_ * scale; }

PlacementValues CameraMover::at(double time) const {
    const View view = make_view(rig_->camera(time));
    return placement_values({view.right, view.up, view.forward}, view.origin - origin_, Vec3d::all(1));
}

Sweep CameraMover::sweep(TimeSpan span) const {
    return rig_->camera_is_animated() ? Sweep{infinity, infinity, rig_->camera_phase(span), pi} : Sweep{};
}

double CameraMover::size(double /*scale*/, double distance) const {
    return distance * float_rounding / PosePath::tolerance;
}

SignalValues LensSignal::at(double time) const {
    const View view = make_view(rig_->camera(time));
    return {view.half_height, view.aperture_radius, view.focus_distance};
}

Sweep LensSignal::sweep(TimeSpan span) const {
    const CameraSetup& camera = rig_->camera_setup();
    const bool varies = camera.vfov.motion || camera.aperture_radius.motion || camera.focus_distance.motion;
    return varies ? Sweep{infinity, infinity, rig_->camera_phase(span)} : Sweep{};
}

SignalValues LensSignal::allowed_errors(const SignalValues& magnitudes) const {
    SignalValues allowed = magnitudes;
    for (double& error : allowed) error *= FittedPath::tolerance;
    return allowed;
}

}  // namespace smear
