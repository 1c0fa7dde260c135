#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "animation/property.hpp"
#include "materials/graph/program.hpp"

namespace smear {

struct Sun {
    /// Toward the sun; of any length but 0.
    AnimatedValue direction = Vec3d{0, 1, 0};
    /// The irradiance at normal incidence.
    AnimatedValue irradiance = Vec3d{};
    /// Its angular diameter, in degrees.
    AnimatedValue angle = 0.53;
    /// Whether it casts shadows.
    bool shadows = true;
    /// As in `RayRules`, but for `shadow`.
    std::uint32_t unseen_by = 0;
    std::string light_group;
};

struct alignas(32) SunRow {
    Vec3f direction;
    Rgb irradiance;
    float angle = 0;
};

inline constexpr std::array<Property<Sun>, 3> sun_properties{{
    {{.name = "direction", .follows_spline = true}, &Sun::direction, offsetof(SunRow, direction)},
    {color_field("irradiance"), &Sun::irradiance, offsetof(SunRow, irradiance)},
    {number_field("angle", {0, 180}), &Sun::angle, offsetof(SunRow, angle)},
}};

/// The programs of an environment whose colour is a graph. Each has three outputs.
struct EnvironmentGraph {
    /// The sun of a sky node, which is too small to be found in a map of the dome.
    struct Sun {
        Program radiance;
        Vec3f direction;
        /// Its angular diameter, in radians.
        float size = 0;
    };

    /// It shows that sun to camera rays alone.
    Program dome;
    std::optional<Sun> sun;
};

/// The light that arrives from infinitely far away.
struct Environment {
    /// `color` times `intensity` is the constant radiance, or the scale of `map` if there is one.
    AnimatedValue color = Vec3d{};
    AnimatedValue intensity = 1.0;
    /// Latitude-longitude, with its centre along -Z and +X to the right of that.
    std::shared_ptr<const Bitmap> map;
    /// Turns the map about its pole, in degrees.
    AnimatedValue rotate = 0.0;
    std::optional<Sun> sun;
    /// The map's pole is +Z, and its centre is along +Y.
    bool is_z_up = false;
    /// If set, it takes the place of `map`, and is not turned.
    std::shared_ptr<const EnvironmentGraph> graph;
    /// As in `Sun`, which these do not apply to.
    std::uint32_t unseen_by = 0;
    std::string light_group;
};

struct alignas(32) EnvironmentRow {
    Rgb color;
    float intensity = 0;
    float rotate = 0;
};

inline constexpr std::array<Property<Environment>, 3> environment_properties{{
    {color_field("color"), &Environment::color, offsetof(EnvironmentRow, color)},
    {number_field("intensity", NumberRange::not_negative()), &Environment::intensity,
     offsetof(EnvironmentRow, intensity)},
    {number_field("rotate", {}), &Environment::rotate, offsetof(EnvironmentRow, rotate)},
}};

/// Throws an `InputError` that starts with the name of what is wrong.
void check_environment(const Environment& environment);

}  // namespace smear
