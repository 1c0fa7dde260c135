#include "compile/movers.hpp"

#include "scene/view.hpp"

namespace smear {

Affine ObjectMover::matrix(double time) const {
    Affine matrix = rig_->world_matrix(node_, time);
    if (sphere_ != nullptr) matrix = matrix * Affine::of({sphere_->center, {}, Vec3d::all(sphere_->radius)});
    matrix.translation -= origin_;
    return matrix;
}

PlacementValues ObjectMover::at(double time) const {
    if (rig_->shears(node_)) return placement_values(matrix(time));
    // A pose keeps the signs of its scale, and so stays smooth where that passes through 0.
    Pose pose = rig_->world_pose(node_, time);
    if (sphere_ != nullptr) pose = {pose.apply(sphere_->center), pose.rotation, pose.scale * sphere_->radius};
    pose.translation -= origin_;
    return placement_values(pose);
}

Sweep ObjectMover::sweep(TimeSpan span) const {
    return rig_->sweep(node_, span, sphere_ != nullptr ? length(sphere_->center) + sphere_->radius : radius_);
}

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
