#pragma once

#include <cstdint>
#include <span>

#include "animation/property.hpp"

#include "lights/ray_rules.hpp"

namespace smear {

struct Program;

enum class LightKind { point, spot, area, sun };

/// An analytic light, which blocks no ray. It shines along its node's +Z.
struct Light {
    /// A node of the rig.
    std::uint32_t node = 0;
    LightKind kind = LightKind::point;
    /// The intensity of a point or spot light (its irradiance at distance 1), or the radiance of an area light.
    AnimatedValue color = Vec3d::all(1);
    /// For a sun, this is its angular diameter in degrees.
    AnimatedValue radius = 0.0;
    /// A spot light falls off between these two angles, in degrees from its axis.
    AnimatedValue inner_angle = 0.0;
    AnimatedValue outer_angle = 45.0;
    /// An area light's extent along X and Y, or the factors by which a spot's beam is stretched along them.
    AnimatedValue size = Vec3d{1, 1, 0};
    /// The full angle, in degrees, within which an area light shines.
    AnimatedValue spread = 180.0;
    bool is_ellipse = false;
    /// The area gives no light of its own, and marks an opening through which the environment is sampled.
    bool is_portal = false;
    RayRules rules{.unseen_by = RayKind::camera};
    /// It is a point light so far away that it stands for a directional light.
    bool is_distant = false;
    /// A point or spot light is a disc that faces whatever it lights, and not a sphere.
    bool soft_falloff = false;
    /// A spot's rim fades by a smooth step, and not by a square.
    bool has_smooth_rim = false;
    /// If set, its three outputs multiply `color`. It runs that many seconds late.
    std::shared_ptr<const Program> graph;
    double graph_delay = 0;

    /// Takes the rules of a node above it, as far as they are for lights.
    void inherit(const RayRules& above) {
        rules.unseen_by |= above.unseen_by & RayRules::scattered;
        rules.link = above.link;
        rules.light_group = above.light_group;
    }
};

struct alignas(32) LightRow {
    Rgb color;
    float radius = 0;
    float inner_angle = 0;
    /// For an area light, this is its spread.
    float outer_angle = 0;
    Vec2f size;
};

/// The properties that a light of that kind has.
std::span<const Property<Light>> light_properties(LightKind kind);

/// Throws an `InputError` that starts with the name of what is wrong.
void check_light(const Light& light);

}  // namespace smear
