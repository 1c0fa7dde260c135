#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "integrator/path_tracer.hpp"
#include "scene/posed_mesh.hpp"
#include "scene/view.hpp"

namespace smear {

/// The denoiser's motion vectors: from a frame's hits to the next and previous frames, mid-shutter to mid-shutter.
class FeatureMotion {
public:
    /// `scene` must outlive this.
    FeatureMotion(const Scene& scene, int frame, int image_height);

    /// For the next frame and then the previous: pixels right and up, and the depth there. All three are 0 if the point
    /// is absent or behind the camera then, or if there is a cut or no such frame.
    [[nodiscard]] std::array<Vec3d, 2> of(const Label& hit);

private:
    /// This frame, the next and the previous.
    static constexpr std::size_t moment_count = 3;

    /// An object's poses at the three times, over an interval of constant topology. A pose is empty where it is absent.
    struct Poses {
        TimeSpan during;
        std::array<std::optional<MeshPoser>, moment_count> mesh;
        std::array<std::optional<Affine>, moment_count> sphere;
    };
    [[nodiscard]] std::vector<Poses> poses_of(const Object& object) const;
    /// Projects the hit's surface point at one of the three times, as `View::project` does.
    [[nodiscard]] std::optional<Vec3d> seen_at(std::size_t moment, const Label& hit);

    /// Where the hit's point is at one of the three times, in world space.
    [[nodiscard]] std::optional<Vec3d> point_at(std::size_t moment, const Label& hit);

    const Scene& scene_;
    int image_height_;
    std::array<double, moment_count> times_{};
    std::array<std::optional<View>, moment_count> views_;
    std::unordered_map<std::uint32_t, std::vector<Poses>> objects_;
    std::unordered_map<std::uint32_t, CurveFollower> curves_;
};

}  // namespace smear
