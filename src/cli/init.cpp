#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "loader/model_scene.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::string_view starter_scene = R"(  "version": 1,
  "camera": {"look_from": [0, 3.5, 9], "look_at": [0, 0.8, 0], "vfov": 32},
  "animation": {"start": 0, "end": 1, "fps": 24, "shutter_angle": 180},
  "render": {"max_samples": 32, "max_depth": 6, "tonemap": "neutral", "image": {"width": 480, "height": 270}},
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

/// The scene names the model by its path from the scene's own folder, so that the two can move together.
std::string members_from_model(const InitOptions& options) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path folder =
        fs::proximate(fs::absolute(options.from).parent_path(), fs::absolute(options.scene).parent_path(), error);
    const fs::path spelling = error ? fs::absolute(options.from) : folder / options.from.filename();
    std::vector<std::string> warnings;
    std::string members =
        model_scene_members(options.from, spelling.lexically_normal().string(), options.model, warnings);
    Console console;
    for (const std::string& warning : warnings) console.warn(warning);
    return members;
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
