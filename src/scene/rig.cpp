#include "scene/rig.hpp"

#include "scene/node_order.hpp"

namespace smear {
namespace {

double straight_norm(const Vec3d& axes) { return length(axes); }
double largest_axis(const Vec3d& axes) { return max_of(axes); }
/// Three turns in a row add up.
double summed_radians(const Vec3d& angles) { return radians(angles.x + angles.y + angles.z); }

/// How far a rotation turns in all. `reach` alone misses a swing there and back, but is all that some curves have.
double turned_angle(const Travel& turn, TimeSpan span) {
    return std::isfinite(turn.speed) ? min(turn.speed * span.duration(), 4 * turn.reach) : turn.reach;
}

bool any_varies(std::span<const Drive* const> drives) {
    return std::ranges::any_of(drives, [](const Drive* drive) { return drive->motion != nullptr; });
}

double first_break(std::span<const Drive* const> drives, double time) {
    double next = infinity;
    for (const Drive* drive : drives) next = min(next, drive->next_break(time));
    return next;
}

}  // namespace

Rig::Rig(std::vector<NodeSetup> nodes, CameraSetup camera)
    : nodes_(std::move(nodes)), states_(nodes_.size()), camera_(std::move(camera)) {
    for (const NodeId node : dependency_order(nodes_)) prepare(node);
    camera_chases_ = {
        make_follow(camera_.follow[0].get(), [this](double time) { return unlinked_camera(time).look_from; }),
        make_follow(camera_.follow[1].get(), [this](double time) { return unlinked_camera(time).look_at; })};
}

void Rig::prepare(NodeId node) {
    const NodeSetup& setup = nodes_[node];
    NodeState& state = states_[node];
    state.pose = {setup.translate.fixed, Quat::from_euler(setup.rotate.fixed), setup.scale.fixed};
    state.follow = make_follow(setup.follow.get(), [=, this](double t) { return unlinked_pose(node, t).translation; });
    if (const Link* aim = setup.aim.get(); aim != nullptr && aim->chase.lags()) {
        const Chase<Quat>::Goal facing_goal = [=, this](double t) {
            return facing(goal(*aim, t) - world_position(node, t));
        };
        const Chase<Quat>::Goal own = [=, this](double t) { return unlinked_pose(node, t).rotation; };
        state.aim = std::make_unique<Chase<Quat>>(aim->chase, facing_goal, aim->has_own_start ? own : facing_goal);
    }
    const auto varies = [this](const Link* link) {
        return link != nullptr && (is_animated(link->target) || (link->chase.lags() && link->has_own_start));
    };
    state.animated = true;
    if (any_varies(setup.drives()) || is_animated(setup.parent) || varies(setup.follow.get()) ||
        varies(setup.aim.get()))
        return;
    // Before any chase starts, and so for all time.
    state.pose = world_pose(node, -infinity);
    state.animated = false;
}

std::unique_ptr<Chase<Vec3d>> Rig::make_follow(const Link* link, const Chase<Vec3d>::Goal& own) const {
    if (link == nullptr || !link->chase.lags()) return nullptr;
    const Chase<Vec3d>::Goal link_goal = [=, this](double time) { return goal(*link, time); };
    return std::make_unique<Chase<Vec3d>>(link->chase, link_goal, link->has_own_start ? own : link_goal);
}

Pose Rig::local_pose(NodeId node, double time) const {
    const NodeSetup& setup = nodes_[node];
    Pose pose = states_[node].pose;
    if (setup.translate.motion) pose.translation = setup.translate.motion->at(time);
    if (setup.rotate.motion) pose.rotation = setup.rotate.motion->rotation_at(time);
    if (setup.scale.motion) pose.scale = setup.scale.motion->at(time);
    return pose;
}

Pose Rig::unlinked_pose(NodeId node, double time) const {
    const NodeSetup& setup = nodes_[node];
    const Pose local = local_pose(node, time);
    return setup.parent == no_node ? local : compose(world_pose(setup.parent, time), local);
}

Vec3d Rig::goal(const Link& link, double time) const { return world_pose(link.target, time).translation + link.offset; }

Vec3d Rig::world_position(NodeId node, double time) const {
    const Link* follow = nodes_[node].follow.get();
    if (follow == nullptr) return unlinked_pose(node, time).translation;
    return states_[node].follow ? states_[node].follow->at(time) : goal(*follow, time);
}

Pose Rig::world_pose(NodeId node, double time) const {
    const NodeState& state = states_[node];
    if (!state.animated) return state.pose;
    const NodeSetup& setup = nodes_[node];
    Pose pose = unlinked_pose(node, time);
    if (setup.follow) pose.translation = world_position(node, time);
    if (setup.aim) pose.rotation = state.aim ? state.aim->at(time) : facing(goal(*setup.aim, time) - pose.translation);
    return pose;
}

double Rig::next_break(NodeId node, double time) const {
    if (!is_animated(node)) return infinity;
    const NodeSetup& setup = nodes_[node];
    const NodeState& state = states_[node];
    double next = min(next_break(setup.parent, time), first_break(setup.drives(), time));
    if (setup.follow)
        next = min(next, state.follow ? state.follow->next_break(time) : next_break(setup.follow->target, time));
    if (setup.aim) next = min(next, state.aim ? state.aim->next_break(time) : next_break(setup.aim->target, time));
    return next;
}

Rig::WorldBounds Rig::world_bounds(NodeId node, TimeSpan span) const {
    if (node == no_node) return {};
    const NodeState& state = states_[node];
    if (!state.animated) return {.scale = {max_of(abs_each(state.pose.scale))}};

    const NodeSetup& setup = nodes_[node];
    double frequency = 0;
    const auto local = [&](const Drive& drive, auto norm) {
        if (!drive.motion) return Factor{norm(abs_each(drive.fixed))};
        const MotionBounds field = drive.motion->bounds(span);
        frequency = max(frequency, field.frequency);
        return field_factor(field, norm);
    };
    const Factor translation = local(setup.translate, straight_norm), scale = local(setup.scale, largest_axis);
    const Travel turn = local(setup.rotate, summed_radians).travel;
    WorldBounds bounds = world_bounds(setup.parent, span);
    bounds.ringing += frequency * span.duration();
    bounds.position = bounds.position + (turning_factor(bounds.rotation) * (bounds.scale * translation)).travel;
    bounds.rotation = bounds.rotation + turn;
    bounds.scale = bounds.scale * scale;

    const auto target_travel = [&](const Link& link) {
        const WorldBounds target = world_bounds(link.target, span);
        bounds.ringing += target.ringing + turned_angle(target.rotation, span);
        return target.position;
    };
    if (setup.follow) bounds.position = state.follow ? state.follow->travel(span) : target_travel(*setup.follow);
    if (setup.aim) {
        // The position still swings with the rotation that the aim replaces.
        bounds.ringing += turned_angle(bounds.rotation, span);
        bounds.rotation = state.aim ? state.aim->travel(span)
                                    : facing_travel(goal(*setup.aim, span.start) - world_position(node, span.start),
                                                    bounds.position.reach + target_travel(*setup.aim).reach);
    }
    return bounds;
}

Sweep Rig::sweep(NodeId node, TimeSpan span, double radius) const {
    const WorldBounds bounds = world_bounds(node, span);
    const Travel point = bounds.position + (turning_factor(bounds.rotation) * (bounds.scale * Factor{radius})).travel;
    return {point.reach, point.acceleration, bounds.ringing + turned_angle(bounds.rotation, span),
            bounds.scale.travel.reach > 0 ? pi : bounds.rotation.reach};
}

bool Rig::camera_is_animated() const {
    return any_varies(camera_.drives()) || is_animated(camera_.parent) ||
           std::ranges::any_of(camera_.follow, [this](const std::unique_ptr<Link>& link) {
               return link && (is_animated(link->target) || link->chase.lags());
           });
}

CameraState Rig::unlinked_camera(double time) const {
    const Pose parent = camera_.parent == no_node ? Pose{} : world_pose(camera_.parent, time);
    return {parent.apply(camera_.look_from.at(time)),     parent.apply(camera_.look_at.at(time)),
            parent.rotation.rotate(camera_.vup.at(time)), camera_.vfov.at(time).x,
            camera_.aperture_radius.at(time).x,           camera_.focus_distance.at(time).x};
}

CameraState Rig::camera(double time) const {
    CameraState state = unlinked_camera(time);
    for (int i = 0; i < 2; ++i) {
        if (!camera_.follow[i]) continue;
        (i == 0 ? state.look_from : state.look_at) =
            camera_chases_[i] ? camera_chases_[i]->at(time) : goal(*camera_.follow[i], time);
    }
    return state;
}

double Rig::camera_next_break(double time) const {
    double next = min(next_break(camera_.parent, time), first_break(camera_.drives(), time));
    for (int i = 0; i < 2; ++i) {
        if (!camera_.follow[i]) continue;
        next = min(next, camera_chases_[i] ? camera_chases_[i]->next_break(time)
                                           : next_break(camera_.follow[i]->target, time));
    }
    return next;
}

double Rig::camera_phase(TimeSpan span) const {
    double phase = 0;
    for (const Drive* drive : camera_.drives()) phase = max(phase, drive->phase(span));
    phase += sweep(camera_.parent, span, 0).phase;
    for (const std::unique_ptr<Link>& link : camera_.follow) {
        if (link && !link->chase.lags()) phase += sweep(link->target, span, 0).phase;
    }
    return phase;
}

}  // namespace smear
