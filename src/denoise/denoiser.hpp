#pragma once

#include <functional>
#include <map>
#include <optional>

#include "denoise/steady.hpp"
#include "scene/settings.hpp"

namespace smear {

/// Denoises frames of one shot through a sliding window. If they are asked for in order, its memory is flat and it
/// fetches each frame once. A frame's pixels do not depend on what else is asked for.
class Denoiser {
public:
    struct Setup {
        /// Not `off`.
        Denoise mode = Denoise::film;
        Display display;
        /// Returns a frame with its `guides` pass, or nothing if there is no such frame.
        std::function<std::optional<Image>(int frame)> fetch;
        /// Whether a frame will be asked for, and is not only a neighbour.
        std::function<bool(int frame)> is_wanted;
        /// Whether results keep the `guides` pass, and the `noisy.*` channels.
        bool keeps_guides = false;
        bool keeps_noisy = true;
    };

    /// Its work runs in the caller's arena, which has that many threads.
    Denoiser(Setup setup, int threads) : setup_(std::move(setup)), filter_(threads) {}

    struct Result {
        Image image;
        /// The time spent on spatial denoising, and on temporal filtering.
        double clean_seconds = 0;
        double steady_seconds = 0;
    };
    /// `fetch` must have this frame.
    [[nodiscard]] Result denoise(int frame);

private:
    struct Entry {
        CleanFrame clean;
        /// The image, held until it is asked for. Its R, G and B are freed meanwhile.
        std::optional<Result> waiting;
    };
    /// Null if there is no such frame.
    Entry* entry_for(int frame, bool is_wanted);

    Setup setup_;
    FrameFilter filter_;
    std::map<int, Entry> window_;
};

/// Cleans one frame that has its `guides` pass, with no neighbours. It runs as a `Denoiser` does, and keeps the noisy
/// colour.
Image denoised_alone(Image image, const Display& display, bool keeps_guides, int threads);

}  // namespace smear
