#pragma once

#include <filesystem>
#include <vector>

#include "scene/settings.hpp"
#include "sequence/reporter.hpp"

namespace smear {

struct DenoiseOptions {
    /// EXR files of one shot that have the guides pass, in any order.
    std::vector<std::filesystem::path> frames;
    /// A .exr or a .png, with #### unless there is one frame.
    std::filesystem::path output;
    Denoise mode = Denoise::film;
    bool half = false;
    int bit_depth = 8;
    std::optional<int> threads;
};

/// Writes each frame as a render with that denoising would have. All are checked before any is written.
void denoise_files(const DenoiseOptions& options, Reporter& reporter);

}  // namespace smear
