#include "math/affine_parts.hpp"
#include "scene/rig.hpp"
#include "scene/rig_memory.hpp"

namespace smear {
namespace {

double straight_norm(const Vec3d& axes) { return length(axes); }
double largest_axis(const Vec3d& axes) { return max_of(axes); }
/// The sum of three Euler angles bounds the angle of their product.
double summed_radians(const Vec3d& angles) { return radians(angles.x + angles.y + angles.z); }

/// An estimate of the total angle turned over the span. `reach` alone misses a swing there and back, but is the only
/// finite bound that some curves have.
double turned_angle(const Travel& turn, TimeSpan span) {
    return std::isfinite(turn.speed) ? min(turn.speed * span.duration(), 4 * turn.reach) : turn.reach;
}

double scale_distortion(const Vec3d& scale) {
    const Vec3d sizes = abs_each(scale);
    return min_of(sizes) > 0 ? max_of(sizes) / min_of(sizes) : infinity;
}

}  // namespace

struct Rig::WorldBounds {
    Travel position;
    /// These two are of `world_pose`.
    Travel rotation;
    Factor scale{1};
    /// Of `world_matrix`, as a factor on the vectors that it maps.
    Factor linear{1};
    /// As `Sweep::tilt`.
    double tilt = 0;
    /// As `smear::distortion`, of both the matrix and the pose.
    double distortion = 1;
    double ringing = 0;
    /// As `Sweep::phase`, of the position alone, which is all that a constraint takes from its target.
    double position_phase = 0;
};

Rig::WorldBounds Rig::still_bounds(NodeId node) const {
    const NodeState& state = states_[node];
    const Factor scale{max_of(abs_each(state.pose.scale))};
    if (!state.shears) return {.scale = scale, .linear = scale, .distortion = scale_distortion(state.pose.scale)};
    const Affine& matrix = still_matrices_[state.still_matrix];
    return {.scale = scale,
            .linear = {spectral_norm_bound(matrix)},
            .distortion = max(distortion(matrix), scale_distortion(state.pose.scale))};
}

Rig::WorldBounds Rig::world_bounds(NodeId node, TimeSpan span) const {
    if (node == no_node) return {};
    const NodeState& state = states_[node];
    if (!state.animated) return still_bounds(node);
    if (!state.is_waypoint) return work_out_bounds(node, span);
    return recalled(first_subject_ + node, span, [&] { return work_out_bounds(node, span); });
}

Rig::WorldBounds Rig::work_out_bounds(NodeId node, TimeSpan span) const {
    const NodeState& state = states_[node];
    const NodeSetup& setup = nodes_[node];
    double frequency = 0;
    const auto local = [&](const AnimatedValue& animated, const Vec3d& fixed, auto norm) {
        if (!animated.motion) return Factor{norm(abs_each(fixed))};
        const MotionBounds field = animated.motion->bounds(span);
        frequency = max(frequency, field.frequency);
        return field_factor(field, norm);
    };
    Factor translation = local(setup.translate, state.pose.translation, straight_norm);
    if (setup.step) translation.size += length(setup.step->translate) * setup.copy;
    const Factor scale = local(setup.scale, state.pose.scale, largest_axis);
    const Travel turn = local(setup.rotate, {}, summed_radians).travel;
    WorldBounds bounds = world_bounds(setup.parent, span);
    bounds.ringing += frequency * span.duration();
    bounds.position_phase = bounds.ringing + turned_angle(bounds.rotation, span);
    bounds.position = bounds.position + (bounds.linear * translation).travel;
    bounds.rotation = bounds.rotation + turn;
    bounds.scale = bounds.scale * scale;

    if (setup.follow) {
        const WorldBounds leader =
            state.follow ? WorldBounds{state.follow->travel(span)} : world_bounds(setup.follow->target, span);
        bounds.position = leader.position;
        bounds.position_phase = leader.position_phase;
        bounds.ringing += leader.position_phase;
    }
    if (setup.aim) {
        // The position still swings with the rotation that the aim replaces.
        bounds.ringing += turned_angle(bounds.rotation, span);
        if (state.aim) {
            bounds.rotation = state.aim->travel(span);
        } else {
            const WorldBounds target = world_bounds(setup.aim->target, span);
            bounds.ringing += target.position_phase;
            bounds.rotation = facing_travel(goal(*setup.aim, span.start) - world_position(node, span.start),
                                            bounds.position.reach + target.position.reach);
        }
    }

    if (state.shears && !setup.aim) {
        const Factor own = setup.matrix ? Factor{spectral_norm_bound(*setup.matrix)} : turning_factor(turn) * scale;
        bounds.linear = bounds.linear * own;
        bounds.tilt = scale.travel.reach > 0 ? pi : min(pi, bounds.tilt + bound_product(bounds.distortion, turn.reach));
    } else {
        bounds.linear = turning_factor(bounds.rotation) * bounds.scale;
        bounds.tilt = bounds.scale.travel.reach > 0 ? pi : bounds.rotation.reach;
    }
    bounds.distortion *= setup.matrix         ? distortion(*setup.matrix)
                         : setup.scale.motion ? infinity
                                              : scale_distortion(state.pose.scale);
    return bounds;
}

Sweep Rig::sweep(NodeId node, TimeSpan span, double radius) const {
    const WorldBounds bounds = world_bounds(node, span);
    const Travel point = bounds.position + (bounds.linear * Factor{radius}).travel;
    return {point.reach, point.acceleration, bounds.ringing + turned_angle(bounds.rotation, span), bounds.tilt};
}

double Rig::stretch(NodeId node, TimeSpan span) const { return world_bounds(node, span).linear.size; }

double Rig::camera_phase(TimeSpan span) const {
    double phase = 0;
    for (const AnimatedValue* animated : camera_.animated_values()) phase = max(phase, animated->phase(span));
    phase += sweep(camera_.parent, span, 0).phase;
    if (camera_.focus) phase += sweep(camera_.focus->target, span, 0).phase;
    for (const std::unique_ptr<Link>& link : camera_.follow) {
        if (link && !link->chase.lags()) phase += sweep(link->target, span, 0).phase;
    }
    return phase;
}

}  // namespace smear
