#include "fuzz/targets.hpp"

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "formats/npz.hpp"
#include "gltf/read_gltf.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "inspect/scene_stats.hpp"
#include "regression/reference.hpp"
#include "render/renderer.hpp"
#include "sequence/merge.hpp"
#include "sequence/stamp.hpp"
#include "smear/compare.hpp"
#include "smear/image_file.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

void insist(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

/// Holds small files for inputs to name.
const TempFolder& fuzz_folder() {
    static const TempFolder folder;
    if (folder.list().empty()) {
        folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n");
        folder.write("layer.json", R"({"graph": [{"type": "sphere"}]})");
        write_image(folder / "t.png", {2, 1, {{"R", {1, 0}}, {"G", {0.2F, 0}}, {"B", {1, 0.5F}}, {"A", {1, 0.5F}}}});
    }
    return folder;
}

void render_tiny(std::string_view json) {
    const LoadedScene loaded = load_scene(fuzz_folder().write("scene.json", json));
    scene_stats(loaded.whole);
    RenderSettings settings = loaded.whole.settings;
    settings.width = settings.height = 5;
    settings.max_samples = min(settings.max_samples, 3);
    settings.max_depth = min(settings.max_depth, 8);
    const Image image = Renderer(loaded.whole, 1).render({settings, loaded.whole.timeline.first_frame}).image;
    for (const Channel& channel : image.channels) {
        insist(std::ranges::all_of(channel.values, [](float value) { return std::isfinite(value); }),
               "a pixel is not finite");
    }
    encode_png(image, settings.display);
}

/// The bytes are both the OBJ and its MTL, since each reader skips the other's statements.
void read_model(std::string_view bytes) {
    fuzz_folder().write("fuzzed.obj", bytes);
    fuzz_folder().write("m.mtl", bytes);
    render_tiny(scene_with(
        R"("environment": {"color": 1}, "graph": [{"type": "obj", "file": "fuzzed.obj", "transform": {"scale": 4}}])"));
}

/// One that names another file, or holds too much to trace quickly, is read but not rendered.
void read_gltf_file(std::string_view bytes) {
    bool stands_alone = true;
    const ReadFile refuse = [&](const std::filesystem::path&) -> std::string {
        stands_alone = false;
        throw InputError("there are no other files");
    };
    const GltfModel model = read_gltf(bytes, "fuzzed.glb", refuse, [](const std::string&) {});
    for (const GltfMaterial& material : model.materials) check_material(material.material);
    std::size_t size = 0;
    for (const GltfNode& node : model.nodes) {
        const Mesh* mesh = node.mesh == no_index ? nullptr : model.meshes.at(node.mesh).mesh.get();
        size += (node.instances.size() + 1) * (mesh != nullptr ? mesh->positions.size() : 1);
    }
    if (!stands_alone || size > 100'000) return;
    fuzz_folder().write("fuzzed.glb", bytes);
    render_tiny(R"({"environment": {"color": 1}, "graph": [{"type": "gltf", "file": "fuzzed.glb"}]})");
}

/// As instances if it has matrices, and otherwise as a mesh.
void read_arrays(std::string_view bytes) {
    const bool has_matrices = open_npz(fuzz_folder().write("fuzzed.npz", bytes)).contains("matrices");
    render_tiny(scene_with(
        has_matrices
            ? R"("graph": [{"type": "instances", "file": "fuzzed.npz", "of": [{"type": "box"}, {"type": "point"}]}])"
            : R"("graph": [{"type": "mesh", "file": "fuzzed.npz", "materials": [null, null]}])"));
}

/// Lines of key=value, with a blank line between one image's and the next's. The key "channel" adds a channel.
void read_metadata(std::string_view bytes) {
    why_stale("\x89PNG\r\n\x1A\n" + std::string(bytes), {});
    std::vector<PartialRender> parts;
    for (const std::string_view block : split(bytes, "\n\n")) {
        Image& image =
            parts.emplace_back(PartialRender{"part", {1, 1, {{"R", {1}}, {"G", {2}}, {"B", {3}}, {"A", {1}}}}}).image;
        for (const std::string_view line : split(block, "\n")) {
            const std::vector<std::string_view> sides =
                split(line.substr(0, min<std::size_t>(line.find('\0'), 200)), "=");
            const std::string value(sides.back());
            if (sides[0].starts_with("smear/")) image.metadata[std::string(sides[0])] = value;
            if (sides[0] == "channel" && !value.empty() && image.find(value) == nullptr)
                image.channels.push_back({value, {0.5F}});
        }
    }
    const Image& first = parts.front().image;
    why_stale(encode_tagged_png(first), parts.back().image.metadata);
    compare_images(first, parts.back().image);
    if (first.metadata.contains("smear/reference_format")) decode_reference(encode_exr(first, false), "reference");
    if (parts.size() > 1) merge_renders(parts);
}

}  // namespace

bool fuzz_target(std::string_view name, std::string_view bytes) try {
    if (name == "scene") {
        render_tiny(bytes);
    } else if (name == "model") {
        read_model(bytes);
    } else if (name == "gltf") {
        read_gltf_file(bytes);
    } else if (name == "arrays") {
        read_arrays(bytes);
    } else if (name == "metadata") {
        read_metadata(bytes);
    } else {
        insist(name == "frames", "there is no such target");
        const std::vector<int> frames = parse_frame_list(bytes);
        insist(parse_frame_list(format_frame_list(frames)) == frames, "a frame list does not read back");
    }
    return true;
} catch (const InputError&) {
    return false;
}

}  // namespace smear
