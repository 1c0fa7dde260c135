#include "blender/engine_link.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "blender/addon_channel.hpp"
#include "blender/exporter_stream.hpp"
#include "denoise/denoised_shot.hpp"
#include "film/cryptomatte.hpp"
#include "loader/scene_loader.hpp"
#include "render/arena.hpp"
#include "scene/editor.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// A picture that is watched is sent whenever its samples have grown this many times, or have taken about this long.
constexpr int samples_growth = 4;
constexpr double seconds_between_pictures = 2;
/// Progress is told in steps of at least this share.
constexpr double least_progress = 0.01;

std::string json_strings(const std::vector<std::string>& texts) {
    std::vector<std::string> quoted(texts.size());
    std::ranges::transform(texts, quoted.begin(), [](const std::string& text) { return json_quote(text); });
    return fmt::format("[{}]", fmt::join(quoted, ", "));
}

class EngineLink {
public:
    explicit EngineLink(int socket) : channel_(socket) {}

    void run() {
        while (const std::optional<std::string> line = channel_.next_request()) {
            const AddonMessage message(*line);
            number_ = message.root().at("request").integer(0, std::numeric_limits<int>::max());
            try {
                serve(message.root());
            } catch (const Cancelled&) {
                // The next request takes over.
            } catch (const std::bad_alloc&) {
                tell(R"("error": "out of memory; try a smaller image or scene")");
            } catch (const std::exception& error) {
                tell(R"("error": )" + json_quote(error.what()));
            }
        }
    }

private:
    void tell(const std::string& members) { channel_.send(fmt::format(R"({{"request": {}, {}}})", number_, members)); }

    void serve(const JsonCursor& json) {
        folder_ = AddonMessage::path_of(json.at("folder"));
        layer_ = json.has("layer") ? json.at("layer").string() : "";
        Assets assets;
        const std::string_view text = json.at("settings").string();
        Scene settings = load_scene_json("the settings", text, std::nullopt, {}, assets).whole;
        FrameRequest request{settings.settings, json.integer("frame", 0, -1'000'000'000, 1'000'000'000)};
        if (request.settings.denoise != Denoise::off && !can_denoise()) {
            request.settings.denoise = Denoise::off;
            warnings_.emplace_back(
                "this smear was built without Open Image Denoise, so frames stay as they were traced");
        }
        if (const std::optional<JsonCursor> crop = json.find("crop")) {
            const std::vector<JsonCursor> four = crop->items(4, "numbers");
            const int width = request.settings.width, height = request.settings.height;
            const int x = four[0].integer(0, width - 1), y = four[1].integer(0, height - 1);
            request.crop = PixelRect{x, y, four[2].integer(1, width - x), four[3].integer(1, height - y)};
        }
        request.time_limit = json.number("time_limit", 0, NumberRange::not_negative());
        request.on_progress = [this](double done) {
            if (abs(done - told_progress_) >= least_progress)
                tell(fmt::format(R"("progress": {})", told_progress_ = done));
        };
        if (json.has("scene")) return show_viewport(AddonMessage::path_of(json.at("scene")), settings, request);

        const std::string frames(json.at("frames").string());
        const std::string choices =
            fmt::format("{} {} {} {}", text, frames, request.time_limit,
                        request.crop ? json.at("crop").canonical_text([](const JsonCursor&) { return false; }) : "");
        if (choices != choices_) begin_shot(std::move(settings));
        choices_ = choices;
        if (request.settings.denoise != Denoise::film) return refine(request, json.boolean("is_watched", false), false);
        if (!steadied_) steadied_.emplace(*renderer_, request, parse_frame_list(frames), true);
        send(steadied_->render(request.frame), true);
    }

    void make_renderer(int threads) {
        if (renderer_) return;
        renderer_.emplace(editor_.scene(), threads);
        renderer_->stop_token().watch(&channel_.is_disturbed());
    }

    /// The meshes and their BVHs outlast a change of settings.
    void begin_shot(Scene settings) {
        steadied_.reset();
        const Timeline &timeline = settings.timeline, &before = editor_.scene().timeline;
        settings.stream = editor_.scene().stream;
        if (!settings.stream || timeline != before) {
            settings.stream = std::make_shared<ExporterStream>(
                "the scene", timeline, std::vector<JsonEdit>{},
                [this](const std::string& question) { return channel_.ask(question); });
        }
        editor_.replace(std::move(settings));
        make_renderer(editor_.scene().settings.threads);
    }

    /// A new camera alone needs no loading, and no BVH is built for an object that has only moved.
    void show_viewport(const fs::path& file, const Scene& settings, const FrameRequest& request) {
        make_renderer(request.settings.threads);
        if (file != viewed_) {
            viewed_.clear();
            assets_.begin_again();
            LoadedScene loaded = load_scene_json(file, assets_.read_json(file), std::nullopt, {}, assets_);
            loaded.whole.expects_moves = true;
            editor_.replace(std::move(loaded.whole));
            warnings_ = std::move(loaded.warnings);
            viewed_ = file;
        }
        editor_.move_camera(settings.rig->camera_setup().clone());
        // A coarse picture comes first, so that the view keeps up with the mouse.
        constexpr double coarse_pixels = 160 * 90;
        if (const double scale = sqrt(coarse_pixels / request.settings.width / request.settings.height); scale < 0.5) {
            FrameRequest coarse{request.settings, request.frame};
            coarse.settings.width = static_cast<int>(std::ceil(request.settings.width * scale));
            coarse.settings.height = static_cast<int>(std::ceil(request.settings.height * scale));
            coarse.settings.max_samples = 1;
            send(renderer_->render(coarse), false);
        }
        refine(request, true, true);
    }

    void refine(FrameRequest request, bool is_watched, bool denoises_early) {
        const bool denoises = request.settings.denoise != Denoise::off,
                   keeps_guides = request.settings.passes.has(guides_row);
        if (denoises) request.settings.passes.add(guides_row);
        request.stands_alone = !keeps_guides;
        const auto picture = [&](bool is_denoised) {
            RenderedFrame frame = renderer_->snapshot();
            if (is_denoised)
                renderer_->arena().run([&] {
                    frame.image =
                        denoised_alone(std::move(frame.image), {}, keeps_guides, renderer_->arena().threads());
                });
            return frame;
        };
        renderer_->start(request);
        double samples = is_watched ? 1 : max_samples_per_pixel;
        for (Stopwatch clock; renderer_->step(static_cast<int>(samples)); clock = {}) {
            if (!is_watched) continue;
            samples = std::clamp(samples * min<double>(samples_growth, seconds_between_pictures / clock.seconds()), 1.0,
                                 double{max_samples_per_pixel});
            send(picture(denoises && denoises_early), false);
        }
        send(picture(denoises), true);
    }

    /// The channels go into a file one after the other, as floats. The add-on removes it.
    void send(RenderedFrame frame, bool is_last) {
        Image& image = frame.image;
        rename_matte_layers(image, layer_ + ".");
        std::string bytes;
        std::vector<std::string> names, metadata;
        for (const Channel& channel : image.channels) {
            if (!is_last && names.size() == 4) break;
            names.push_back(channel.name);
            bytes.append(reinterpret_cast<const char*>(channel.values.data()), channel.values.size() * sizeof(float));
        }
        for (const auto& [key, text] : image.metadata) metadata.push_back(json_quote(key) + ": " + json_quote(text));
        const std::string name = fmt::format("picture-{}", pictures_++);
        write_file(folder_ / name, bytes);
        std::ranges::move(take_late_warnings(editor_.scene()), std::back_inserter(warnings_));
        tell(fmt::format(
            R"("picture": "{}", "size": [{}, {}], "channels": {}, "metadata": {{{}}}, "samples": {}, "is_last": {}, "warnings": {})",
            name, image.width, image.height, json_strings(names), fmt::join(metadata, ", "),
            frame.stats.samples_per_pixel, is_last, json_strings(std::exchange(warnings_, {}))));
    }

    AddonChannel channel_;
    int number_ = 0;
    fs::path folder_;
    /// The name of the view layer.
    std::string layer_;
    std::size_t pictures_ = 0;
    double told_progress_ = 0;
    std::vector<std::string> warnings_;

    SceneEditor editor_{{}};
    std::optional<Renderer> renderer_;
    /// All that the last request said but its frame. While that stays the same, `steadied_` keeps its neighbours.
    std::string choices_;
    std::optional<DenoisedShot> steadied_;
    /// The viewport's scene file, and what was read for it.
    fs::path viewed_;
    Assets assets_;
};

}  // namespace

void serve_engine(int socket) { EngineLink(socket).run(); }

}  // namespace smear
