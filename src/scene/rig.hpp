#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "animation/animated_value.hpp"
#include "animation/chase.hpp"
#include "base/number_range.hpp"
#include "math/affine.hpp"
#include "math/sweep.hpp"
#include "scene/optics.hpp"

namespace smear {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = ~NodeId{0};

/// A constraint: a `follow` overrides a node's world position, and an `aim` its world rotation.
struct Link {
    NodeId target = no_node;
    /// While there is no `target`, the name by which `SceneBuilder` finds it.
    std::string target_name;
    Vec3d offset;
    ChaseSettings chase;
    /// If set, a lagging constraint starts from the node's own transform and not at its goal.
    bool has_own_start = false;
    /// The indices of the copies that it is in, such as "[2][0]". `target_name` is looked up in those copies first.
    std::string indices;
};

/// How a node's transform is composed with its parent's.
enum class Composition : std::uint8_t {
    /// As `compose`, which never shears. Anywhere below a `matrix` node, matrices multiply all the same.
    per_axis,
    matrix
};

/// The transform from one copy of a repeated node to the next.
struct CopyStep {
    Vec3d translate;
    Vec3d rotate;

    [[nodiscard]] Pose times(double count) const { return {translate * count, Quat::from_euler(rotate * count)}; }
};

struct NodeSetup {
    std::string name;
    NodeId parent = no_node;
    Composition composition = Composition::per_axis;
    AnimatedValue translate;
    /// In degrees, as for `Quat::from_euler`.
    AnimatedValue rotate;
    AnimatedValue scale = Vec3d::all(1);
    /// Under `Composition::matrix`, this may take the place of those three, which are then left at their defaults.
    std::shared_ptr<const Affine> matrix;
    std::unique_ptr<Link> follow;
    /// An aimed node loses any shear: its matrix is that of its `world_pose`.
    std::unique_ptr<Link> aim;
    /// 1 or 0, and constant between breakpoints. At 0, no ray hits what is on the node or below it. No pose depends on
    /// it.
    AnimatedValue present = 1.0;
    /// If set, `step->times(copy)` is applied between the parent and this node, which saves a group node for each copy.
    std::shared_ptr<const CopyStep> step;
    std::uint32_t copy = 0;
    /// The node comes from a model file, and not from the scene itself.
    bool from_model = false;

    [[nodiscard]] NodeSetup clone() const;
    /// In the order of `pose_fields`.
    [[nodiscard]] std::array<AnimatedValue*, 3> animated_values() { return {&translate, &rotate, &scale}; }
    [[nodiscard]] std::array<const AnimatedValue*, 3> animated_values() const { return {&translate, &rotate, &scale}; }
};

struct CameraSetup {
    NodeId parent = no_node;
    AnimatedValue look_from;
    AnimatedValue look_at;
    AnimatedValue vup = Vec3d{0, 1, 0};
    AnimatedValue vfov = 90;
    AnimatedValue aperture_radius = 0;
    AnimatedValue focus_distance = 1;
    /// For `look_from` and `look_at`.
    std::array<std::unique_ptr<Link>, 2> follow;
    /// Its target's depth in the view takes the place of `focus_distance`.
    std::unique_ptr<Link> focus;
    /// Its rays are parallel, and `ortho_height` takes the place of `vfov`.
    bool orthographic = false;
    AnimatedValue ortho_height = 2;
    /// The depths of the near and far planes.
    AnimatedValue clip_start = 0.0;
    AnimatedValue clip_end = max_magnitude;
    /// How far the image's centre lies right of and above the axis, in image heights.
    AnimatedValue shift;
    Optics optics;

    [[nodiscard]] CameraSetup clone() const;
    [[nodiscard]] bool has_far_plane() const { return clip_end.motion || clip_end.fixed.x < max_magnitude; }
    /// In the order of `camera_fields`.
    [[nodiscard]] std::array<AnimatedValue*, 10> animated_values() {
        return {&look_from,      &look_at,      &vup,        &vfov,     &aperture_radius,
                &focus_distance, &ortho_height, &clip_start, &clip_end, &shift};
    }
    [[nodiscard]] std::array<const AnimatedValue*, 10> animated_values() const {
        return {&look_from,      &look_at,      &vup,        &vfov,     &aperture_radius,
                &focus_distance, &ortho_height, &clip_start, &clip_end, &shift};
    }
};

/// The camera's fields at one time, in world space.
struct CameraState {
    Vec3d look_from;
    Vec3d look_at{0, 0, -1};
    Vec3d vup{0, 1, 0};
    double vfov = 90;
    double aperture_radius = 0;
    double focus_distance = 1;
    /// Set for an orthographic camera.
    std::optional<double> ortho_height;
    double clip_start = 0;
    double clip_end = max_magnitude;
    /// Its z is 0.
    Vec3d shift;
    Optics optics;
};

/// The scene graph and the camera, as pure functions of time. Safe to share among threads.
///
/// A query about a node recurses through its parents and constraint targets. Every few nodes of a long chain is a
/// waypoint, whose recent results each thread memoises, so that querying all nodes takes linear time. A shallow graph
/// has no waypoints.
class Rig {
public:
    /// A parent comes before its children. Throws `InputError` if constraints form a cycle.
    Rig(std::vector<NodeSetup> nodes, CameraSetup camera);
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    // Replaces the camera, such as by one that is computed from the nodes. No other thread may be using the rig.
    void set_camera(CameraSetup camera);
    /// Sets the translation and scale of a node that has no dependents and no animation of its own.
    void place_leaf(NodeId node, const Vec3d& translate, const Vec3d& scale);

    [[nodiscard]] std::span<const NodeSetup> nodes() const { return nodes_; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] const NodeSetup& setup(NodeId node) const { return nodes_[node]; }
    [[nodiscard]] const CameraSetup& camera_setup() const { return camera_; }

    /// Whether the pose of the node, or of any above it, ever varies in time.
    [[nodiscard]] bool is_animated(NodeId node) const { return node != no_node && states_[node].animated; }
    /// Whether the node, or any above it, multiplies matrices, so that `world_pose` cannot describe it.
    [[nodiscard]] bool shears(NodeId node) const { return node != no_node && states_[node].shears; }
    /// If the node `shears`, the translation is exact, and the rest only the product of the rotations and of the
    /// scales.
    [[nodiscard]] Pose world_pose(NodeId node, double time) const;
    /// Exact for every node.
    [[nodiscard]] Affine world_matrix(NodeId node, double time) const { return placed(node, time).matrix; }
    /// The first jump or kink of the node's world matrix after `time`, or infinity.
    [[nodiscard]] double next_break(NodeId node, double time) const;
    /// Motion bounds for every point within `radius` of the node's origin, with `radius` in the node's own space.
    [[nodiscard]] Sweep sweep(NodeId node, TimeSpan span, double radius) const;
    /// An upper bound on the largest singular value of the node's world matrix over `span`.
    [[nodiscard]] double stretch(NodeId node, TimeSpan span) const;

    /// These depend on the `present` of the node and of all its ancestors.
    [[nodiscard]] bool is_present(NodeId node, double time) const;
    /// False if one of those is fixed at 0.
    [[nodiscard]] bool is_ever_present(NodeId node) const { return states_[node].ever_present; }
    /// The first time after `time` at which the node may appear or vanish, or infinity.
    [[nodiscard]] double next_toggle(NodeId node, double time) const;
    [[nodiscard]] bool comes_and_goes(NodeId node) const { return toggled_by(node) != no_node; }
    /// Whether rays may find what is on the node changed: it is animated, or comes and goes.
    [[nodiscard]] bool changes(NodeId node) const {
        return is_ever_present(node) && (is_animated(node) || comes_and_goes(node));
    }

    [[nodiscard]] bool camera_is_animated() const;
    [[nodiscard]] CameraState camera(double time) const;
    [[nodiscard]] double camera_next_break(double time) const;
    /// As `Sweep::phase`.
    [[nodiscard]] double camera_phase(TimeSpan span) const;

private:
    struct NodeState {
        bool animated = false;
        bool shears = false;
        bool is_waypoint = false;
        bool ever_present = true;
        /// The nearest node whose `present` is keyed, from this one up.
        NodeId toggled_by = no_node;
        /// For a still node that shears: its place in `still_matrices_`.
        std::uint32_t still_matrix = 0;
        /// The world pose of a still node, and the fixed parts of the local pose of an animated one.
        Pose pose;
        /// The simulations of constraints that lag, or null.
        std::unique_ptr<Chase<Vec3d>> follow;
        std::unique_ptr<Chase<Quat>> aim;
    };
    /// Both are computed in one pass up the graph, since an aim constraint makes each depend on the other.
    struct Placed {
        Pose pose;
        Affine matrix;
    };
    struct WorldBounds;

    void prepare(NodeId node);
    void prepare_presence(NodeId node);
    [[nodiscard]] NodeId toggled_by(NodeId node) const { return node == no_node ? no_node : states_[node].toggled_by; }
    void choose_waypoints(std::span<const NodeId> order);
    [[nodiscard]] std::unique_ptr<Chase<Vec3d>> make_follow(const Link* link, const Chase<Vec3d>::Goal& own) const;
    [[nodiscard]] Pose local_pose(NodeId node, double time) const;
    [[nodiscard]] Pose unlinked_pose(NodeId node, double time) const;
    [[nodiscard]] Placed unlinked_placed(NodeId node, double time) const;
    [[nodiscard]] Placed placed(NodeId node, double time) const;
    void apply_links(NodeId node, double time, Pose& pose) const;
    [[nodiscard]] Vec3d goal(const Link& link, double time) const;
    [[nodiscard]] Vec3d world_position(NodeId node, double time) const;
    [[nodiscard]] WorldBounds still_bounds(NodeId node) const;
    [[nodiscard]] WorldBounds world_bounds(NodeId node, TimeSpan span) const;
    [[nodiscard]] CameraState unlinked_camera(double time) const;

    // The uncached evaluation of an animated node, behind the queries of similar names.
    [[nodiscard]] Pose work_out_pose(NodeId node, double time) const;
    [[nodiscard]] Placed work_out_placed(NodeId node, double time) const;
    [[nodiscard]] Vec3d work_out_position(NodeId node, double time) const;
    [[nodiscard]] double work_out_break(NodeId node, double time) const;
    [[nodiscard]] WorldBounds work_out_bounds(NodeId node, TimeSpan span) const;

    std::vector<NodeSetup> nodes_;
    /// `first_subject_` plus a node's id is a cache key that is unique across all rigs.
    std::uint64_t first_subject_;
    std::vector<NodeState> states_;
    std::vector<Affine> still_matrices_;
    CameraSetup camera_;
    std::array<std::unique_ptr<Chase<Vec3d>>, 2> camera_chases_;
};

/// The one node of that name, or of a path such as "fox/Head", whose steps may skip nodes and leave out the indices of
/// copies. Throws an `InputError` that says why there is none.
NodeId find_node(const Rig& rig, std::string_view name);

}  // namespace smear
