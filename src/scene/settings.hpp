#pragma once

#include <cstdint>

#include "image/color.hpp"
#include "lights/light_strategy.hpp"
#include "scene/passes.hpp"
#include "smear/denoise.hpp"

namespace smear {

enum class PixelFilter { blackman_harris, box };
enum class Integrator { path_trace, normals };
/// Whether data AOVs such as depth and motion come from one of the colour's samples, or from a ray at the frame's time.
enum class Labels { blurred, sharp };

inline constexpr int max_samples_per_pixel = 1 << 24;
inline constexpr int max_threads = 4096;

/// A scene's `render` block.
struct RenderSettings {
    int width = 800;
    int height = 450;
    int max_samples = 200;
    /// So deep that Russian roulette ends paths, and not this.
    int max_depth = 1024;
    double noise_threshold = 0;
    int min_samples = 16;
    int adaptive_step = 16;
    PixelFilter filter = PixelFilter::blackman_harris;
    std::uint64_t seed = 0;
    bool lock_noise = false;
    int threads = 0;
    int tile_size = 32;
    bool transparent_background = false;
    Display display;
    /// 0 is off.
    double clamp_indirect = 0;
    /// Path regularisation: after a BSDF sample whose pdf is below this, a path sees surfaces as rougher. 0 is off.
    double filter_glossy = 0;
    Integrator integrator = Integrator::path_trace;
    LightStrategy light_strategy = LightStrategy::mis;
    Passes passes;
    Labels labels = Labels::blurred;
    bool deep = false;
    /// A `Renderer` leaves this to `DenoisedShot`.
    Denoise denoise = Denoise::off;
};

}  // namespace smear
