#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "inspect/scene_stats.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string json_list(std::span<const double> numbers) {
    std::vector<std::string> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), json_number);
    return fmt::format("[{}]", fmt::join(items, ", "));
}

template <std::size_t size>
std::string json_rows(const std::array<std::array<double, size>, size>& matrix) {
    std::array<std::string, size> rows;
    std::ranges::transform(matrix, rows.begin(), json_list);
    return fmt::format("[{}]", fmt::join(rows, ", "));
}

std::string node_members(const Affine& map) { return R"("matrix": )" + json_rows(matrix_of(map)); }

std::string camera_members(const Camera& camera) {
    return fmt::format(
        R"("look_from": {}, "look_at": {}, "vup": {}, "vfov": {}, "aperture_radius": {}, "focus_distance": {}{}, )"
        R"("camera_from_world": {}, "intrinsics": {})",
        json_list(camera.look_from), json_list(camera.look_at), json_list(camera.vup), json_number(camera.vfov),
        json_number(camera.aperture_radius), json_number(camera.focus_distance),
        camera.ortho_height ? R"(, "ortho_height": )" + json_number(*camera.ortho_height) : "",
        json_rows(camera.camera_from_world), json_rows(camera.intrinsics));
}

}  // namespace

NodeId chosen_node(const LoadedScene& loaded, const Rig& rig, const std::optional<std::string>& name) {
    try {
        return name ? find_node(rig, *name) : no_node;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: --node: {}", loaded.file.string(), error.what()));
    }
}

int run_pose(const PoseOptions& options) {
    const LoadedScene loaded = open_scene(options.scene);
    const RenderSettings& settings = loaded.whole.settings;
    std::vector<std::string> poses;
    poses.reserve(options.times.size());
    for (const double time : options.times) {
        const std::shared_ptr<const Scene> scene = scene_at(loaded.whole, time);
        const Rig& rig = *scene->rig;
        const NodeId node = chosen_node(loaded, rig, options.node);
        poses.push_back(fmt::format(
            R"({{"time": {}, {}}})", time,
            node == no_node ? camera_members(describe_camera(rig.camera(time), settings.width, settings.height))
                            : node_members(rig.world_matrix(node, time))));
    }
    print_result(fmt::format("[{}]\n", fmt::join(poses, ",\n ")));
    return exit_done;
}

}  // namespace smear
