#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "render/request.hpp"

namespace smear {

struct ImageSize {
    int width = 0;
    int height = 0;
};

/// What to render of a scene, and where to. Whatever is not set comes from the scene.
struct JobOptions {
    /// Images or videos; each may hold `####` and `{layer}`.
    std::vector<std::filesystem::path> outputs;
    /// Ascending.
    std::vector<int> frames;
    /// The one frame was asked for as a picture, and so needs no number in its name.
    bool single_frame = false;
    /// Leave out the layers that are rendered once for all frames.
    bool no_stills = false;

    std::optional<int> samples_per_pixel;
    std::optional<ImageSize> size;
    std::optional<std::uint64_t> seed;
    std::optional<int> threads;
    std::optional<Passes> passes;
    std::optional<Denoise> denoise;
    bool deep = false;
    bool half = false;
    /// Of PNG files. The frames of a video may need more.
    int bit_depth = 8;

    /// In seconds for each frame; 0 is none.
    double time_limit = 0;
    std::optional<SampleRange> samples;
    std::optional<PixelRect> crop;

    /// Keep the files that are whole and up to date.
    bool resume = false;
    /// Replace a video even if it then has fewer of its frames.
    bool overwrite = false;
};

}  // namespace smear
