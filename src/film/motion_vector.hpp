#pragma once

#include <optional>
#include <unordered_map>

#include "integrator/path_tracer.hpp"
#include "scene/posed_mesh.hpp"
#include "scene/view.hpp"

namespace smear {

/// Follows the points that one frame's labels saw into the next frame, or into the one before.
class MotionVectors {
public:
    enum class Toward { previous = -1, next = 1 };

    /// `scene` must outlive this.
    MotionVectors(const Scene& scene, const RenderSettings& settings, int frame, Toward toward);

    struct Arrival {
        /// In pixels, right and up.
        Vec2<double> shift;
        /// In pixels from the centre of the image, right and down.
        Vec2<double> place;
        /// Along the camera's axis.
        double depth = 0;
        double time = 0;
    };
    /// None if by then the point is behind the camera, or has jumped, vanished or been cut away.
    [[nodiscard]] std::optional<Arrival> of(const Label& hit);

    /// Holds the time of every arrival.
    [[nodiscard]] TimeSpan arrivals() const { return arrivals_; }

private:
    /// What has been worked out for one time. Sharp labels all share two.
    struct Moment {
        double time = std::numeric_limits<double>::quiet_NaN();
        View view;
        std::unordered_map<NodeId, Affine> matrices;
        std::unordered_map<const MeshInMotion*, MeshPoser> meshes;
    };

    [[nodiscard]] std::optional<Arrival> arrival_at(double time, const Label& hit);
    /// Where the point is at `then_`, if it gets there without a jump within `between`.
    [[nodiscard]] std::optional<Vec3d> moved_point(const Label& hit, TimeSpan between);
    [[nodiscard]] std::optional<Vec3d> deformed_point(const Label& hit, TimeSpan between);
    /// Whether the node, or for `no_node` the camera, jumps after the span's start and up to its end.
    [[nodiscard]] bool jumps(NodeId node, TimeSpan between);
    void set_time(Moment& moment, double time) const;

    const Scene& scene_;
    int image_height_;
    /// Negative toward the previous frame.
    double frame_seconds_;
    Shutter shutter_;
    TimeSpan arrivals_;
    /// Under a shutter that opens early, the next frame's time is more than a frame after a sample's.
    double next_frame_time_ = -infinity;
    TimeSpan watched_;
    Moment now_;
    Moment then_;
    std::unordered_map<NodeId, std::vector<double>> jumps_;
    /// By object.
    std::unordered_map<std::uint32_t, std::vector<MeshInMotion>> meshes_;
};

}  // namespace smear
