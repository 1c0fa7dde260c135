#include "smear/scene_file.hpp"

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
    RenderSettings settings =
        settings_for(scene, {.samples_per_pixel = options.samples_per_pixel, .size = size, .seed = options.seed});
    settings.deep = false;
    check_image_size(settings.width, settings.height, "width and height");
    if (settings.max_samples < 1 || settings.max_samples > max_samples_per_pixel)
        throw InputError("samples_per_pixel must be from 1 to the limit of 2^24");
    return options.measure_noise ? render_with_noise(state_->renderer, settings, frame, 0)
                                 : state_->renderer.render({settings, frame}).image;
}

}  // namespace smear
