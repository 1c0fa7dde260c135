#pragma once

#include <array>
#include <cstdint>

#include "image/color.hpp"
#include "lights/light_strategy.hpp"
#include "scene/passes.hpp"
#include "smear/denoise.hpp"

namespace smear {

enum class PixelFilter { blackman_harris, box };
enum class Integrator { path_trace, normals };
/// Which measure of a colour a clamp limits: its largest channel, or the mean of the three.
enum class ClampBy { largest, mean };
/// Whether data AOVs such as depth and motion come from one of the colour's samples, or from a ray at the frame's time.
enum class Labels { blurred, sharp };

inline constexpr int max_samples_per_pixel = 1 << 24;
inline constexpr int max_threads = 4096;

/// Cycles' Fast GI, which puts ambient occlusion in place of a path's later bounces.
struct FastGi {
    /// The scattering whose ray is the last. 0 is off.
    int depth = 0;
    /// That ray sees the environment, times `factor`, if it meets nothing within `distance`.
    double distance = 10;
    double factor = 1;
};

/// The pass `mist` is ((distance - start) / depth) ^ falloff, within 0 and 1.
struct Mist {
    double start = 5;
    double depth = 25;
    double falloff = 2;
};

/// A scene's `render` block.
struct RenderSettings {
    int width = 800;
    int height = 450;
    int max_samples = 200;
    /// So deep that Russian roulette ends paths, and not this.
    int max_depth = 1024;
    /// The same limit for each bit of `LobeKind`, from the lowest, or 0 for none.
    std::array<int, 4> max_depths{};
    /// The most transparent surfaces that a path and one of its shadow rays pass between them, or 0 for any number.
    int max_transparent_depth = 0;
    double noise_threshold = 0;
    int min_samples = 16;
    int adaptive_step = 16;
    PixelFilter filter = PixelFilter::blackman_harris;
    /// Multiplies the filter's width.
    double filter_scale = 1;
    std::uint64_t seed = 0;
    bool lock_noise = false;
    int threads = 0;
    int tile_size = 32;
    bool transparent_background = false;
    Display display;
    /// The limits on light that has scattered at most once, and more than once. 0 is off.
    double clamp_direct = 0;
    double clamp_indirect = 0;
    ClampBy clamp_by = ClampBy::largest;
    /// Multiplies all light, after the clamps.
    double gain = 1;
    /// Whether a path that a matte surface has just scattered goes on by glossy reflection, and by refraction.
    bool reflective_caustics = true;
    bool refractive_caustics = true;
    /// If not, photons carry the caustics of every frame that has any, and no clamp dims them.
    bool clamps_caustics = true;
    /// Path regularisation: after a BSDF sample whose pdf is below this, a path sees surfaces as rougher. 0 is off.
    double filter_glossy = 0;
    /// That holds for solid glass too.
    bool filter_glass = false;
    /// Whether paths may learn from a pilot, and whether photons may carry caustics, in the frames where that pays.
    bool guiding = true;
    bool photons = true;
    FastGi fast_gi;
    Integrator integrator = Integrator::path_trace;
    LightStrategy light_strategy = LightStrategy::mis;
    Passes passes;
    Mist mist;
    /// How far the pass `ambient_occlusion` looks.
    double occlusion_distance = 10;
    Labels labels = Labels::blurred;
    bool deep = false;
    /// A `Renderer` leaves this to `DenoisedShot`.
    Denoise denoise = Denoise::off;
};

}  // namespace smear
