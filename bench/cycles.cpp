// Time to equal error against Cycles. Each renderer's error is measured between two of its own seeds.

#include <fmt/format.h>

#include "base/process.hpp"
#include "base/text.hpp"
#include "embree_scene.hpp"
#include "harness.hpp"
#include "scenes.hpp"
#include "smear/image_file.hpp"
#include "support/scene_text.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

/// Cycles takes 2^k + 1 poses of an object.
int cycles_steps(const Scene& scene, const Object& object) {
    const int steps = motion_steps(scene, object);
    return steps == 1 ? 1 : static_cast<int>(std::bit_ceil(static_cast<unsigned>(max(steps - 1, 2)))) + 1;
}

std::string poses_json(const Scene& scene, const Object& object) {
    const Sphere* sphere = std::get_if<Sphere>(&object.shape);
    std::vector<std::string> poses;
    for (int step = 0, steps = cycles_steps(scene, object); step < steps; ++step) {
        const Pose pose = scene.rig->world_pose(object.node, scene.timeline.still.at(step / max(steps - 1.0, 1.0)));
        const Quat& q = pose.rotation;
        poses.push_back(fmt::format("[{}, [{}, {}, {}, {}], {}]", json_of(pose.translation), q.w, q.v.x, q.v.y, q.v.z,
                                    json_of(pose.scale * (sphere != nullptr ? sphere->radius : 1))));
    }
    return fmt::format("[{}]", fmt::join(poses, ", "));
}

/// The scene as cycles.py reads it: meshes as OBJ text, and objects with their poses.
std::string flat_scene(const Scene& scene) {
    std::map<const Mesh*, std::size_t> numbers;
    std::vector<std::string> meshes, objects, materials;
    for (const Object& object : scene.objects) {
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        if (mesh != nullptr && numbers.emplace(mesh->get(), meshes.size()).second)
            meshes.push_back(json_quote(obj_text(**mesh)));
        objects.push_back(fmt::format(R"({{"mesh": {}, "material": {}, "poses": {}}})",
                                      mesh != nullptr ? std::to_string(numbers[mesh->get()]) : "null", object.material,
                                      poses_json(scene, object)));
    }
    materials.reserve(scene.materials.size());
    for (const Material& m : scene.materials) {
        materials.push_back(fmt::format(R"({{"kind": {}, "albedo": {}, "roughness": {}, "ior": {}, "emission": {}}})",
                                        static_cast<int>(m.kind), json_of(m.albedo.fixed), m.roughness.fixed.x,
                                        m.ior.fixed.x, json_of(m.emission.fixed)));
    }
    const CameraState camera = scene.rig->camera(0);
    const RenderSettings& s = scene.settings;
    return fmt::format(
        R"({{"meshes": [{}], "objects": [{}], "materials": [{}], "sky": {}, "look_from": {}, "look_at": {}, "vfov": {}, "size": [{}, {}], "samples": {}, "depth": {}}})",
        fmt::join(meshes, ", "), fmt::join(objects, ", "), fmt::join(materials, ", "),
        json_of(scene.environment.color.fixed), json_of(camera.look_from), json_of(camera.look_at), camera.vfov,
        s.width, s.height, s.max_samples, s.max_depth);
}

/// The least seconds that Cycles spent sampling, which leaves out its start-up and its BVH. It writes cycles-0.exr and
/// cycles-1.exr.
double run_cycles(const Scene& scene) {
    workshop().write("flat.json", flat_scene(scene));
    const std::string script = SMEAR_SOURCE_DIR "/bench/cycles.py";
    const ProcessResult log = Process({"blender", "-b", "--factory-startup", "--debug-cycles", "--verbose", "2",
                                       "--python-exit-code", "1", "-P", script},
                                      workshop().path())
                                  .wait();
    const std::string text = log.out + log.err;
    require(log.status == 0, fmt::format("Blender ended with status {}: {}", log.status, text));
    const std::vector<std::string_view> parts = split(text, "without synchronization):");
    require(parts.size() == 3, "Cycles did not report its times");
    return min(std::stod(std::string(parts[1])), std::stod(std::string(parts[2])));
}

double race_cycles(const std::string& name, const std::string& json) {
    const Image scale = (run_render(json, {"--spp", "256", "--seed", "2"}), read_image(workshop() / "out.exr"));
    double seconds = infinity;
    for (const std::string seed : {"0", "1"})
        seconds = min(seconds, run_render(json, {"--seed", seed, "-o", "smear-" + seed + ".exr"}).seconds);
    const double their_seconds = run_cycles(load_scene(workshop() / "scene.json").whole);
    const auto error_of = [&](const std::string& who) {
        return relative_error(read_image(workshop() / (who + "-0.exr")), read_image(workshop() / (who + "-1.exr")),
                              scale) /
               2;
    };
    const Image theirs = read_image(workshop() / "cycles-0.exr");
    const double brightness = mean_color(scale) / mean_color(theirs), error = error_of("smear"),
                 their_error = error_of("cycles");
    require(abs(brightness - 1) < 0.01 && relative_error(theirs, scale, scale) < 2 * their_error,
            fmt::format("{}: the pictures differ, with a brightness of {:.3f}", name, brightness));
    const double speed_up = their_seconds * their_error / (seconds * error);
    report(name + ": times sooner than Cycles", speed_up,
           fmt::format("{:.2f} against {:.2f} s, error {:.5f} against {:.5f}, brightness {:.3f}", seconds,
                       their_seconds, error, their_error, brightness),
           3);
    return speed_up;
}

}  // namespace

void bench_cycles() {
    double product = 1;
    for (const auto& [name, json] : {std::pair{"room", room_scene()},
                                     {"crowd", crowd_scene()},
                                     {"herd", herd_scene()},
                                     {"rotor", rotor_scene()},
                                     {"swarm", swarm_scene()}}) {
        product *= race_cycles(name, json);
    }
    const double lamps = race_cycles("lamps", lamps_scene());
    report("geometric mean", std::pow(product * lamps, 1.0 / 6), "", 5);
    report("geometric mean without lamps", std::pow(product, 1.0 / 5), "", 3.5);
}

}  // namespace smear
