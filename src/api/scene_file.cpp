#include "smear/scene_file.hpp"

#include <fmt/core.h>

#include "base/words.hpp"
#include "denoise/denoised_shot.hpp"
#include "image/image_file.hpp"
#include "inspect/scene_stats.hpp"
#include "loader/read_links.hpp"
#include "loader/scene_loader.hpp"
#include "regression/noisy_render.hpp"
#include "render/record.hpp"
#include "render/renderer.hpp"
#include "sequence/plan.hpp"
#include "studio/load_within_threads.hpp"

namespace smear {

namespace {

std::vector<JsonEdit> edits_of(const LoadOptions& options) {
    std::vector<JsonEdit> edits(options.set.size());
    std::ranges::transform(options.set, edits.begin(), JsonEdit::parse);
    return edits;
}

void check_time(double time) {
    if (!(abs(time) <= max_magnitude)) throw InputError("the time must be a number within the limit of 1e15");
}

void check_picture_size(int width, int height) { check_image_size(width, height, "width and height"); }

Passes passes_named(std::span<const std::string> names) {
    const std::vector<std::string_view> known = pass_names();
    Passes passes;
    for (const std::string& name : names) {
        const auto row = std::ranges::find_if(known, [&](std::string_view word) { return same_word(word, name); });
        if (row == known.end())
            throw InputError(fmt::format(R"(there is no pass "{}"; {})", name, suggest(name, known)));
        passes.add(static_cast<std::size_t>(row - known.begin()));
    }
    return passes;
}

}  // namespace

struct SceneFile::State {
    LoadedScene loaded;
    Renderer renderer{loaded.whole, loaded.whole.settings.threads};
    /// What `denoised` was made with. It is kept so that a run of frames traces each once.
    using Choices = std::tuple<int, int, int, std::uint64_t, Passes, Denoise>;
    Choices choices;
    std::optional<DenoisedShot> denoised;

    explicit State(LoadedScene scene) : loaded(std::move(scene)) {}

    Image take(RenderedFrame rendered, int frame) {
        std::ranges::move(take_late_warnings(loaded.whole), std::back_inserter(loaded.warnings));
        if (auto warning = scrubbing_warning(rendered.stats, frame)) loaded.warnings.push_back(std::move(*warning));
        return std::move(rendered.image);
    }
};

SceneFile::SceneFile() = default;
SceneFile::SceneFile(const std::filesystem::path& file) : SceneFile(file, {}) {}

SceneFile::SceneFile(const std::filesystem::path& file, const LoadOptions& options) {
    const std::vector<JsonEdit> edits = edits_of(options);
    const auto load = [&](const ThreadRunner& run) {
        return load_scene(file, std::nullopt, edits, {.allow_files = options.allow_files}, run);
    };
    state_ = std::make_unique<State>(load_within_threads(std::nullopt, load, options.stop));
}

SceneFile SceneFile::from_text(const SceneText& text, const LoadOptions& options) {
    const std::filesystem::path file = (text.base / "<scene>").lexically_normal();
    const std::vector<JsonEdit> edits = edits_of(options);
    Assets assets(text.meshes);
    for (const std::filesystem::path& folder : options.allow_files) assets.allow_files(folder);
    const auto load = [&](const ThreadRunner& run) {
        return load_scene_json(file, text.json, std::nullopt, edits, assets, run);
    };
    SceneFile scene;
    scene.state_ = std::make_unique<State>(load_within_threads(std::nullopt, load, options.stop));
    return scene;
}

SceneFile::SceneFile(SceneFile&&) noexcept = default;
SceneFile& SceneFile::operator=(SceneFile&&) noexcept = default;
SceneFile::~SceneFile() = default;

const std::vector<std::string>& SceneFile::warnings() const { return state_->loaded.warnings; }
int SceneFile::first_frame() const { return state_->loaded.whole.timeline.first_frame; }
int SceneFile::frame_count() const { return state_->loaded.whole.timeline.frame_count; }
Display SceneFile::display() const { return state_->loaded.whole.settings.display; }

Matrix SceneFile::pose(std::string_view node, double time) const {
    check_time(time);
    const std::shared_ptr<const Scene> scene = scene_at(state_->loaded.whole, time);
    const Rig& rig = *scene->rig;
    return matrix_of(rig.world_matrix(find_node(rig, node), time));
}

Camera SceneFile::camera(double time, std::optional<std::array<int, 2>> size) const {
    check_time(time);
    const Scene& scene = state_->loaded.whole;
    const auto [width, height] = size.value_or(std::array{scene.settings.width, scene.settings.height});
    check_picture_size(width, height);
    return describe_camera(scene_at(scene, time)->rig->camera(time), width, height);
}

Image SceneFile::render(int frame, const FrameOptions& options) {
    check_frame(state_->loaded, frame);
    const Scene& scene = state_->loaded.whole;
    const ImageSize size{options.width.value_or(scene.settings.width), options.height.value_or(scene.settings.height)};
    RenderSettings settings = settings_for(scene, {.samples_per_pixel = options.samples_per_pixel,
                                                   .size = size,
                                                   .seed = options.seed,
                                                   .denoise = options.denoise.value_or(scene.settings.denoise)});
    if (options.passes) settings.passes = passes_named(*options.passes);
    settings.deep = false;
    check_picture_size(settings.width, settings.height);
    if (settings.max_samples < 1 || settings.max_samples > max_samples_per_pixel)
        throw InputError("samples_per_pixel must be from 1 to the limit of 2^24");
    const WatchScope watch(state_->renderer.stop_token(), options.stop);
    if (options.measure_noise) return render_with_noise(state_->renderer, settings, frame, 0);
    if (settings.denoise == Denoise::off) return state_->take(state_->renderer.render({settings, frame}), frame);
    const State::Choices choices{settings.width, settings.height, settings.max_samples,
                                 settings.seed,  settings.passes, settings.denoise};
    if (!state_->denoised || state_->choices != choices) {
        state_->denoised.emplace(state_->renderer, FrameRequest{settings}, std::vector<int>{}, true);
        state_->choices = choices;
    }
    return state_->take(state_->denoised->render(frame), frame);
}

}  // namespace smear
