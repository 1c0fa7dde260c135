#include "viewer/live_render.hpp"

#include "denoise/denoiser.hpp"
#include "image/png.hpp"
#include "integrator/pass_layout.hpp"
#include "render/arena.hpp"
#include "scene/cuts.hpp"
#include "viewer/pass_picture.hpp"

namespace smear {
namespace {

/// The first picture has about this many pixels, and this many samples.
constexpr double coarse_pixels = 160 * 90;
constexpr int coarse_samples = 2;
/// A picture is first denoised at this many samples, and again whenever it has this many times more.
constexpr int denoising_step = 4;

int frame_for(const ViewRequest& view_request, const Timeline& timeline) {
    return std::clamp(view_request.frame.value_or(timeline.first_frame), timeline.first_frame, timeline.last_frame());
}

}  // namespace

LiveRender::LiveRender(Load load, std::optional<int> threads, Mailbox& mailbox)
    : load_(std::move(load)), threads_(threads), mailbox_(mailbox), thread_([this] { run(); }) {}

LiveRender::~LiveRender() {
    mailbox_.close();
    thread_.join();
}

void LiveRender::look_for_changes() {
    const std::scoped_lock lock(files_mutex_);
    if (files_.changed().empty()) return;
    files_ = {};
    needs_loading_ = true;
    mailbox_.disturb();
}

void LiveRender::watch_files() {
    const std::scoped_lock lock(files_mutex_);
    files_ = assets_.versions();
}

void LiveRender::run() {
    while (const std::optional<ViewRequest> view_request = mailbox_.next_view_request()) {
        clock_ = {};
        try {
            if (needs_loading_.exchange(false)) reload();
            if (!renderer_) continue;
            choose_scene(*view_request);
            aim_camera(*view_request);
            refine(*view_request);
        } catch (const Cancelled&) {
            // The next view request takes over.
        } catch (const std::exception& error) {
            mailbox_.post([&](Mailbox::News& news) { news.error = error.what(); });
        }
    }
}

// A scene that fails to load leaves the last good one in place.
void LiveRender::reload() {
    assets_.begin_again();
    LoadedScene loaded;
    std::string failure;
    try {
        Arena(threads_.value_or(0)).run([&] { loaded = load_(assets_); });
    } catch (const std::exception& error) {
        failure = error.what();
    }
    watch_files();
    mailbox_.post([&](Mailbox::News& news) {
        news.error = failure;
        if (failure.empty()) news.warnings = loaded.warnings;
    });
    if (!failure.empty()) return;
    const int threads = threads_.value_or(loaded.whole.settings.threads);
    // A renderer that is kept reuses the BVHs of unchanged meshes.
    const bool keeps_renderer = renderer_ && threads == threads_.value_or(shot_.settings.threads);
    shot_ = std::move(loaded.whole);
    chosen_ = nullptr;
    if (keeps_renderer) return;
    renderer_ = std::make_unique<Renderer>(editor_.scene(), threads);
    renderer_->stop_token().watch(&mailbox_.is_disturbed());
}

void LiveRender::choose_scene(const ViewRequest& view_request) {
    Passes passes;
    if (const std::optional<std::size_t> row = row_of_view(view_request.pass)) passes.add(*row);
    const int frame = frame_for(view_request, shot_.timeline), reach = passes.follow_points() ? 1 : 0;
    const std::shared_ptr<const Scene> scene = scene_for(shot_, frame - reach, frame + reach);
    for (const std::string& warning : take_late_warnings(shot_))
        mailbox_.post([&](Mailbox::News& news) { news.warnings.push_back(warning); });
    if (scene == chosen_ && (view_request.orbit || !is_orbiting_)) return;
    Scene copy = *(chosen_ = scene);
    copy.settings = shot_.settings;
    views_ = views_of(copy);
    editor_.replace(std::move(copy));
    is_orbiting_ = false;
}

void LiveRender::aim_camera(const ViewRequest& view_request) {
    if (!view_request.orbit) return;
    const Scene& scene = editor_.scene();
    const CameraState own =
        scene.rig->camera(closed_shutter(scene, frame_for(view_request, scene.timeline)).exposure.start);
    const auto& [look_from, look_at] = *view_request.orbit;
    editor_.move_camera({.look_from = look_from,
                         .look_at = look_at,
                         .vup = scene.environment.is_z_up ? Vec3d{0, 0, 1} : Vec3d{0, 1, 0},
                         .vfov = own.vfov,
                         .aperture_radius = own.aperture_radius,
                         .focus_distance = length(look_at - look_from),
                         .orthographic = own.ortho_height.has_value(),
                         .ortho_height = own.ortho_height.value_or(2),
                         .clip_start = own.clip_start,
                         .optics = own.optics});
    is_orbiting_ = true;
}

void LiveRender::refine(const ViewRequest& view_request) {
    const Scene& scene = editor_.scene();
    FrameRequest request{scene.settings, frame_for(view_request, scene.timeline)};
    RenderSettings& settings = request.settings;
    settings.deep = false;
    settings.labels = Labels::sharp;
    settings.passes = {};
    for (const std::size_t row :
         {row_of_pass("id"), row_of_pass("depth"), row_of_view(view_request.pass).value_or(row_of_pass("id"))})
        settings.passes.add(row);

    FrameRequest coarse = request;
    const double scale = min(sqrt(coarse_pixels / settings.width / settings.height), 1.0);
    coarse.settings.width = static_cast<int>(std::ceil(settings.width * scale));
    coarse.settings.height = static_cast<int>(std::ceil(settings.height * scale));
    coarse.settings.max_samples = min(coarse_samples, settings.max_samples);
    show(view_request, renderer_->render(coarse), false);

    const bool denoises = view_request.denoises && view_request.pass.empty() && can_denoise();
    if (denoises) settings.passes.add(guides_row);
    renderer_->start(request);
    bool wants_more = true;
    for (int goal = 1, taken = 0; wants_more; goal *= denoises ? denoising_step : 2) {
        RenderedFrame frame;
        for (; wants_more && taken < goal; taken = frame.stats.samples_per_pixel) {
            wants_more = renderer_->step(goal - taken);
            frame = renderer_->snapshot();
        }
        const bool cleans = denoises && (goal > 1 || !wants_more);
        if (cleans) frame.image = denoised(std::move(frame.image));
        show(view_request, frame, cleans);
    }
}

Image LiveRender::denoised(Image image) {
    Image clean;
    renderer_->arena().run([&] {
        clean = denoised_alone(std::move(image), editor_.scene().settings.display, false, renderer_->arena().threads());
    });
    return clean;
}

void LiveRender::show(const ViewRequest& view_request, const RenderedFrame& frame, bool is_denoised) {
    const Scene& scene = editor_.scene();
    const Image& image = frame.image;
    auto shown = std::make_shared<Shown>(Shown{.view_request = view_request,
                                               .ids = {image.width, image.height, {*image.find("id")}, image.metadata},
                                               .views = views_,
                                               .timeline = scene.timeline,
                                               .frame = frame_for(view_request, scene.timeline),
                                               .width = scene.settings.width,
                                               .height = scene.settings.height,
                                               .samples = frame.stats.samples_per_pixel,
                                               .most_samples = scene.settings.max_samples,
                                               .is_denoised = is_denoised});
    const std::optional<std::size_t> row = row_of_view(view_request.pass);
    const bool is_light =
        !row || row == row_of_pass("sharp") || row == PassLayout::light_row || row == PassLayout::groups_row;
    const Display display = is_light ? scene.settings.display : Display{};
    shown->png = row ? encode_png(pass_picture(image, view_request.pass), display) : encode_png(image, display);
    shown->camera = scene.rig->camera(closed_shutter(scene, shown->frame).exposure.start);
    const std::size_t centre = std::size_t{1} * (image.height / 2) * image.width + image.width / 2;
    shown->pivot = image.find("id")->values[centre] > 0 ? image.find("Z")->values[centre]
                                                        : length(shown->camera.look_at - shown->camera.look_from);
    shown->is_z_up = scene.environment.is_z_up;
    shown->seconds = clock_.seconds();
    mailbox_.post([&](Mailbox::News& news) { news.shown = std::move(shown); });
}

}  // namespace smear
