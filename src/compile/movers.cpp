#include "compile/movers.hpp"

#include "scene/view.hpp"

namespace smear {
namespace {

double largest_of_three(const PlacementValues& values, int first) {
    return max_of(abs_each(Vec3d{values[first], values[first + 1], values[first + 2]}));
}

}  // namespace

Pose ObjectMover::pose(double time) const {
    Pose pose = rig_->world_pose(node_, time);
    if (sphere_ != nullptr) pose = {pose.apply(sphere_->center), pose.rotation, pose.scale * sphere_->radius};
    pose.translation -= origin_;
    return pose;
}

Sweep ObjectMover::sweep(TimeSpan span) const {
    return rig_->sweep(node_, span, sphere_ != nullptr ? length(sphere_->center) + sphere_->radius : radius_);
}

double ObjectMover::size(const PlacementValues& pose) const {
    return radius_ * largest_of_three(pose, Placement16::scale_at);
}

PlacementValues CameraMover::at(double time) const {
    const View view = make_view(rig_->camera(time));
    return placement_values({view.right, view.up, view.forward}, view.origin - origin_,
                            {view.half_height, view.aperture_radius, view.focus_distance});
}

Sweep CameraMover::sweep(TimeSpan span) const {
    return rig_->camera_is_animated() ? Sweep{infinity, infinity, rig_->camera_phase(span), pi} : Sweep{};
}

double CameraMover::size(const PlacementValues& pose) const {
    return largest_of_three(pose, Placement16::translation_at) * float_rounding / PosePath::tolerance;
}

}  // namespace smear
