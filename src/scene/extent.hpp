#pragma once

#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

// How far a scene's objects reach, by their true surfaces. What is absent or only catches shadows is left out.

bool only_catches_shadows(const Scene& scene, const Object& object);

/// For each direction, its greatest dot product with any point at any of the times; minus infinity if there is none.
/// It visits what changes at each of the times and all else once, and adds the count to `visits` if that is given.
std::vector<double> reach_along(const Scene& scene, std::span<const double> times, std::span<const Vec3d> directions,
                                std::size_t* visits = nullptr);

Box3d bounds_at(const Scene& scene, std::span<const double> times);
inline Box3d bounds_at(const Scene& scene, double time) { return bounds_at(scene, std::span(&time, 1)); }

/// Times that stand for all that the scene's frames show: a few for each frame, or fewer if much of it moves.
std::vector<double> times_over_shot(const Scene& scene);

/// Holds the shapes, the lights and the camera at those times.
Box3d bounds_of_everything(const Scene& scene);

}  // namespace smear
