#include "scene/rig.hpp"

#include <atomic>

#include "math/affine_parts.hpp"
#include "scene/node_order.hpp"
#include "scene/rig_memory.hpp"
#include "scene/view.hpp"

namespace smear {
namespace {

/// A node becomes a waypoint if others depend on it, and evaluating it would visit this many nodes.
constexpr int longest_walk = 8;

std::uint64_t reserve_subjects(std::size_t count) {
    static std::atomic<std::uint64_t> next{0};
    return next.fetch_add(count);
}

bool any_varies(std::span<const AnimatedValue* const> animated_values) {
    return std::ranges::any_of(animated_values,
                               [](const AnimatedValue* animated) { return animated->motion != nullptr; });
}

double first_break(std::span<const AnimatedValue* const> animated_values, double time) {
    double next = infinity;
    for (const AnimatedValue* animated : animated_values) next = min(next, animated->next_break(time));
    return next;
}

std::unique_ptr<Link> clone_link(const std::unique_ptr<Link>& link) {
    return link ? std::make_unique<Link>(*link) : nullptr;
}

}  // namespace

NodeSetup NodeSetup::clone() const {
    return {name,    parent, composition, translate, rotate, scale, matrix, clone_link(follow), clone_link(aim),
            present, step,   copy,        from_model};
}

CameraSetup CameraSetup::clone() const {
    return {parent,
            look_from,
            look_at,
            vup,
            vfov,
            aperture_radius,
            focus_distance,
            {clone_link(follow[0]), clone_link(follow[1])},
            clone_link(focus),
            orthographic,
            ortho_height,
            clip_start,
            clip_end,
            shift,
            optics};
}

Rig::Rig(std::vector<NodeSetup> nodes, CameraSetup camera)
    : nodes_(std::move(nodes)), first_subject_(reserve_subjects(nodes_.size())), states_(nodes_.size()) {
    const std::vector<NodeId> order = dependency_order(nodes_);
    for (const NodeId node : order) prepare(node);
    choose_waypoints(order);
    set_camera(std::move(camera));
}

void Rig::place_leaf(NodeId node, const Vec3d& translate, const Vec3d& scale) {
    nodes_[node].translate = translate;
    nodes_[node].scale = scale;
    prepare(node);
}

void Rig::set_camera(CameraSetup camera) {
    camera_ = std::move(camera);
    camera_chases_ = {
        make_follow(camera_.follow[0].get(), [this](double time) { return unlinked_camera(time).look_from; }),
        make_follow(camera_.follow[1].get(), [this](double time) { return unlinked_camera(time).look_at; })};
}

void Rig::prepare(NodeId node) {
    const NodeSetup& setup = nodes_[node];
    NodeState& state = states_[node];
    prepare_presence(node);
    state.shears = setup.composition == Composition::matrix || shears(setup.parent);
    state.pose = setup.matrix ? without_shear(*setup.matrix)
                              : Pose{setup.translate.fixed, Quat::from_euler(setup.rotate.fixed), setup.scale.fixed};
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
    if (any_varies(setup.animated_values()) || is_animated(setup.parent) || varies(setup.follow.get()) ||
        varies(setup.aim.get()))
        return;
    // The node is static, so any time will do. Minus infinity is before any chase starts.
    const Placed still = placed(node, -infinity);
    state.pose = still.pose;
    state.still_matrix = static_cast<std::uint32_t>(still_matrices_.size());
    if (state.shears) still_matrices_.push_back(still.matrix);
    state.animated = false;
}

void Rig::choose_waypoints(std::span<const NodeId> order) {
    std::vector<int> walks(nodes_.size(), 1);
    for (const NodeId node : order) {
        const NodeSetup& setup = nodes_[node];
        const auto target = [](const std::unique_ptr<Link>& link) { return link ? link->target : no_node; };
        for (const NodeId needed : {setup.parent, target(setup.follow), target(setup.aim)}) {
            if (!is_animated(needed)) continue;
            states_[needed].is_waypoint = walks[needed] >= longest_walk;
            if (!states_[needed].is_waypoint) walks[node] += walks[needed];
        }
    }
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

Rig::Placed Rig::unlinked_placed(NodeId node, double time) const {
    const NodeSetup& setup = nodes_[node];
    const Pose local = local_pose(node, time);
    Placed parent = placed(setup.parent, time);
    if (setup.step) {
        const Pose stand = setup.step->times(setup.copy);
        parent = {compose(parent.pose, stand), parent.matrix * Affine::of(stand)};
    }
    Placed own{compose(parent.pose, local), parent.matrix * (setup.matrix ? *setup.matrix : Affine::of(local))};
    own.pose.translation = own.matrix.translation;
    return own;
}

Pose Rig::unlinked_pose(NodeId node, double time) const {
    if (states_[node].shears) return unlinked_placed(node, time).pose;
    const NodeSetup& setup = nodes_[node];
    const Pose local = local_pose(node, time);
    const auto under_parent = [&](const Pose& pose) {
        return setup.parent == no_node ? pose : compose(world_pose(setup.parent, time), pose);
    };
    return setup.step ? compose(under_parent(setup.step->times(setup.copy)), local) : under_parent(local);
}

Vec3d Rig::goal(const Link& link, double time) const { return world_position(link.target, time) + link.offset; }

Vec3d Rig::world_position(NodeId node, double time) const {
    const NodeState& state = states_[node];
    if (!state.animated) return state.pose.translation;
    if (state.follow) return state.follow->at(time);
    if (!state.is_waypoint) return work_out_position(node, time);
    return recalled(first_subject_ + node, {time, time}, [&] { return work_out_position(node, time); });
}

Vec3d Rig::work_out_position(NodeId node, double time) const {
    const Link* follow = nodes_[node].follow.get();
    return follow != nullptr ? goal(*follow, time) : unlinked_pose(node, time).translation;
}

void Rig::apply_links(NodeId node, double time, Pose& pose) const {
    const NodeSetup& setup = nodes_[node];
    const NodeState& state = states_[node];
    if (setup.follow) pose.translation = world_position(node, time);
    if (setup.aim) pose.rotation = state.aim ? state.aim->at(time) : facing(goal(*setup.aim, time) - pose.translation);
}

Pose Rig::world_pose(NodeId node, double time) const {
    if (!states_[node].animated) return states_[node].pose;
    if (!states_[node].is_waypoint) return work_out_pose(node, time);
    return recalled(first_subject_ + node, {time, time}, [&] { return work_out_pose(node, time); });
}

Pose Rig::work_out_pose(NodeId node, double time) const {
    Pose pose = unlinked_pose(node, time);
    apply_links(node, time, pose);
    return pose;
}

Rig::Placed Rig::placed(NodeId node, double time) const {
    if (node == no_node) return {};
    const NodeState& state = states_[node];
    if (!state.shears) {
        const Pose pose = world_pose(node, time);
        return {pose, Affine::of(pose)};
    }
    if (!state.animated) return {state.pose, still_matrices_[state.still_matrix]};
    if (!state.is_waypoint) return work_out_placed(node, time);
    return recalled(first_subject_ + node, {time, time}, [&] { return work_out_placed(node, time); });
}

Rig::Placed Rig::work_out_placed(NodeId node, double time) const {
    Placed own = unlinked_placed(node, time);
    apply_links(node, time, own.pose);
    own.matrix.translation = own.pose.translation;
    if (nodes_[node].aim) own.matrix = Affine::of(own.pose);
    return own;
}

double Rig::next_break(NodeId node, double time) const {
    if (!is_animated(node)) return infinity;
    if (!states_[node].is_waypoint) return work_out_break(node, time);
    return recalled(first_subject_ + node, {time, time}, [&] { return work_out_break(node, time); });
}

double Rig::work_out_break(NodeId node, double time) const {
    const NodeSetup& setup = nodes_[node];
    const NodeState& state = states_[node];
    double next = min(next_break(setup.parent, time), first_break(setup.animated_values(), time));
    if (setup.follow)
        next = min(next, state.follow ? state.follow->next_break(time) : next_break(setup.follow->target, time));
    if (setup.aim) next = min(next, state.aim ? state.aim->next_break(time) : next_break(setup.aim->target, time));
    return next;
}

bool Rig::camera_is_animated() const {
    return any_varies(camera_.animated_values()) || is_animated(camera_.parent) ||
           (camera_.focus && is_animated(camera_.focus->target)) ||
           std::ranges::any_of(camera_.follow, [this](const std::unique_ptr<Link>& link) {
               return link && (is_animated(link->target) || link->chase.lags());
           });
}

CameraState Rig::unlinked_camera(double time) const {
    const Placed parent = placed(camera_.parent, time);
    const Vec3d vup = camera_.vup.at(time);
    return {parent.matrix.apply(camera_.look_from.at(time)),
            parent.matrix.apply(camera_.look_at.at(time)),
            shears(camera_.parent) ? parent.matrix.apply_linear(vup) : parent.pose.rotation.rotate(vup),
            camera_.vfov.at(time).x,
            camera_.aperture_radius.at(time).x,
            camera_.focus_distance.at(time).x,
            camera_.orthographic ? std::optional(camera_.ortho_height.at(time).x) : std::nullopt,
            camera_.clip_start.at(time).x,
            camera_.clip_end.at(time).x,
            camera_.shift.at(time),
            camera_.optics};
}

CameraState Rig::camera(double time) const {
    CameraState state = unlinked_camera(time);
    for (int i = 0; i < 2; ++i) {
        if (!camera_.follow[i]) continue;
        (i == 0 ? state.look_from : state.look_at) =
            camera_chases_[i] ? camera_chases_[i]->at(time) : goal(*camera_.follow[i], time);
    }
    if (camera_.focus) {
        const View view = make_view(state);
        state.focus_distance = abs(dot(goal(*camera_.focus, time) - view.origin, view.forward));
    }
    return state;
}

double Rig::camera_next_break(double time) const {
    double next = min(next_break(camera_.parent, time), first_break(camera_.animated_values(), time));
    if (camera_.focus) next = min(next, next_break(camera_.focus->target, time));
    for (int i = 0; i < 2; ++i) {
        if (!camera_.follow[i]) continue;
        next = min(next, camera_chases_[i] ? camera_chases_[i]->next_break(time)
                                           : next_break(camera_.follow[i]->target, time));
    }
    return next;
}

}  // namespace smear
