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

FrameRequest DenoisedShot::band_of(int frame, int top) const {
    FrameRequest band = request_;
    band.frame = frame;
    band.stands_alone = band.settings.denoise == Denoise::frame && !band.settings.passes.has(guides_row);
    band.settings.passes.add(guides_row);
    const int reach = band.settings.denoise == Denoise::frame ? 0 : temporal_radius;
    if (const auto next = std::ranges::upper_bound(frames_, frame - reach); next != frames_.end())
        band.next_frame = max(frame + 1, *next - reach);
    const int width = band.settings.width, height = band.settings.height,
              rows = std::clamp(band_pixels / width, 1, height - top);
    band.crop = {0, top, width, rows};
    band.shares_pilot = top > 0;
    band.time_limit = request_.time_limit * rows / height;
    if (request_.on_progress)
        band.on_progress = [=, this](double done) { request_.on_progress((top + done * rows) / height); };
    return band;
}

Image DenoisedShot::trace(int frame) {
    early_start_.wait();
    const bool is_started = std::exchange(early_frame_, std::nullopt) == frame;
    if (const std::exception_ptr failure = std::exchange(early_failure_, nullptr); failure && is_started)
        std::rethrow_exception(failure);
    FrameStats& stats = stats_[frame] = {};
    Image whole;
    for (int top = 0; top < request_.settings.height;) {
        const RenderedFrame traced =
            top == 0 && is_started ? renderer_.finish() : renderer_.render(band_of(frame, top));
        if (top == 0) whole = blank_like(traced.image, request_.settings.width, request_.settings.height);
        copy_pixels(traced.image, {0, 0, whole.width, traced.image.height}, whole, top);
        add_stats(stats, traced.stats);
        top += traced.image.height;
    }
    whole.metadata["smear/samples"] = std::to_string(stats.samples_per_pixel);
    start_next(frame);
    return whole;
}

void DenoisedShot::start_next(int frame) {
    // A film's first frame is followed by the neighbours before it. A large frame has no memory to spare.
    const bool is_in_order = leading_frame_ && (request_.settings.denoise == Denoise::frame || frame > leading_frame_);
    const std::optional<int> next = band_of(frame, 0).next_frame;
    if (!is_in_order || !next || !std::ranges::binary_search(frames_, *next) ||
        double{1} * request_.settings.width * request_.settings.height > 8 * band_pixels)
        return;
    early_frame_ = next;
    early_start_.run([this, band = band_of(*next, 0)] {
        try {
            renderer_.start(band);
        } catch (...) {
            early_failure_ = std::current_exception();
        }
    });
}

RenderedFrame DenoisedShot::render(int frame, bool goes_on) {
    leading_frame_ = goes_on ? std::optional(frame) : std::nullopt;
    Denoiser::Result result;
    renderer_.arena().run([&] {
        try {
            result = denoiser_.denoise(frame);
        } catch (...) {
            early_start_.wait();
            throw;
        }
        early_start_.wait();
    });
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
