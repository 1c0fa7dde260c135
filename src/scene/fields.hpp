#pragma once

#include <array>

#include "animation/field.hpp"

namespace smear {

inline constexpr std::array<Field, 3> pose_fields{{
    {.name = "translate", .follows_spline = true, .accumulates = true},
    {.name = "rotate", .turns = true, .accumulates = true},
    {.name = "scale", .form = Field::Form::triple_or_number},
}};

inline constexpr Field vfov_field{.name = "vfov", .form = Field::Form::number, .range = {0, 180, true, true}};
inline constexpr Field ortho_height_field{
    .name = "ortho_height", .form = Field::Form::number, .range = NumberRange::positive()};

inline constexpr std::array<Field, 10> camera_fields{{
    {.name = "look_from", .follows_spline = true, .accumulates = true},
    {.name = "look_at", .follows_spline = true, .accumulates = true},
    {.name = "vup"},
    vfov_field,
    {.name = "aperture_radius", .form = Field::Form::number, .range = NumberRange::not_negative()},
    {.name = "focus_distance", .form = Field::Form::number, .range = NumberRange::positive()},
    ortho_height_field,
    {.name = "clip_start", .form = Field::Form::number, .range = NumberRange::not_negative()},
    {.name = "clip_end", .form = Field::Form::number, .range = NumberRange::positive()},
    {.name = "shift", .form = Field::Form::pair, .range = {-1e6, 1e6}},
}};

}  // namespace smear
