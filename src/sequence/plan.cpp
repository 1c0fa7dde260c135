#include "sequence/plan.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "base/files.hpp"
#include "denoise/frame_filter.hpp"
#include "image/image_file.hpp"
#include "sequence/container.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view layer_mark = "{layer}";
constexpr std::size_t usual_digits = 4;

std::string with_layer(std::string text, const std::string& layer) {
    for (std::size_t at = 0; (at = text.find(layer_mark, at)) != std::string::npos; at += layer.size())
        text.replace(at, layer_mark.size(), layer);
    return text;
}

void add_number_before_extension(Target& target) {
    std::string& last = target.pieces.back();
    const std::string extension = last.substr(last.rfind('.'));
    last.resize(last.size() - extension.size() + 1);
    target.pieces.push_back(extension);
    target.digits.push_back(usual_digits);
}

/// Takes out the places for a number, each with the mark that sets it off.
void remove_numbers(Target& target, const std::string& layer) {
    std::string joined;
    for (const std::string& piece : std::span(target.pieces).first(target.digits.size())) {
        joined += piece;
        const bool set_off = joined.ends_with('.') || joined.ends_with('_') || joined.ends_with('-');
        if (set_off) joined.pop_back();
        if (joined.empty() || joined.ends_with('/')) joined += layer;
    }
    target.pieces = {joined + target.pieces.back()};
    target.digits.clear();
}

void check_size(const RenderSettings& settings, const JobOptions& options) {
    check_image_size(settings.width, settings.height, "--size");
    if (const std::optional<PixelRect>& crop = options.crop;
        crop && (crop->width > settings.width - crop->x || crop->height > settings.height - crop->y)) {
        throw InputError(fmt::format("--crop: {},{},{},{} reaches outside the image, which is {}x{}", crop->x, crop->y,
                                     crop->width, crop->height, settings.width, settings.height));
    }
}

void check_denoising(const RenderSettings& settings, const JobOptions& options) {
    if (settings.denoise == Denoise::off) return;
    if (settings.deep) throw InputError("--denoise: deep samples cannot be denoised; render them in another run");
    if (options.samples)
        throw InputError(
            "--denoise: a part of a frame's samples cannot be denoised; add --passes guides, merge the parts, and run "
            "smear denoise");
    require_denoiser();
}

void check_distinct(std::span<const Shot> shots) {
    std::set<fs::path> names;
    for (const Shot& shot : shots) {
        for (const Target& target : shot.targets) {
            const fs::path name = target.video.empty() ? target.path(shot.frames.front()) : target.video;
            if (!names.insert(fs::absolute(name).lexically_normal()).second)
                throw InputError(name.string() + ": two outputs have this name");
        }
    }
}

std::string default_output(const LoadedScene& loaded, const std::string& name) {
    const fs::path output = loaded.output_dir / (name + ".png");
    for (const fs::path& file : loaded.model_files) {
        if (std::error_code ignored; !loaded.whole.timeline.is_sequence && fs::equivalent(output, file, ignored))
            throw InputError(output.string() + ": is one of the model's textures; name another output with -o");
    }
    return output.string();
}

}  // namespace

fs::path Target::path(int frame) const {
    std::string text = pieces.front();
    for (std::size_t i = 0; i < digits.size(); ++i) text += fmt::format("{:0{}}{}", frame, digits[i], pieces[i + 1]);
    return text;
}

bool Target::is_exr() const { return extension_of(path(0)) == ".exr"; }

bool Target::feeds_deep_video() const {
    const fs::path folder = path(0).parent_path();
    const Container* container = folder.extension() == ".frames" ? find_container(folder.stem()) : nullptr;
    return container != nullptr && container->is_deep;
}

// The layer's name goes in last, so that a # in it stays text. A lone # is text too.
Target parse_target(const fs::path& output, const std::string& layer) {
    Target target;
    std::string rest = output.string();
    if (is_video(output)) {
        if (rest.find("##") != std::string::npos)
            throw InputError(rest + ": a video is one file, and takes no #### in its name");
        target.video = with_layer(rest, layer);
        rest = video_frames_path(output).string();
    } else if (extension_of(output) != ".png" && extension_of(output) != ".exr") {
        std::string extensions = ".png, .exr";
        for (const Container& container : containers())
            extensions.append(&container == &containers().back() ? " or " : ", ").append(container.extension);
        throw InputError(rest + ": the name of an output must end in " + extensions);
    }
    for (std::size_t at = 0; (at = rest.find("##")) != std::string::npos;) {
        target.pieces.push_back(with_layer(rest.substr(0, at), layer));
        target.digits.push_back(rest.find_first_not_of('#', at) - at);
        rest.erase(0, at + target.digits.back());
    }
    target.pieces.push_back(with_layer(rest, layer));
    return target;
}

bool is_video(const fs::path& file) { return find_container(file) != nullptr; }

fs::path video_frames_path(const fs::path& video) { return video.string() + ".frames/frame.####.png"; }

void check_frame(const LoadedScene& loaded, int frame) {
    const Timeline& timeline = loaded.whole.timeline;
    if (frame >= timeline.first_frame && frame <= timeline.last_frame()) return;
    throw InputError(fmt::format(
        "{}: there is no frame {}; {}", loaded.file.string(), frame,
        timeline.is_sequence ? fmt::format("the frames are {} to {}", timeline.first_frame, timeline.last_frame())
                             : R"(without "animation" the scene is one still, frame 0)"));
}

std::vector<int> frames_for(const LoadedScene& loaded, const JobOptions& options) {
    for (const int frame : options.frames) check_frame(loaded, frame);
    if (!options.frames.empty()) return options.frames;
    std::vector<int> frames(loaded.whole.timeline.frame_count);
    std::iota(frames.begin(), frames.end(), loaded.whole.timeline.first_frame);
    return frames;
}

RenderSettings settings_for(const Scene& scene, const JobOptions& options) {
    RenderSettings settings = scene.settings;
    if (options.size) std::tie(settings.width, settings.height) = std::pair{options.size->width, options.size->height};
    settings.max_samples = options.samples_per_pixel.value_or(settings.max_samples);
    settings.seed = options.seed.value_or(settings.seed);
    settings.threads = options.threads.value_or(settings.threads);
    settings.passes = options.passes.value_or(settings.passes);
    settings.deep = settings.deep || options.deep;
    settings.denoise = options.denoise.value_or(settings.deep || options.samples ? Denoise::off : settings.denoise);
    if (settings.denoise == Denoise::film && !scene.timeline.is_sequence) settings.denoise = Denoise::frame;
    return settings;
}

std::vector<Shot> plan_shots(const LoadedScene& loaded, const JobOptions& options) {
    const std::vector<int> frames = frames_for(loaded, options);
    const bool is_sequence = loaded.whole.timeline.is_sequence;
    std::vector<Shot> shots;
    // `takes` says which of the outputs are for this shot.
    const auto add_shot = [&](const Scene& scene, const Layer* layer, auto takes) {
        const std::string name = layer != nullptr ? layer->name : loaded.file.stem().string();
        Shot shot{&scene, layer != nullptr ? name : "", scene.settings};
        shot.frames = frames;
        shot.still = layer != nullptr && layer->still;
        for (const fs::path& output : options.outputs) {
            if (takes(output)) shot.targets.push_back(parse_target(output, name));
        }
        if (options.outputs.empty() && (layer != nullptr || loaded.layers.empty()))
            shot.targets.push_back({{default_output(loaded, name)}});
        if (shot.targets.empty() || (shot.still && options.no_stills)) return;
        for (Target& target : shot.targets) {
            if (shot.still) remove_numbers(target, name);
            const bool named_exactly = options.single_frame && !options.outputs.empty();
            if (!shot.still && is_sequence && target.digits.empty() && !named_exactly)
                add_number_before_extension(target);
        }
        if (shot.still) shot.frames = {scene.timeline.first_frame};
        shot.settings = settings_for(scene, options);
        check_size(shot.settings, options);
        shot.drops_denoising =
            !options.denoise && scene.settings.denoise != Denoise::off && shot.settings.denoise == Denoise::off;
        check_denoising(shot.settings, options);
        if (shot.still && shot.settings.denoise == Denoise::film) shot.settings.denoise = Denoise::frame;
        shot.size = options.crop ? ImageSize{options.crop->width, options.crop->height}
                                 : ImageSize{shot.settings.width, shot.settings.height};
        shot.origins = std::make_shared<const OriginChooser>(scene);
        shots.push_back(std::move(shot));
    };
    const auto is_for_layers = [&](const fs::path& output) {
        return !loaded.layers.empty() && output.string().find(layer_mark) != std::string::npos;
    };
    for (const Layer& layer : loaded.layers) add_shot(layer.scene, &layer, is_for_layers);
    add_shot(loaded.whole, nullptr, std::not_fn(is_for_layers));
    check_distinct(shots);
    return shots;
}

}  // namespace smear
