#include "render/renderer.hpp"

#include <stdexcept>

#include "compile/build_cache.hpp"
#include "render/arena.hpp"
#include "render/frame_render.hpp"
#include "scene/cuts.hpp"

namespace smear {

namespace {

bool needs_neighbours(const FrameRequest& request) {
    return request.settings.passes.follow_points() ||
           (request.settings.passes.has(guides_row) && !request.stands_alone);
}

}  // namespace

struct Renderer::State {
    const Scene& scene;
    /// What is traced: that scene, or a part of its stream.
    std::shared_ptr<const Scene> traced;
    Arena arena;
    BuildCache cache;
    /// The scene's revision when the members below were built.
    std::uint64_t revision = 0;
    std::optional<OriginChooser> origins;
    std::optional<PreparedScene> prepared;
    Workers workers;
    std::optional<FrameGuide> guide;
    std::optional<FrameRender> frame_render;

    State(const Scene& its_scene, int threads) : scene(its_scene), arena(threads) {}

    FrameRender& current() {
        if (!frame_render || revision != scene.revision)
            throw std::logic_error("no frame of the scene has been started");
        return *frame_render;
    }
};

Renderer::Renderer(const Scene& scene, int threads) : state_(std::make_unique<State>(scene, threads)) {}

Renderer::~Renderer() = default;

void Renderer::start(const FrameRequest& request) {
    state_->frame_render.reset();
    if (!request.shares_pilot) state_->guide.reset();
    state_->arena.run([&] {
        const Stopwatch clock;
        const int reach = needs_neighbours(request) ? 1 : 0;
        std::shared_ptr<const Scene> traced = scene_for(state_->scene, request.frame - reach, request.frame + reach);
        if (request.next_frame) expect_frames(state_->scene, *request.next_frame - reach, *request.next_frame + reach);
        if (std::exchange(state_->revision, state_->scene.revision) != state_->scene.revision ||
            traced != state_->traced) {
            state_->prepared.reset();
            state_->origins.reset();
        }
        const Scene& scene = *(state_->traced = std::move(traced));
        if (!state_->origins) state_->origins.emplace(scene);
        const Shutter own = shutter_within_shot(scene, request.frame);
        const TimeSpan shutter = own.span();
        const Origin origin = state_->origins->at(shutter.start);
        std::optional<PreparedScene>& prepared = state_->prepared;
        if (!prepared || prepared->origin() != origin || !prepared->serves(shutter))
            prepared.emplace(scene, origin, shutter, state_->cache);
        state_->frame_render.emplace(*prepared, own, request, state_->workers, state_->guide, clock);
    });
}

bool Renderer::step(int samples) {
    FrameRender& frame_render = state_->current();
    state_->arena.run([&] { frame_render.step(samples); });
    return !frame_render.is_finished();
}

RenderedFrame Renderer::snapshot() const { return state_->current().snapshot(); }

RenderedFrame Renderer::finish() {
    while (step()) continue;
    RenderedFrame result = snapshot();
    // Only a band with more below it can share its photons, which are large.
    const bool is_last_band = state_->current().reaches_bottom();
    state_->frame_render.reset();
    if (is_last_band) state_->guide.reset();
    return result;
}

RenderedFrame Renderer::render(const FrameRequest& request) {
    start(request);
    return finish();
}

std::size_t Renderer::bvh_builds() const { return state_->cache.bvh_builds(); }

Arena& Renderer::arena() { return state_->arena; }

StopToken& Renderer::stop_token() { return state_->arena.stop_token(); }

}  // namespace smear
