#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "integrator/path_tracer.hpp"
#include "scene/posed_mesh.hpp"

namespace smear {

/// How many pixels right and up the points that one frame's samples saw have moved one frame later.
class MotionVectors {
public:
    /// `scene` must outlive this.
    MotionVectors(const Scene& scene, int frame, int image_height);

    /// Zero if by then the point is behind the camera, or has jumped, vanished or been cut away.
    [[nodiscard]] std::array<double, 2> of(const FirstHit& hit);

private:
    /// Whether the node, or for `no_node` the camera, jumps after `time` and before it is next seen.
    [[nodiscard]] bool jumps(NodeId node, double time);

    /// Where the point is on an object that deforms, if it has got there without a jump.
    [[nodiscard]] std::optional<Vec3d> deformed_point(const FirstHit& hit, double next_time);

    const Scene& scene_;
    int image_height_;
    double frame_seconds_;
    /// Under a shutter that opens early, the next frame's time is more than a frame after a sample's.
    double next_frame_time_;
    TimeSpan watched_;
    std::unordered_map<NodeId, std::vector<double>> jumps_;
    /// By object.
    std::unordered_map<std::uint32_t, std::vector<MeshInMotion>> meshes_;
};

}  // namespace smear
