#pragma once

#include <array>
#include <cstddef>

#include "animation/property.hpp"

#include "materials/graph/program.hpp"

namespace smear {

class GridSequence;

/// A medium at one time.
struct alignas(32) MediumRow {
    Rgb sigma_a;
    float g = 0;
    Rgb sigma_s;
    float density = 0;
    Rgb emission;
};

/// The programs of a medium whose coefficients are shader nodes. They read its grids as attributes.
struct MediumGraph {
    /// Its outputs are the extinction, the scattering, the emission and g.
    Program whole;
    /// The extinction alone, for shadow rays.
    Program extinction;
    bool glows = false;
};

/// A participating medium, as a scene describes it. Its coefficients and emission are per scene unit of length, and are
/// multiplied by `density` and by the grid's value.
struct Medium {
    AnimatedValue sigma_a = Vec3d{};
    AnimatedValue sigma_s = Vec3d{};
    /// The Henyey-Greenstein asymmetry parameter: the mean cosine of the scattering angle.
    AnimatedValue g = 0.0;
    AnimatedValue emission = Vec3d{};
    AnimatedValue density = 1.0;

    /// If set, it takes the place of all those.
    std::shared_ptr<const MediumGraph> graph;
    /// Null if it has no file.
    std::shared_ptr<const GridSequence> grid;
    /// These place the grid's centre in the space of the shape that it fills, in the order of `pose_fields`.
    std::array<AnimatedValue, 3> pose{Vec3d{}, Vec3d{}, Vec3d::all(1)};
};

inline constexpr std::array<Property<Medium>, 5> medium_properties{{
    {color_field("sigma_a"), &Medium::sigma_a, offsetof(MediumRow, sigma_a)},
    {color_field("sigma_s"), &Medium::sigma_s, offsetof(MediumRow, sigma_s)},
    {number_field("g", {-0.99, 0.99}), &Medium::g, offsetof(MediumRow, g)},
    {color_field("emission"), &Medium::emission, offsetof(MediumRow, emission)},
    {number_field("density_multiplier", NumberRange::not_negative()), &Medium::density, offsetof(MediumRow, density)},
}};

}  // namespace smear
