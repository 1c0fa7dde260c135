#include "render/renderer.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <mutex>

#include "base/cancel.hpp"
#include "base/stopwatch.hpp"
#include "film/adaptive.hpp"

namespace smear {
namespace {

/// What one thread keeps from tile to tile.
struct Worker {
    PathTracer tracer;
    std::vector<PixelSamples> pixels;
    std::vector<SampleColor> colors{PathTracer::capacity};
    std::vector<FirstHit> hits{PathTracer::capacity};
    std::uint32_t queued = 0;
};

using Workers = tbb::enumerable_thread_specific<Worker>;

/// Tiles shrink until each thread has this many, so that none waits long for the last.
constexpr double wanted_tiles_per_thread = 256;

/// The rendering of one frame, in rounds that each give all unsettled pixels the same further samples.
class Exposure {
public:
    Exposure(const Frame& frame, const FrameRequest& request, Workers& workers)
        : frame_(frame),
          request_(request),
          settings_(request.settings),
          workers_(workers),
          range_(request.samples.value_or(SampleRange{0, settings_.max_samples - 1})),
          wanted_(request.crop.value_or(PixelRect{0, 0, settings_.width, settings_.height})),
          is_adaptive_(settings_.noise_threshold > 0 && !request.samples),
          area_(is_adaptive_ ? AdaptiveBlocks::covering(wanted_, settings_) : wanted_),
          film_(frame.stage().scene(), settings_, area_) {
        if (is_adaptive_) blocks_.emplace(frame, settings_, area_);
    }

    /// `clock` started with the frame.
    RenderedFrame run(const Stopwatch& clock) {
        const int total = range_.last - range_.first + 1;
        while (taken_ < total && active_share_ > 0) {
            const int goal = blocks_ ? blocks_->next_check() : total;
            const int count = min(goal - taken_, affordable_samples(clock));
            if (count == 0) break;
            const Stopwatch round_clock;
            run_round(count, clock);
            seconds_per_sample_ = round_clock.seconds() / count;
            taken_ += count;
            if (blocks_ && taken_ == goal && goal < total) active_share_ = blocks_->update(film_);
        }
        RenderedFrame result{film_.develop(wanted_), {}, stats_};
        if (settings_.deep) result.deep = film_.develop_deep(wanted_);
        if (request_.crop) result.image.placement = {wanted_.x, wanted_.y, settings_.width, settings_.height};
        result.stats.samples_per_pixel = taken_;
        return result;
    }

private:
    /// Under a time limit, rounds at most double, since each one's cost is guessed from the last.
    [[nodiscard]] int affordable_samples(const Stopwatch& clock) const {
        if (request_.time_limit == 0) return max_samples_per_pixel;
        if (taken_ == 0) return 1;
        const double fitting = (request_.time_limit - clock.seconds()) / seconds_per_sample_;
        return static_cast<int>(std::clamp<double>(fitting < 2 ? fitting : fitting * 0.75, 0, taken_));
    }

    void run_round(int count, const Stopwatch& clock) {
        const double pixels = static_cast<double>(area_.width) * area_.height;
        const double tile_pixels = max(pixels / (wanted_tiles_per_thread * tbb::this_task_arena::max_concurrency()),
                                       double{PathTracer::capacity} / count);
        const int size = min(settings_.tile_size,
                             static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(sqrt(tile_pixels))))));
        const int columns = (area_.width + size - 1) / size, rows = (area_.height + size - 1) / size;
        const std::uint64_t before = stats_.samples;
        const std::function<double()> progress = [&] {
            const double done = taken_ + static_cast<double>(stats_.samples - before) / (pixels * active_share_);
            const double by_time = request_.time_limit > 0 ? clock.seconds() / request_.time_limit : 0;
            return min(max(done / (range_.last - range_.first + 1), by_time), 1.0);
        };
        const auto render_tiles = [&](const tbb::blocked_range<int>& tiles) {
            Worker& worker = workers_.local();
            worker.pixels.clear();
            worker.queued = 0;
            for (int tile = tiles.begin(); tile < tiles.end(); ++tile) {
                const int left = tile % columns * size, top = tile / columns * size;
                for (int y = area_.y + top; y < area_.y + min(top + size, area_.height); ++y) {
                    for (int x = area_.x + left; x < area_.x + min(left + size, area_.width); ++x) {
                        if (!blocks_ || blocks_->is_active(x, y)) queue(worker, x, y, count, progress);
                    }
                }
            }
            flush(worker, progress);
        };
        tbb::parallel_for(tbb::blocked_range<int>(0, columns * rows), render_tiles, tbb::simple_partitioner());
    }

    void queue(Worker& worker, int x, int y, int count, const std::function<double()>& progress) {
        auto first = static_cast<std::uint32_t>(range_.first + taken_);
        for (auto left = static_cast<std::uint32_t>(count); left > 0;) {
            const std::uint32_t part = min(left, PathTracer::capacity - worker.queued);
            worker.pixels.push_back({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), first, part});
            worker.queued += part;
            first += part;
            left -= part;
            if (worker.queued == PathTracer::capacity) flush(worker, progress);
        }
    }

    void flush(Worker& worker, const std::function<double()>& progress) {
        if (worker.queued == 0) return;
        throw_if_cancelled();
        const std::span<FirstHit> hits = std::span(worker.hits).first(film_.needs_first_hits() ? worker.queued : 0);
        const RayCounts rays =
            worker.tracer.trace(frame_, settings_, request_.frame, worker.pixels, worker.colors, hits);
        std::size_t first = 0;
        for (const PixelSamples& pixel : worker.pixels) {
            film_.add(pixel, std::span(worker.colors).subspan(first, pixel.count),
                      hits.empty() ? hits : hits.subspan(first, pixel.count));
            first += pixel.count;
        }
        worker.pixels.clear();

        const std::scoped_lock lock(mutex_);
        stats_.samples += std::exchange(worker.queued, 0);
        stats_.rays += rays.closest;
        stats_.shadow_rays += rays.shadow;
        if (request_.on_progress) request_.on_progress(progress());
    }

    const Frame& frame_;
    const FrameRequest& request_;
    const RenderSettings& settings_;
    Workers& workers_;
    SampleRange range_;
    PixelRect wanted_;
    bool is_adaptive_;
    PixelRect area_;
    Film film_;
    std::optional<AdaptiveBlocks> blocks_;

    int taken_ = 0;
    double active_share_ = 1;
    double seconds_per_sample_ = 0;
    std::mutex mutex_;
    FrameStats stats_;
};

void record_render(const Scene& scene, const FrameRequest& request, RenderedFrame& result) {
    const TimeSpan exposure = scene.timeline.shutter(request.frame).exposure;
    const CameraState camera = scene.rig->camera(exposure.start);
    const auto list = [](const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };
    const int first_sample = request.samples ? request.samples->first : 0;
    std::map<std::string, std::string>& metadata = result.image.metadata;
    metadata["smear/version"] = SMEAR_VERSION;
    metadata["smear/frame"] = std::to_string(request.frame);
    metadata["smear/shutter"] = fmt::format("[{}, {}]", exposure.start, exposure.end);
    metadata["smear/samples"] = std::to_string(result.stats.samples_per_pixel);
    if (request.samples || request.settings.noise_threshold == 0) {
        metadata["smear/sample_ranges"] =
            fmt::format("{}..{}", first_sample, first_sample + result.stats.samples_per_pixel - 1);
    }
    metadata["smear/seed"] = std::to_string(request.settings.seed);
    metadata["smear/camera"] = fmt::format(
        R"({{"look_from": {}, "look_at": {}, "vup": {}, "vfov": {}, "aperture_radius": {}, "focus_distance": {}}})",
        list(camera.look_from), list(camera.look_at), list(camera.vup), camera.vfov, camera.aperture_radius,
        camera.focus_distance);
}

}  // namespace

struct Renderer::State {
    const Scene& scene;
    tbb::task_arena arena;
    std::optional<Stage> stage;
    Workers workers;

    State(const Scene& its_scene, int threads) : scene(its_scene), arena(threads) {}
};

Renderer::Renderer(const Scene& scene, int threads)
    : state_(
          std::make_unique<State>(scene, min(threads > 0 ? threads : max_threads, tbb::info::default_concurrency()))) {}

Renderer::~Renderer() = default;

RenderedFrame Renderer::render(const FrameRequest& request) {
    return state_->arena.execute([&] {
        const Stopwatch clock;
        const Scene& scene = state_->scene;
        const Shutter shutter = scene.timeline.shutter(request.frame);
        const Vec3d origin = choose_origin(*scene.rig, shutter.exposure.start);
        if (!state_->stage || state_->stage->origin() != origin) state_->stage.emplace(scene, origin);
        const RenderSettings& settings = request.settings;
        const Frame frame(*state_->stage, shutter, double{1} * settings.width * settings.height * settings.max_samples);
        const double setup_seconds = clock.seconds();

        RenderedFrame result = Exposure(frame, request, state_->workers).run(clock);
        result.stats.setup_seconds = setup_seconds;
        result.stats.trace_seconds = clock.seconds() - setup_seconds;
        record_render(scene, request, result);
        return result;
    });
}

}  // namespace smear
