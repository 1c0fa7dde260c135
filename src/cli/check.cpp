#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "inspect/scene_stats.hpp"

namespace smear {

namespace {

std::string json_box(const Box3d& box) {
    const auto point = [](const Vec3d& p) {
        return fmt::format("[{}, {}, {}]", json_number(p.x), json_number(p.y), json_number(p.z));
    };
    return box.empty() ? "null" : fmt::format("[{}, {}]", point(box.low), point(box.high));
}

}  // namespace

int run_check(const CheckOptions& options) {
    TextureBitmap::decode_all_at_load();
    LoadedScene loaded = open_scene(options.scene);
    const Scene& scene = loaded.whole;
    const SceneStats survey =
        scene_stats(*scene_for(scene, scene.timeline.first_frame, scene.timeline.first_frame + 1));
    for (const std::string& warning : take_late_warnings(scene)) Console().warn(loaded.warnings.emplace_back(warning));
    if (!options.json) {
        print_result(fmt::format("{}: {} of {}x{}, {} ({} animated), {}, area {:.6g}\n", loaded.file.string(),
                                 count_of(scene.timeline.frame_count, "frame"), scene.settings.width,
                                 scene.settings.height, count_of(survey.instances, "instance"),
                                 survey.animated_instances, count_of(survey.triangles, "triangle"), survey.area));
        return exit_done;
    }
    std::vector<std::string> layers, warnings, cameras, animations;
    for (const ModelCamera& camera : loaded.cameras) cameras.push_back(json_quote(camera.name));
    for (const std::string& name : loaded.animations) animations.push_back(json_quote(name));
    for (const Layer& layer : loaded.layers) layers.push_back(json_quote(layer.name));
    for (const std::string& warning : loaded.warnings) warnings.push_back(json_quote(warning));
    print_result(fmt::format(
        R"({{"frames": {}, "first_frame": {}, "width": {}, "height": {}, "instances": {}, "animated_instances": {}, )"
        R"("triangles": {}, "area": {}, "bounds": {}, "cameras": [{}], "animations": [{}], )"
        R"("layers": [{}], "warnings": [{}]}})"
        "\n",
        scene.timeline.frame_count, scene.timeline.first_frame, scene.settings.width, scene.settings.height,
        survey.instances, survey.animated_instances, survey.triangles, json_number(survey.area),
        json_box(survey.bounds), fmt::join(cameras, ", "), fmt::join(animations, ", "), fmt::join(layers, ", "),
        fmt::join(warnings, ", ")));
    return exit_done;
}

}  // namespace smear
