#pragma once

#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

// The functions below bound a scene's objects by their exact surfaces. Absent objects and shadow catchers are left out.

bool only_catches_shadows(const Scene& scene, const Object& object);

/// The support function: for each direction, its greatest dot product with any point at any of the times, or minus
/// infinity if there is none. An animated object is visited at each time and a static one once. The number of visits is
/// added to `visits` if that is given.
std::vector<double> reach_along(const Scene& scene, std::span<const double> times, std::span<const Vec3d> directions,
                                std::size_t* visits = nullptr);

Box3d bounds_at(const Scene& scene, std::span<const double> times);
inline Box3d bounds_at(const Scene& scene, double time) { return bounds_at(scene, std::span(&time, 1)); }

/// Sample times that cover all of the scene's frames: a few for each frame, or fewer if much geometry moves.
std::vector<double> times_over_shot(const Scene& scene);

/// The bounds of the shapes, the local lights and the camera at the times from `times_over_shot`.
Box3d bounds_of_everything(const Scene& scene);

}  // namespace smear
