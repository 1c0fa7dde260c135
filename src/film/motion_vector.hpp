#pragma once

#include <optional>
#include <unordered_map>

#include "integrator/path_tracer.hpp"
#include "scene/posed_mesh.hpp"
#include "scene/view.hpp"

namespace smear {

/// Computes motion vectors, by following the surface points of one frame's labels into the next or the previous frame.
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
    /// Returns where the point is in the other frame, or nothing if it is then behind the camera, has jumped or
    /// vanished, or if there is a camera cut.
    [[nodiscard]] std::optional<Arrival> of(const Label& hit);

    /// An interval that contains the time of every `Arrival`.
    [[nodiscard]] TimeSpan arrivals() const { return arrivals_; }

private:
    /// The camera and poses cached for one time. All sharp labels share the same two times.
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
    std::unordered_map<std::uint32_t, CurveFollower> curves_;
};

}  // namespace smear
