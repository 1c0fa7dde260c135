#pragma once

#include <cstdint>
#include <span>

#include "animation/property.hpp"

namespace smear {

struct Program;

enum class LightKind { point, spot, area };

/// An analytic light: it blocks no ray, and the camera does not see it. It shines along its node's +Z.
struct Light {
    /// A node of the rig.
    std::uint32_t node = 0;
    LightKind kind = LightKind::point;
    /// The intensity of a point or spot light (its irradiance at distance 1), or the radiance of an area light.
    AnimatedValue color = Vec3d::all(1);
    AnimatedValue radius = 0.0;
    /// A spot light falls off between these two angles, in degrees from its axis.
    AnimatedValue inner_angle = 0.0;
    AnimatedValue outer_angle = 45.0;
    /// An area light's extent along X and Y.
    AnimatedValue size = Vec3d{1, 1, 0};
    /// It is a point light so far away that it stands for a directional light.
    bool is_distant = false;
    /// A point or spot light is a disc that faces whatever it lights, and not a sphere.
    bool soft_falloff = false;
    /// A spot's rim fades by a smooth step, and not by a square.
    bool has_smooth_rim = false;
    /// If set, its three outputs multiply `color`. It runs that many seconds late.
    std::shared_ptr<const Program> graph;
    double graph_delay = 0;
};

struct alignas(32) LightRow {
    Rgb color;
    float radius = 0;
    float inner_angle = 0;
    float outer_angle = 0;
    Vec2f size;
};

/// The properties that a light of that kind has.
std::span<const Property<Light>> light_properties(LightKind kind);

/// Throws an `InputError` that starts with the name of what is wrong.
void check_light(const Light& light);

}  // namespace smear
