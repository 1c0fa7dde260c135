#include "denoise/denoised_shot.hpp"

#include <algorithm>

#include "render/arena.hpp"

namespace smear {
namespace {

/// A film takes several times the memory of its picture, so a large frame is traced in bands of about this many pixels.
constexpr int band_pixels = 1 << 19;

/// Copies a part of one image to the rows from `top` on of another, which is as wide as that and has the same channels.
void copy_pixels(const Image& from, const PixelRect& part, Image& to, int top) {
    for (std::size_t c = 0; c < from.channels.size(); ++c) {
        for (std::ptrdiff_t y = 0; y < part.height; ++y)
            std::copy_n(from.channels[c].values.begin() + (part.y + y) * from.width + part.x, part.width,
                        to.channels[c].values.begin() + (top + y) * to.width);
    }
}

Image blank_like(const Image& model, int width, int height) {
    Image image{width, height, {}, model.metadata};
    for (const Channel& channel : model.channels)
        image.channels.push_back({channel.name, std::vector<float>(image.pixel_count())});
    return image;
}

void add_stats(FrameStats& sum, const FrameStats& part) {
    sum.setup_seconds += part.setup_seconds;
    sum.trace_seconds += part.trace_seconds;
    sum.samples += part.samples;
    sum.rays += part.rays;
    sum.shadow_rays += part.shadow_rays;
    sum.scrubbed_samples += part.scrubbed_samples;
    sum.samples_per_pixel = max(sum.samples_per_pixel, part.samples_per_pixel);
}

}  // namespace

DenoisedShot::DenoisedShot(Renderer& renderer, FrameRequest request, std::vector<int> frames, bool keeps_noisy)
    : renderer_(renderer),
      request_(std::move(request)),
      frames_(std::move(frames)),
      denoiser_({request_.settings.denoise, request_.settings.display, [this](int frame) { return trace(frame); },
                 [this](int frame) { return frames_.empty() || std::ranges::binary_search(frames_, frame); },
                 request_.settings.passes.has(guides_row), keeps_noisy},
                renderer.arena().threads()) {}

Image DenoisedShot::trace(int frame) {
    FrameRequest band = request_;
    band.frame = frame;
    band.stands_alone = band.settings.denoise == Denoise::frame && !band.settings.passes.has(guides_row);
    band.settings.passes.add(guides_row);
    const int reach = band.settings.denoise == Denoise::frame ? 0 : temporal_radius;
    if (const auto next = std::ranges::upper_bound(frames_, frame - reach); next != frames_.end())
        band.next_frame = max(frame + 1, *next - reach);
    const int width = band.settings.width, height = band.settings.height, rows = max(band_pixels / width, 1);
    FrameStats& stats = stats_[frame] = {};
    Image whole;
    for (int top = 0; top < height; top += rows) {
        const PixelRect part{0, top, width, min(rows, height - top)};
        band.crop = part;
        band.shares_pilot = top > 0;
        band.time_limit = request_.time_limit * part.height / height;
        if (request_.on_progress)
            band.on_progress = [&](double done) { request_.on_progress((top + done * part.height) / height); };
        const RenderedFrame traced = renderer_.render(band);
        if (top == 0) whole = blank_like(traced.image, width, height);
        copy_pixels(traced.image, {0, 0, width, part.height}, whole, top);
        add_stats(stats, traced.stats);
    }
    whole.metadata["smear/samples"] = std::to_string(stats.samples_per_pixel);
    return whole;
}

RenderedFrame DenoisedShot::render(int frame) {
    Denoiser::Result result;
    renderer_.arena().run([&] { result = denoiser_.denoise(frame); });
    RenderedFrame rendered{std::move(result.image), {}, stats_.at(frame)};
    std::erase_if(stats_, [&](const auto& entry) { return abs(entry.first - frame) > temporal_radius; });
    rendered.stats.denoise_seconds = result.clean_seconds;
    rendered.stats.steady_seconds = result.steady_seconds;
    if (const std::optional<PixelRect>& crop = request_.crop) {
        Image part = blank_like(rendered.image, crop->width, crop->height);
        copy_pixels(rendered.image, *crop, part, 0);
        part.placement = {crop->x, crop->y, rendered.image.width, rendered.image.height};
        rendered.image = std::move(part);
    }
    return rendered;
}

}  // namespace smear
