#include "render/label_tracer.hpp"

#include "base/cancel.hpp"
#include "scene/cuts.hpp"

namespace smear {

LabelTracer::LabelTracer(const PreparedScene& prepared, const FrameRequest& request, Film& film)
    : scene_(prepared.scene()), film_(film), settings_(request.settings), vectors_([this, frame = request.frame] {
          return MotionVectors(scene_, settings_, frame, MotionVectors::Toward::next);
      }) {
    settings_.max_depth = 0;
    const double rays = double{1} * settings_.width * settings_.height;
    if (film.needs_sharp_labels()) now_.emplace(prepared, closed_shutter(scene_, request.frame), rays);
    if (!film.needs_occlusion()) return;
    const TimeSpan span = vectors_.local().arrivals();
    later_.emplace(prepared.serves(span) ? prepared : later_prepared_.emplace(scene_, prepared.origin(), span),
                   Shutter{span}, rays);
}

void LabelTracer::trace(Worker& worker, const PixelRect& tile) {
    std::vector<Vec2<int>> pixels;
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        for (int x = tile.x; x < tile.x + tile.width; ++x) pixels.push_back({x, y});
    }
    for (std::size_t first = 0; first < pixels.size(); first += PathTracer::capacity) {
        throw_if_cancelled();
        const auto batch =
            std::span(pixels).subspan(first, min<std::size_t>(PathTracer::capacity, pixels.size() - first));
        if (now_) add_sharp_labels(worker, batch);
        if (later_) add_occlusion(worker, batch);
    }
}

PinholeRay LabelTracer::centre_of(Vec2<int> pixel) const {
    return {static_cast<float>(2 * pixel.x + 1 - settings_.width) / 2,
            static_cast<float>(2 * pixel.y + 1 - settings_.height) / 2};
}

void LabelTracer::add_sharp_labels(Worker& worker, std::span<const Vec2<int>> pixels) {
    std::vector<PinholeRay> pinhole_rays(pixels.size());
    std::ranges::transform(pixels, pinhole_rays.begin(), [this](Vec2<int> pixel) { return centre_of(pixel); });
    worker.tracer.look(*now_, settings_, pinhole_rays, worker.hits);
    for (std::size_t i = 0; i < pixels.size(); ++i) film_.set_sharp_label(pixels[i].x, pixels[i].y, worker.hits[i]);
}

bool LabelTracer::hides(const Label& found, const Label& point, double depth) const {
    if (found.object == no_index || point.object == no_index) return found.object != no_index;
    // A ray that grazes the point's own surface may meet it a little early.
    constexpr double own_slack = 1e-3, other_slack = 1e-5;
    if (found.object != point.object) return found.depth < depth * (1 - other_slack);
    const bool is_flat = std::holds_alternative<MeshPointer>(scene_.objects[point.object].shape);
    return !(is_flat && found.triangle == point.triangle) && found.depth < depth * (1 - own_slack);
}

void LabelTracer::add_occlusion(Worker& worker, std::span<const Vec2<int>> pixels) {
    MotionVectors& vectors = vectors_.local();
    const TimeSpan span = vectors.arrivals();
    std::vector<PinholeRay> pinhole_rays;
    std::vector<std::pair<Vec2<int>, double>> pixels_and_depths;
    for (const Vec2<int> pixel : pixels) {
        const Label& point = *film_.label_at(pixel.x, pixel.y);
        const std::optional<MotionVectors::Arrival> arrival = vectors.of(point);
        film_.set_occluded(pixel.x, pixel.y, true);
        if (!arrival || abs(arrival->place.x) > settings_.width / 2.0 || abs(arrival->place.y) > settings_.height / 2.0)
            continue;
        PinholeRay pinhole_ray{static_cast<float>(arrival->place.x), static_cast<float>(arrival->place.y)};
        if (point.object == no_index && scene_.rig->camera_setup().orthographic) pinhole_ray = centre_of(pixel);
        if (span.duration() > 0) pinhole_ray.time = static_cast<float>((arrival->time - span.start) / span.duration());
        pinhole_rays.push_back(pinhole_ray);
        pixels_and_depths.emplace_back(pixel, arrival->depth);
    }
    if (!pinhole_rays.empty()) worker.tracer.look(*later_, settings_, pinhole_rays, worker.hits);
    for (std::size_t i = 0; i < pinhole_rays.size(); ++i) {
        const auto [pixel, depth] = pixels_and_depths[i];
        film_.set_occluded(pixel.x, pixel.y, hides(worker.hits[i], *film_.label_at(pixel.x, pixel.y), depth));
    }
}

}  // namespace smear
