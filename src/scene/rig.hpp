#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "animation/chase.hpp"
#include "math/sweep.hpp"

namespace smear {

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = ~NodeId{0};

/// A `follow` or an `aim`, which overrides a world position or rotation.
struct Link {
    NodeId target = no_node;
    Vec3d offset;
    ChaseSettings chase;
    /// It starts from where the transform puts it, and not on its goal.
    bool has_own_start = false;
};

/// Channels that are fixed, or that a motion drives.
struct Drive {
    Channels fixed;
    /// Null if nothing varies.
    std::unique_ptr<const Motion> motion;

    [[nodiscard]] Moment at(double time) const { return motion ? motion->at(time) : Moment{fixed}; }
};

struct NodeSetup {
    std::string name;
    NodeId parent = no_node;
    Drive drive;
    std::unique_ptr<Link> follow;
    std::unique_ptr<Link> aim;
};

struct CameraSetup {
    NodeId parent = no_node;
    Drive drive;
    /// For `look_from` and `look_at`.
    std::array<std::unique_ptr<Link>, 2> follow;
};

/// The six camera fields at one time, in world space.
struct CameraState {
    Vec3d look_from;
    Vec3d look_at{0, 0, -1};
    Vec3d vup{0, 1, 0};
    double vfov = 90;
    double aperture_radius = 0;
    double focus_distance = 1;
};

/// The graph of transforms and the camera, as pure functions of time. Safe to share among threads.
class Rig {
public:
    /// A parent comes before its children. Throws `InputError` if links form a cycle.
    Rig(std::vector<NodeSetup> nodes, CameraSetup camera);
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] const NodeSetup& setup(NodeId node) const { return nodes_[node]; }
    [[nodiscard]] const CameraSetup& camera_setup() const { return camera_; }

    /// Whether the node, or any above it, ever varies in time.
    [[nodiscard]] bool is_animated(NodeId node) const { return node != no_node && states_[node].animated; }
    [[nodiscard]] Pose world_pose(NodeId node, double time) const;
    /// The first jump or kink of the node's world pose after `time`, or infinity.
    [[nodiscard]] double next_break(NodeId node, double time) const;
    /// Bounds for every point within `radius` of the node's origin, in the node's own space.
    [[nodiscard]] Sweep sweep(NodeId node, TimeSpan span, double radius) const;

    [[nodiscard]] bool camera_is_animated() const;
    [[nodiscard]] CameraState camera(double time) const;
    [[nodiscard]] double camera_next_break(double time) const;
    /// As `Sweep::phase`.
    [[nodiscard]] double camera_phase(TimeSpan span) const;

private:
    struct NodeState {
        bool animated = false;
        /// The world pose of a still node, and the local pose of an animated one that has no motion of its own.
        Pose pose;
        /// For links that lag.
        std::unique_ptr<Chase<Vec3d>> follow;
        std::unique_ptr<Chase<Quat>> aim;
    };
    struct WorldBounds {
        Travel position;
        Travel rotation;
        Factor scale{1};
        double ringing = 0;
    };

    void prepare(NodeId node);
    [[nodiscard]] std::unique_ptr<Chase<Vec3d>> make_follow(const Link* link, const Chase<Vec3d>::Goal& own) const;
    [[nodiscard]] Pose unlinked_pose(NodeId node, double time) const;
    [[nodiscard]] Vec3d goal(const Link& link, double time) const;
    [[nodiscard]] Vec3d world_position(NodeId node, double time) const;
    [[nodiscard]] WorldBounds world_bounds(NodeId node, TimeSpan span) const;
    [[nodiscard]] CameraState unlinked_camera(double time) const;

    std::vector<NodeSetup> nodes_;
    std::vector<NodeState> states_;
    CameraSetup camera_;
    std::array<std::unique_ptr<Chase<Vec3d>>, 2> camera_chases_;
};

}  // namespace smear
