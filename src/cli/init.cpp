#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "smear/error.hpp"
#include "studio/plan_studio.hpp"

namespace smear {
namespace {

constexpr std::string_view starter_scene = R"(  "version": 1,
  "camera": {"look_from": [0, 3.5, 9], "look_at": [0, 0.8, 0], "vfov": 32},
  "animation": {"start": 0, "end": 1, "fps": 24, "shutter_angle": 180},
  "render": {"max_samples": 32, "tonemap": "neutral", "image": {"width": 480, "height": 270}},
  "environment": {"color": [0.3, 0.38, 0.5], "sun": {"direction": [-2, 4, 3], "irradiance": [2.6, 2.4, 2], "angle": 4}},
  "materials": {
    "floor": {"type": "lambertian", "albedo": [0.5, 0.5, 0.5]},
    "clay": {"type": "principled", "albedo": [0.8, 0.2, 0.1], "roughness": 0.3},
    "steel": {"type": "metal", "albedo": [0.9, 0.9, 0.9], "roughness": 0.1}
  },
  "graph": [
    {"type": "quad", "material": "floor", "vertices": [[-50, 0, 50], [50, 0, 50], [50, 0, -50], [-50, 0, -50]]},
    {"type": "sphere", "name": "planet", "material": "steel", "center": [0, 1, 0]},
    {
      "name": "orbit",
      "comment": "One whole turn a second. The children go round with it.",
      "transform": {"keyframes": [{"time": 0, "rotate": [0, 0, 0]}, {"time": 1, "rotate": [0, 360, 0]}]},
      "children": [{
        "type": "sphere", "name": "moon", "material": "clay", "radius": 0.4,
        "transform": {"loop": "ping-pong", "keyframes": [
          {"time": 0, "translate": [2.4, 0.4, 0], "curve": "ease-out"},
          {"time": 0.25, "translate": [2.4, 1.6, 0]}
        ]}
      }]
    }
  ]
)";

/// A line that points editors to the installed schema, if there is one.
std::string schema_line() {
    std::error_code ignored;
    const std::filesystem::path prefix =
        std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    const std::filesystem::path schema = prefix / "share/smear/scene.schema.json";
    return std::filesystem::exists(schema, ignored) ? fmt::format("  \"$schema\": {},\n", json_quote(schema.string()))
                                                    : "";
}

/// The scene names folders by their paths from its own, so that they can move together.
std::filesystem::path seen_from_scene(const std::filesystem::path& folder, const InitOptions& options) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path way = fs::proximate(fs::absolute(folder), fs::absolute(options.scene).parent_path(), error);
    return error ? fs::absolute(folder) : way;
}

std::string allow_files_line(const InitOptions& options) {
    std::vector<std::string> folders;
    folders.reserve(options.model.allow_files.size());
    for (const std::filesystem::path& folder : options.model.allow_files)
        folders.push_back(json_quote(seen_from_scene(folder, options).string()));
    return folders.empty() ? "" : fmt::format("  \"allow_files\": [{}],\n", fmt::join(folders, ", "));
}

std::string members_from_model(const InitOptions& options) {
    namespace fs = std::filesystem;
    const fs::path spelling =
        seen_from_scene(fs::absolute(options.from).parent_path(), options) / options.from.filename();
    // The model may read here what it may read in the finished scene.
    ModelOptions model = options.model;
    const fs::path scene_folder = fs::absolute(options.scene).parent_path();
    if (std::error_code ignored; fs::is_directory(scene_folder, ignored)) model.allow_files.push_back(scene_folder);
    std::vector<std::string> warnings;
    const std::string members =
        model_scene_members(options.from, spelling.lexically_normal().string(), model, warnings);
    Console console;
    for (const std::string& warning : warnings) console.warn(warning);
    return allow_files_line(options) + members;
}

}  // namespace

int run_init(const InitOptions& options) {
    const std::string name = options.scene.string();
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::symlink_status(options.scene, ignored)))
        throw InputError(name + ": already exists; choose another name");
    if (is_model_name(options.scene))
        throw InputError(name + ": that is the name of a model; use: smear init SCENE.json --from MODEL");
    const std::string members = options.from.empty() ? std::string(starter_scene) : members_from_model(options);
    write_file(options.scene, fmt::format("{{\n{}{}}}\n", schema_line(), members));
    const bool is_still = members.find("\n  \"animation\"") == std::string::npos;
    Console().note(fmt::format("wrote {}; next: smear render {} -o out/first.{}", name, shell_quote(name),
                               is_still ? "png" : "mp4"));
    return exit_done;
}

}  // namespace smear
