#pragma once

#include "base/frame_list.hpp"
#include "base/number_range.hpp"
#include "image/image_file.hpp"
#include "scene/settings.hpp"

/// The ranges of `RenderSettings` and of the `Timeline`.
namespace smear::limits {

inline constexpr IntegerRange image_side{1, max_image_side};
inline constexpr IntegerRange samples{1, max_samples_per_pixel};
/// Sample dimensions are numbered by depth, within 20 bits.
inline constexpr IntegerRange max_depth{0, 100'000};
inline constexpr IntegerRange threads{0, max_threads};
inline constexpr NumberRange noise_threshold = NumberRange::not_negative();
/// A path counts its scatterings of each kind in a byte.
inline constexpr IntegerRange max_depth_of_kind{1, 255};
inline constexpr NumberRange filter_scale{0, 100};
inline constexpr NumberRange clamp = NumberRange::not_negative();
inline constexpr NumberRange gain = NumberRange::not_negative();
inline constexpr NumberRange filter_glossy = NumberRange::not_negative();
inline constexpr NumberRange exposure{-100, 100};

inline constexpr IntegerRange frame_count{1, max_listed_frames};
inline constexpr IntegerRange first_frame{-1'000'000'000, 1'000'000'000};
inline constexpr NumberRange fps{1e-6, 1e9};
inline constexpr NumberRange shutter_angle{0, 360};
inline constexpr NumberRange shutter_ramp{0, 0.5};
inline constexpr NumberRange rolling_shutter = NumberRange::not_negative();

}  // namespace smear::limits
