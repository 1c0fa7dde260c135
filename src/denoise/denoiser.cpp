#include "denoise/denoiser.hpp"

#include <list>
#include <stdexcept>

#include "base/stopwatch.hpp"
#include "denoise/own_light.hpp"

namespace smear {

Denoiser::Entry* Denoiser::entry_for(int frame, bool is_wanted) {
    if (const auto known = window_.find(frame); known != window_.end() && (known->second.waiting || !is_wanted))
        return &known->second;
    std::optional<Image> image = setup_.fetch(frame);
    if (!image) return nullptr;
    const Stopwatch clock;
    if (is_wanted && setup_.keeps_noisy) keep_noisy_color(*image);
    Entry& entry = window_[frame] = {clean_frame(*image, setup_.display, setup_.keeps_guides, filter_)};
    if (is_wanted) entry.waiting = {std::move(*image), clock.seconds()};
    return &entry;
}

Denoiser::Result Denoiser::denoise(int frame) {
    const int reach = setup_.mode == Denoise::film ? temporal_radius : 0;
    std::erase_if(window_, [&](const auto& entry) { return abs(entry.first - frame) > reach; });
    Entry* own = entry_for(frame, true);
    if (own == nullptr || !own->waiting) throw std::logic_error("a frame to denoise is missing");
    Result result = *std::exchange(own->waiting, std::nullopt);

    Neighbourhood neighbours;
    std::list<CleanFrame> rescaled;
    for (const int side : {1, 0}) {
        const CleanFrame* last = &own->clean;
        for (int step = 1; step <= reach && last->leads_to(side); ++step) {
            const int other = side == 0 ? frame + step : frame - step;
            const Entry* entry = entry_for(other, side == 0 && setup_.is_wanted(other));
            if (entry == nullptr) break;
            last = &entry->clean;
            if (last->scale.gain != own->clean.scale.gain)
                last = &rescaled.emplace_back(last->on_scale(own->clean.scale));
            neighbours[side].push_back(last);
        }
    }
    const Stopwatch clock;
    LightShares shares = own->clean.shares ? *own->clean.shares : LightShares{};
    Grid<Float4> tones = temporally_filtered(own->clean, neighbours, shares);
    if (reach > 0) window_.erase(frame - reach);
    keep_own_light(own->clean, tones);
    replace_color(result.image, setup_.display, own->clean, tones, shares);
    window_.erase(frame - reach);
    result.steady_seconds = clock.seconds();
    result.image.metadata["smear/denoise"] = setup_.mode == Denoise::film ? "film" : "frame";
    return result;
}

Image denoised_alone(Image image, const Display& display, bool keeps_guides, int threads) {
    const auto fetch = [&](int) { return std::move(image); };
    return Denoiser({Denoise::frame, display, fetch, [](int) { return true; }, keeps_guides}, threads).denoise(0).image;
}

}  // namespace smear
