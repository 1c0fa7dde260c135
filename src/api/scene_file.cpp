#include "smear/scene_file.hpp"

#include "denoise/denoised_shot.hpp"
#include "image/image_file.hpp"
#include "inspect/survey.hpp"
#include "loader/load_within_threads.hpp"
#include "loader/read_links.hpp"
#include "regression/noisy_render.hpp"
#include "render/renderer.hpp"
#include "sequence/plan.hpp"

namespace smear {

struct SceneFile::State {
    LoadedScene loaded;
    Renderer renderer{loaded.whole, loaded.whole.settings.threads};
    /// The width, height, samples and seed that `denoised` has. It is kept so that a run of frames traces each once.
    using Choices = std::tuple<int, int, int, std::uint64_t>;
    Choices choices;
    std::optional<DenoisedShot> denoised;

    explicit State(const std::filesystem::path& file)
        : loaded(load_within_threads(file, std::nullopt, [&] { return load_scene(file); })) {}
};

SceneFile::SceneFile(const std::filesystem::path& file) : state_(std::make_unique<State>(file)) {}
SceneFile::SceneFile(SceneFile&&) noexcept = default;
SceneFile& SceneFile::operator=(SceneFile&&) noexcept = default;
SceneFile::~SceneFile() = default;

const std::vector<std::string>& SceneFile::warnings() const { return state_->loaded.warnings; }
int SceneFile::first_frame() const { return state_->loaded.whole.timeline.first_frame; }
int SceneFile::frame_count() const { return state_->loaded.whole.timeline.frame_count; }
Display SceneFile::display() const { return state_->loaded.whole.settings.display; }

Matrix SceneFile::pose(std::string_view node, double time) const {
    if (!(abs(time) <= max_magnitude)) throw InputError("the time must be a number within the limit of 1e15");
    const Rig& rig = *state_->loaded.whole.rig;
    return matrix_of(rig.world_matrix(find_node(rig, node), time));
}

Image SceneFile::render(int frame, const FrameOptions& options) {
    check_frame(state_->loaded, frame);
    const Scene& scene = state_->loaded.whole;
    const ImageSize size{options.width.value_or(scene.settings.width), options.height.value_or(scene.settings.height)};
    RenderSettings settings = settings_for(scene, {.samples_per_pixel = options.samples_per_pixel,
                                                   .size = size,
                                                   .seed = options.seed,
                                                   .denoise = scene.settings.denoise});
    settings.deep = false;
    check_image_size(settings.width, settings.height, "width and height");
    if (settings.max_samples < 1 || settings.max_samples > max_samples_per_pixel)
        throw InputError("samples_per_pixel must be from 1 to the limit of 2^24");
    if (options.measure_noise) return render_with_noise(state_->renderer, settings, frame, 0);
    if (settings.denoise == Denoise::off) return state_->renderer.render({settings, frame}).image;
    const State::Choices choices{settings.width, settings.height, settings.max_samples, settings.seed};
    if (!state_->denoised || state_->choices != choices) {
        state_->denoised.emplace(state_->renderer, FrameRequest{settings}, std::vector<int>{}, true);
        state_->choices = choices;
    }
    return state_->denoised->render(frame).image;
}

}  // namespace smear
