#pragma once

#include "scene/scene.hpp"
#include "smear/scene_file.hpp"

namespace smear {

/// What a scene holds, less what is never present or only catches shadows.
struct SceneStats {
    std::size_t instances = 0;
    std::size_t animated_instances = 0;
    std::uint64_t triangles = 0;
    /// In world space, of what is present at the start of the first frame.
    double area = 0;
    Box3d bounds;
};

SceneStats scene_stats(const Scene& scene);

Matrix matrix_of(const Affine& map);
inline Matrix matrix_of(const Pose& pose) { return matrix_of(Affine::of(pose)); }

/// For a picture of that size.
Camera describe_camera(const CameraState& state, int width, int height);

}  // namespace smear
