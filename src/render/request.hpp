#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "image/deep_image.hpp"
#include "image/pixel_rect.hpp"
#include "scene/settings.hpp"
#include "smear/image.hpp"

namespace smear {

/// Sample numbers from `first` to `last`, inclusive.
struct SampleRange {
    int first = 0;
    int last = 0;
};

struct FrameRequest {
    RenderSettings settings;
    int frame = 0;
    /// Lies within the image. The result has this size, and the pixels that the whole image has there.
    std::optional<PixelRect> crop;
    /// In place of 0 to `max_samples` - 1. It turns adaptive sampling off.
    std::optional<SampleRange> samples;
    /// In seconds; 0 is none. Every pixel gets at least one sample, and those taken are the first of the range.
    double time_limit = 0;
    /// Told the share of the frame that is done, from any thread but never from two at once.
    std::function<void(double)> on_progress;
    /// Nothing will read the motion in its `guides`, so a streamed scene need not give the frames beside it.
    bool stands_alone = false;
    /// It differs only in its crop from the request before it, whose pilot serves for it too.
    bool shares_pilot = false;
    /// The frame that will be asked for next, which a streamed scene then makes meanwhile.
    std::optional<int> next_frame;
};

struct FrameStats {
    double setup_seconds = 0;
    double trace_seconds = 0;
    /// The time in Open Image Denoise, and in temporal filtering.
    double denoise_seconds = 0;
    double steady_seconds = 0;
    std::uint64_t samples = 0;
    std::uint64_t rays = 0;
    std::uint64_t shadow_rays = 0;
    /// Samples that came out as NaN or negative and were made black. Each is a fault of the renderer.
    std::uint64_t scrubbed_samples = 0;
    /// The most that any pixel took, in whole steps. Without adaptive sampling, every pixel took this many.
    int samples_per_pixel = 0;
};

struct RenderedFrame {
    /// R, G, B, A, then the channels of the passes, with metadata on how it was rendered.
    Image image;
    /// If the settings ask for it.
    std::optional<DeepImage> deep;
    FrameStats stats;
};

}  // namespace smear
