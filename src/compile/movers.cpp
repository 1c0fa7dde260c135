#include "compile/movers.hpp"

#include "scene/view.hpp"

namespace smear {

ObjectMover::ObjectMover(const Rig& rig, const Object& object, const Origin& origin, double radius)
    : ObjectMover(rig, object.node, origin, radius) {
    const Sphere* sphere = std::get_if<Sphere>(&object.shape);
    const CurveShape* curves = std::get_if<CurveShape>(&object.shape);
    center_ = sphere != nullptr   ? sphere->center
              : curves != nullptr ? curves->keys->origin()
                                  : std::get<MeshPointer>(object.shape)->origin;
    if (sphere == nullptr) return;
    unit_ = sphere->radius;

    const std::array<Vec3d, 3> radii = matrix(0).columns;
    is_vast_sphere_ = std::ranges::any_of(radii, [&](const Vec3d& axis) { return length(axis) > origin.reach; });
}

Affine ObjectMover::matrix(double time) const {
    Affine matrix = rig_->world_matrix(node_, time) * Affine::of({center_, {}, Vec3d::all(unit_)});
    matrix.translation -= origin_;
    return matrix;
}

PlacementValues ObjectMover::at(double time) const {
    PlacementValues values = placement(time);
    if (!rig_->is_present(node_, time)) {
        std::fill_n(values.begin() + Placement16::scale_at, 3, 0.0);
        return values;
    }
    if (!is_vast_sphere_) return values;
    const Vec3d origin = matrix(time).unapply({});
    if (const double level = dot(origin, origin) - 1; abs(level) < no_level) values[Placement16::level_at] = level;
    return values;
}

PlacementValues ObjectMover::placement(double time) const {
    if (rig_->shears(node_)) return placement_values(matrix(time));
    // A pose keeps the signs of its scale, and so stays smooth where that passes through 0.
    const Pose pose = rig_->world_pose(node_, time);
    return placement_values(Pose{pose.apply(center_) - origin_, pose.rotation, pose.scale * unit_});
}

double ObjectMover::next_break(double time) const {
    return min(rig_->next_break(node_, time), rig_->next_toggle(node_, time));
}

Sweep ObjectMover::sweep(TimeSpan span) const {
    const bool toggles = rig_->next_toggle(node_, span.start) <= span.end;
    if (!toggles && !rig_->is_present(node_, span.start)) return {};
    const Sweep sweep = rig_->sweep(node_, span, length(center_) + unit_ * radius_);
    if (!toggles) return sweep;
    // As it vanishes, each point jumps to the shape's own origin.
    return {sweep.reach + unit_ * radius_ * rig_->stretch(node_, span), infinity, sweep.phase, pi};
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
    return {view.half_height, view.aperture_radius, view.focus_distance, view.clip_start,
            view.clip_end,    view.shift.x,         view.shift.y};
}

Sweep LensSignal::sweep(TimeSpan span) const {
    const CameraSetup& camera = rig_->camera_setup();
    const bool varies = camera.vfov.motion || camera.ortho_height.motion || camera.aperture_radius.motion ||
                        camera.focus_distance.motion || camera.clip_start.motion || camera.clip_end.motion ||
                        camera.shift.motion || (camera.focus && rig_->camera_is_animated());
    return varies ? Sweep{infinity, infinity, rig_->camera_phase(span)} : Sweep{};
}

SignalValues LensSignal::allowed_errors(const SignalValues& magnitudes) const {
    SignalValues allowed = magnitudes;
    for (double& error : allowed) error *= FittedPath::tolerance;
    return allowed;
}

}  // namespace smear
