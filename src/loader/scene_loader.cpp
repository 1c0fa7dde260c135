#include "loader/scene_loader.hpp"

#include <fmt/core.h>

#include <deque>

#include "base/files.hpp"
#include "json/paths.hpp"
#include "loader/read_camera.hpp"
#include "loader/read_graph.hpp"
#include "loader/read_materials.hpp"
#include "loader/read_repeat.hpp"
#include "loader/read_settings.hpp"
#include "loader/scene_edits.hpp"
#include "scene/checks.hpp"
#include "scene/limits.hpp"
#include "scene/node_names.hpp"

namespace smear {
namespace {

constexpr int scene_version = 1;

/// Comes before the check of keys, since a later format may have others.
void check_version(const JsonCursor& file) {
    const int version = file.integer("version", scene_version, 1, std::numeric_limits<int>::max());
    if (version <= scene_version) return;
    file.at("version").fail(fmt::format("version {} is newer than this smear, which reads version {}; update smear",
                                        version, scene_version));
}

std::vector<JsonCursor> listed_files(const JsonCursor& scene, std::string_view key) {
    return scene.has(key) ? scene.at(key).items() : std::vector<JsonCursor>{};
}

/// Whether a member is left out of `LoadedScene::structure`: keyframes and toggles, which `motion_digest` covers for
/// each frame, and settings that change no pixel.
bool is_no_structure(const JsonCursor& member) {
    const std::string_view key = member.key();
    const JsonCursor owner = *member.parent();
    if (!owner.parent()) return same_word(key, "output_dir") || same_word(key, "allow_files");
    if (member.is_array()) return same_word(key, "keyframes") || same_word(key, "toggles");
    if (owner.parent()->parent()) return false;
    return (same_word(owner.key(), "animation") && same_word(key, "end")) ||
           (same_word(owner.key(), "render") && (same_word(key, "threads") || same_word(key, "tile_size")));
}

/// A place among the whole scene's objects and lights.
struct GraphMark {
    std::size_t objects = 0;
    std::size_t lights = 0;
};

/// The first `shared` of `all`, and those from `first` up to `end`.
template <class Item>
std::vector<Item> shared_and_own(const std::vector<Item>& all, std::size_t shared, std::size_t first, std::size_t end) {
    std::vector<Item> items(all.data(), all.data() + shared);
    items.insert(items.end(), all.data() + first, all.data() + end);
    return items;
}

/// A file of `layers` or `context`.
struct Part {
    JsonCursor listed;
    JsonCursor root;
    SceneNames names;
    /// Where its graph starts and ends.
    GraphMark first;
    GraphMark end;
};

class SceneLoader {
public:
    SceneLoader(const std::filesystem::path& file, std::string_view text, std::optional<Dialect> dialect,
                std::span<const JsonEdit> edits, Assets& assets)
        : loaded_{file}, assets_(assets), root_(open(file, text, edits)) {
        for (const JsonEdit& edit : edits) assets_.hash_input(edit.text());
        root_.allow_keys({"version", "dialect", "camera", "animation", "render", "environment", "materials", "graph",
                          "output_dir", "layers", "context", "skybox", "media", "atmosphere", "atmosphere_margin",
                          "allow_files"});
        // The folder of a scene that is in no file need not exist.
        if (std::error_code ignored; is_directory(file.parent_path() / ".", ignored))
            assets_.allow_files(file.parent_path());
        for (const JsonCursor& listed : listed_files(root_, "allow_files")) {
            const std::filesystem::path folder = listed.path();
            listed.blaming([&] { assets_.allow_files(folder); });
        }
        dialect_ = dialect.value_or(
            root_.choice("dialect", Dialect::smear, {{"smear", Dialect::smear}, {"skewer", Dialect::skewer}}));
        loaded_.digest_salt = std::to_string(static_cast<int>(dialect_));
    }

    LoadedScene load(const ThreadRunner& run) {
        ReadContext reading{dialect_, read_timeline(root_), assets_, loaded_.tracks};
        SceneBuilder builder(reading.timeline, root_.place().at("animation"));
        if (const std::optional<JsonCursor> folder = root_.find("output_dir"))
            loaded_.output_dir = portable_path(std::string(folder->string()));
        const RenderSettings settings = main_settings(reading, false);
        builder.set_settings(settings, root_.place().at("render"));
        reading.color_spaces = settings.display.view_transform;
        std::vector<Part> context = open_parts("context"), layers = open_parts("layers");
        // As for the whole picture's other settings, a layer overrides the main file and the layers before it.
        int threads = settings.threads;
        for (const Part& part : layers) {
            if (part.root.has("render")) threads = part.root.at("render").integer("threads", threads, limits::threads);
        }
        run(threads, [&] { build(reading, builder, context, layers); });
        return std::move(loaded_);
    }

private:
    void build(const ReadContext& reading, SceneBuilder& builder, std::span<Part> context, std::span<Part> layers) {
        make_room(builder, context, layers);
        builder.share_refined_meshes(assets_.refined_meshes());
        if (root_.has("camera")) read_camera(root_.at("camera"), reading, builder);
        read_graphs(reading, builder, context, layers);
        if (const std::optional<JsonCursor> environment = root_.find("environment"))
            builder.set_environment(read_environment(*environment, reading), environment->place());
        if (const std::optional<JsonCursor> skybox = root_.find("skybox"))
            builder.set_skybox(read_skybox(*skybox, reading), skybox->place());
        finish(builder);

        for (const Part& part : context) {
            if (part.root.has("render")) part.root.at("render").warn("has no effect in a context file");
        }
        for (const Part& part : layers) add_layer(reading, part, layers.front().first, layers.size() > 1);
        for (const Part& part : layers) {
            if (part.root.has("render")) read_settings(part.root.at("render"), reading, loaded_.whole.settings);
        }
        set_multiscatter(layers, loaded_.whole);
        if (loaded_.whole.skybox && loaded_.whole.settings.display.background)
            root_.at("skybox").warn("is not seen, since render.background takes its place");
        loaded_.warnings = assets_.unique_warnings();
        assets_.hash_unread_files();
        loaded_.fingerprint = assets_.fingerprint();
        for (const JsonDocument& document : documents_)
            assets_.hash_structure(document.root().canonical_text(is_no_structure));
        loaded_.structure = assets_.structure();
        for (WrittenTrack& track : loaded_.tracks) {
            if (track.file == loaded_.file) track.file.clear();
        }
    }

    JsonCursor open(const std::filesystem::path& file, std::string_view text, std::span<const JsonEdit> edits = {}) {
        edit_scene(documents_.emplace_back(file, text, assets_.warnings()), edits);
        const JsonCursor root = documents_.back().root();
        check_version(root);
        return root;
    }

    std::vector<Part> open_parts(std::string_view key) {
        std::vector<Part> parts;
        for (const JsonCursor& listed : listed_files(root_, key)) {
            const std::filesystem::path file = listed.path();
            const JsonCursor root = open(file, listed.blaming([&] { return assets_.read_json(file); }));
            root.allow_keys({"version", "materials", "graph", "render", "animated", "visible", "media"});
            parts.push_back({listed, root});
        }
        return parts;
    }

    [[nodiscard]] RenderSettings main_settings(const ReadContext& reading, bool transparent) const {
        RenderSettings settings;
        if (dialect_ == Dialect::skewer) {
            settings.filter = PixelFilter::box;
            settings.display.tone_map = ToneMap::reinhard;
        }
        const std::optional<JsonCursor> render = root_.find("render");
        if (render) read_settings(*render, reading, settings);
        if (!render || !render->has("transparent_background")) settings.transparent_background = transparent;
        return settings;
    }

    /// From `energy_compensation`, which each of `layers` may override in turn, for materials that do not say.
    void set_multiscatter(std::span<const Part> layers, Scene& scene) const {
        bool multiscatter = dialect_ != Dialect::skewer;
        const auto read = [&](const JsonCursor& file) {
            if (file.has("render")) multiscatter = file.at("render").boolean("energy_compensation", multiscatter);
        };
        read(root_);
        for (const Part& part : layers) read(part.root);
        for (Material& material : scene.materials) material.multiscatter = material.multiscatter.value_or(multiscatter);
    }

    /// Refuses too many nodes before any is built. It blames the file that passes the limit.
    void make_room(SceneBuilder& builder, std::span<const Part> context, std::span<const Part> layers) const {
        std::size_t total = 0;
        const auto count = [&](const JsonCursor& file) {
            if (const std::optional<JsonCursor> graph = file.find("graph"))
                check_node_count(static_cast<double>(total += count_nodes(*graph, assets_)), graph->place());
        };
        count(root_);
        for (const std::span<const Part> parts : {context, layers}) {
            for (const Part& part : parts) count(part.root);
        }
        builder.make_room(total);
    }

    /// The objects and lights that all layers share come first.
    void read_graphs(const ReadContext& reading, SceneBuilder& builder, std::span<Part> context,
                     std::span<Part> layers) {
        GraphReader graph(reading, builder);
        SceneNames own = graph.add_named(root_), shared;
        for (Part& part : context) {
            SceneNames later = part.names = graph.add_named(part.root);
            later.fall_back_on(shared);
            shared = std::move(later);
        }
        for (Part& part : layers) part.names = graph.add_named(part.root);
        shared.fall_back_on(own);
        own.fall_back_on(shared);

        graph.add_atmosphere(root_, own);
        graph.add_graph(root_, own, true);
        for (const std::span<Part> parts : {context, layers}) {
            for (Part& part : parts) {
                part.names.fall_back_on(shared);
                part.first = {builder.object_count(), builder.light_count()};
                graph.add_graph(part.root, part.names, part.root.boolean("visible", true));
                part.end = {builder.object_count(), builder.light_count()};
            }
        }
        if (graph.dome()) builder.set_environment(*graph.dome());
        loaded_.stage = graph.stage_shot();
        loaded_.animations = graph.models().animation_names();
        loaded_.animation_seconds = graph.models().longest_seconds();
    }

    void finish(SceneBuilder& builder) {
        const std::vector<NodeCamera> cameras = builder.node_cameras();
        try {
            loaded_.whole = std::move(builder).finish(&assets_.warnings());
        } catch (const NothingToFrame&) {
            throw NothingToFrame(root_.location() +
                                 R"(: the key "camera" is missing, and there is no shape to frame; add either)");
        }
        if (cameras.empty()) return;
        const NodeNames names(loaded_.whole.rig->nodes());
        for (const NodeCamera& camera : cameras)
            loaded_.cameras.push_back({names.telling_name(camera.node), camera.aspect});
    }

    void add_layer(const ReadContext& reading, const Part& part, GraphMark shared, bool one_of_several) {
        Layer layer{part.listed.path().stem().string(), loaded_.whole};
        if (std::ranges::count(loaded_.layers, layer.name, &Layer::name) > 0) {
            part.listed.fail(fmt::format(
                R"(a second layer named "{}" would overwrite the first one's images; rename one file)", layer.name));
        }
        Scene& scene = layer.scene;
        scene.objects = shared_and_own(scene.objects, shared.objects, part.first.objects, part.end.objects);
        scene.lights = shared_and_own(scene.lights, shared.lights, part.first.lights, part.end.lights);
        scene.settings = main_settings(reading, one_of_several);
        if (part.root.has("render")) read_settings(part.root.at("render"), reading, scene.settings);
        set_multiscatter({&part, 1}, scene);
        if (!loaded_.layers.empty() && scene.settings.transparent_background) {
            for (Volume& volume : scene.volumes) volume.needs_backing = volume.extent == Volume::Extent::scene;
            for (const Object& object : std::span(scene.objects).first(shared.objects)) {
                if (object.volume != no_index) scene.volumes[object.volume].needs_backing = true;
            }
        }
        layer.still = !(part.root.boolean("animated", true) && scene.varies()) && !scene.rig->camera_is_animated();
        loaded_.layers.push_back(std::move(layer));
    }

    LoadedScene loaded_;
    Assets& assets_;
    std::deque<JsonDocument> documents_;
    JsonCursor root_;
    Dialect dialect_ = Dialect::smear;
};

}  // namespace

LoadedScene load_scene_json(const std::filesystem::path& file, std::string_view text, std::optional<Dialect> dialect,
                            std::span<const JsonEdit> edits, Assets& assets, const ThreadRunner& run) {
    return SceneLoader(file, text, dialect, edits, assets).load(run);
}

std::vector<std::filesystem::path> layer_files(const std::filesystem::path& file, std::span<const JsonEdit> edits) {
    std::vector<std::string> warnings;
    JsonDocument document(file, read_file(file, JsonDocument::max_bytes), warnings);
    edit_scene(document, edits);
    std::vector<std::filesystem::path> files;
    for (const std::string_view key : {"layers", "context"}) {
        if (!document.root().has(key)) continue;
        for (const JsonCursor& listed : document.root().at(key).items()) files.push_back(listed.path());
    }
    return files;
}

}  // namespace smear
