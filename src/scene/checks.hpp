#pragma once

#include "base/place.hpp"
#include "scene/scene.hpp"

namespace smear {

// The checks that `SceneBuilder` makes on each part in isolation. Each throws an `InputError` that starts with `place`.

void check_settings(const RenderSettings& settings, const Place& place);
void check_timeline(const Timeline& timeline, const Place& place);
/// The shutter of a still.
void check_exposure(TimeSpan exposure, const Place& place);

/// Returns how many material slots it uses, which is at least one.
std::size_t check_mesh(const Mesh& mesh, const Place& place);

inline constexpr int most_nodes = 10'000'000;
/// Throws if `count` exceeds `most_nodes`.
void check_node_count(double count, const Place& place);

/// These two do not check constraints (`Link`).
void check_transform(const NodeSetup& node, const Place& place);
void check_camera(const CameraSetup& camera, const Place& place);
/// Checks everything but the constraint's target.
void check_link(const Link& link, const Timeline& timeline, const Place& place);

}  // namespace smear
