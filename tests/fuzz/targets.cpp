#include "fuzz/targets.hpp"

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "cli/option_values.hpp"
#include "farm/sbatch_options.hpp"
#include "formats/npz.hpp"
#include "fuzz/file_targets.hpp"
#include "gltf/read_gltf.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "inspect/scene_stats.hpp"
#include "regression/reference.hpp"
#include "render/renderer.hpp"
#include "sequence/display_record.hpp"
#include "sequence/merge.hpp"
#include "sequence/stamp.hpp"
#include "smear/compare.hpp"
#include "smear/image_file.hpp"
#include "support/array_files.hpp"
#include "support/scene_text.hpp"
#include "viewer/messages.hpp"

namespace smear {
namespace {

/// Holds small files for inputs to name.
const TempFolder& fuzz_folder() {
    static const TempFolder folder;
    if (folder.list().empty()) {
        folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n");
        folder.write("layer.json", R"({"graph": [{"type": "sphere"}]})");
        folder.write("l.ies", "TILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 9\n0 45 90\n0\n9 5 0\n");
        folder.write("v.cube", "LUT_1D_SIZE 2\n0 0 0\n1 0.5 1\n");
        write_npz(folder / "g.npz",
                  {{"density", npy_of({2, 1, 2}, {0, 1, 2.0, 0.5})}, {"velocity", npy_of({1, 1, 1, 3}, {1, 0, 2.0})}});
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

/// Each line is an array's name, its shape as in "4x3", and numbers, which repeat until they fill it.
NpyFiles arrays_of_text(std::string_view text) {
    constexpr std::size_t most_numbers = 4096, most_axes = 6;
    NpyFiles arrays;
    for (const std::string_view line : split(text, "\n")) {
        const std::vector<std::string_view> words = split(line.substr(0, line.find('\0')), " ");
        if (words.size() < 3) continue;
        std::vector<std::size_t> shape;
        std::size_t count = 1;
        for (const std::string_view side : split(words[1], "x"))
            count *= shape.emplace_back(parse_number<std::uint8_t>(side).value_or(0));
        if (shape.size() > most_axes || count > most_numbers) continue;
        std::vector<double> reals;
        std::vector<int> wholes;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string_view word = words[2 + i % (words.size() - 2)];
            reals.push_back(parse_number<double>(word).value_or(0));
            if (const std::optional<int> whole = parse_number<int>(word)) wholes.push_back(*whole);
        }
        arrays[valid_utf8(words[0])] = wholes.size() == count ? npy_of(shape, wholes) : npy_of(shape, reals);
    }
    if (arrays.empty()) throw InputError("there are no arrays");
    return arrays;
}

/// An .npz file, or else its arrays as text, since few changes to a file pass its checksums. Their names tell what
/// they are read as.
void read_arrays(std::string_view bytes) {
    const std::filesystem::path file = fuzz_folder().write("fuzzed.npz", bytes);
    if (!bytes.starts_with("PK")) {
        std::filesystem::remove(file);
        write_npz(file, arrays_of_text(bytes));
    }
    const NpzArrays arrays = open_npz(file);
    const std::string_view node =
        arrays.contains("matrices")      ? R"("type": "instances", "of": [{"type": "box"}, {"type": "point"}])"
        : arrays.contains("curve_sizes") ? R"("type": "curves", "materials": [null, null])"
        : arrays.contains("radii")       ? R"("type": "points", "materials": [null, null])"
        : arrays.contains("creases")     ? R"("type": "mesh", "materials": [null, null], "subdivision": 1)"
                                         : R"("type": "mesh", "materials": [null, null])";
    render_tiny(scene_with(R"("environment": {"color": 1}, "animation": {"end": 1, "fps": 1}, )" +
                           (arrays.contains("density")
                                ? R"("media": {"m": {"file": "fuzzed.npz", "sigma_s": 1}}, "atmosphere": "m")"
                                : fmt::format(R"("graph": [{{"file": "fuzzed.npz", {}}}])", node))));
}

void read_frames(std::string_view bytes) {
    const std::vector<int> frames = parse_frame_list(bytes);
    insist(parse_frame_list(format_frame_list(frames)) == frames, "a frame list does not read back");
}

/// Each line is the name of an option and its value. The name "view" stands for a request of the viewer's page.
void read_options(std::string_view bytes) {
    std::vector<JsonEdit> edits;
    std::vector<std::string> for_sbatch;
    for (const std::string_view line : split(bytes, "\n")) {
        const std::string_view name = line.substr(0, line.find(' '));
        const std::string value(trim(line.substr(name.size())));
        if (name == "set") edits.push_back(JsonEdit::parse(value));
        if (name == "sbatch") for_sbatch.push_back(value);
        if (name == "view") parse_view_request(value);
        if (name == "spp") parse_whole(value, 1, max_samples_per_pixel);
        if (name == "seed") parse_seed(value);
        if (name == "size") parse_size(value);
        if (name == "samples") parse_sample_range(value);
        if (name == "crop") parse_crop(value);
        if (name == "passes") parse_passes(value);
        if (name == "frames") read_frames(value);
    }
    read_sbatch_options(for_sbatch);
    if (edits.empty()) return;
    load_scene(fuzz_folder().write("scene.json", scene_with(R"("graph": [{"name": "n", "type": "sphere"}])")),
               std::nullopt, edits);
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
    if (first.metadata.contains("smear/display")) encode_png(first, recorded_display(first));
    if (parts.size() > 1) merge_renders(parts);
}

}  // namespace

bool fuzz_target(std::string_view name, std::string_view bytes) try {
    static const std::map<std::string_view, void (*)(std::string_view)> targets{
        {"scene", render_tiny},  {"model", read_model},     {"gltf", read_gltf_file},    {"arrays", read_arrays},
        {"frames", read_frames}, {"options", read_options}, {"metadata", read_metadata}, {"ies", fuzz_ies},
        {"image", fuzz_image},   {"nvdb", fuzz_nvdb}};
    insist(targets.contains(name), "there is no such target");
    targets.at(name)(bytes);
    return true;
} catch (const InputError&) {
    return false;
}

}  // namespace smear
