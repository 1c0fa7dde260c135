#include "regression/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "image/exr.hpp"
#include "image/significance.hpp"
#include "image/view_transform.hpp"
#include "scene/settings.hpp"
#include "smear/error.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

const std::string format_key = "smear/reference_format", exposure_key = "smear/exposure",
                  tone_map_key = "smear/tonemap", background_key = "smear/background", dither_key = "smear/dither";

/// Zeros in the low bits compress away. A colour is rounded well within what the test overlooks, and a variance up.
constexpr std::uint32_t dropped_color_bits = 0x3FF, dropped_variance_bits = 0xFFFFF;

constexpr auto tone_map_names = std::to_array<std::pair<std::string_view, ToneMap>>(
    {{"none", ToneMap::none}, {"reinhard", ToneMap::reinhard}, {"neutral", ToneMap::neutral}, {"agx", ToneMap::agx}});

std::string_view tone_map_name(ToneMap map) {
    return std::ranges::find_if(tone_map_names, [&](const auto& entry) { return entry.second == map; })->first;
}

/// Whether two view transforms agree to half an 8-bit code on a lattice of colours. A stored one has rounded numbers.
bool look_alike(const Display& a, const Display& b) {
    if (!a.view_transform || !b.view_transform) return a.view_transform == b.view_transform;
    constexpr std::array levels{0.0F, 0.004F, 0.02F, 0.07F, 0.18F, 0.45F, 1.0F, 3.0F, 12.0F};
    for (std::size_t i = 0, n = levels.size(); i < n * n * n; ++i) {
        const Rgb color{levels[i % n], levels[i / n % n], levels[i / n / n]};
        if (max_of(abs_each(a.view_transform->apply(color) - b.view_transform->apply(color))) > 0.5F / 255)
            return false;
    }
    return true;
}

std::string background_text(const Display& display) {
    return display.background ? fmt::format("{}", fmt::join(*display.background, " ")) : "none";
}

std::optional<std::array<float, 3>> recorded_background(Image& image, const std::string& name) {
    if (!image.metadata.contains(background_key)) return std::nullopt;
    const std::string& text = image.metadata[background_key];
    const std::vector<std::string_view> words = split(text, " ");
    std::array<float, 3> color{};
    for (std::size_t c = 0; c < color.size(); ++c) {
        const std::optional<float> value = words.size() == color.size() ? parse_number<float>(words[c]) : std::nullopt;
        if (!value || !std::isfinite(*value))
            throw InputError(fmt::format(R"({}: cannot read its background "{}")", name, text));
        color[c] = *value;
    }
    return color;
}

std::optional<Display> recorded_display(Image& image, const std::string& name) {
    if (!image.metadata.contains(exposure_key) && !image.metadata.contains(tone_map_key)) return std::nullopt;
    const std::string &exposure = image.metadata[exposure_key], &tone_map = image.metadata[tone_map_key];
    const std::optional<double> stops = parse_number<double>(exposure);
    for (const auto& [map_name, map] : tone_map_names) {
        if (stops && std::isfinite(*stops) && map_name == tone_map)
            return Display{*stops, map, recorded_background(image, name), image.metadata.contains(dither_key),
                           ViewTransform::of_text(
                               image.metadata.contains(view_transform_key) ? image.metadata[view_transform_key] : "")};
    }
    throw InputError(fmt::format(R"({}: cannot read its exposure "{}" and tone map "{}")", name, exposure, tone_map));
}

std::optional<int> frame_in_name(const std::filesystem::path& file) {
    const std::string number = file.stem().extension().string();
    return parse_number<int>(std::string_view(number).substr(number.empty() ? 0 : 1));
}

}  // namespace

std::filesystem::path beside_scene(const std::filesystem::path& scene, std::string_view role, int frame,
                                   std::string_view extension) {
    return scene.parent_path() / fmt::format("{}.{}.{:04}{}", scene.stem().string(), role, frame, extension);
}

std::filesystem::path reference_path(const std::filesystem::path& scene, int frame) {
    return beside_scene(scene, "reference", frame, ".exr");
}

std::optional<std::string> scene_of_reference(const std::filesystem::path& file) {
    const std::string scene = file.stem().stem().stem().string();
    const std::optional<int> frame = frame_in_name(file);
    if (!frame || file.filename() != reference_path(scene + ".json", *frame)) return std::nullopt;
    return scene;
}

std::vector<int> referenced_frames(const std::filesystem::path& scene) {
    std::vector<int> frames;
    for (const auto& entry : std::filesystem::directory_iterator(scene.parent_path() / ".")) {
        const std::optional<int> frame = frame_in_name(entry.path());
        if (frame && entry.path().filename() == reference_path(scene, *frame).filename()) frames.push_back(*frame);
    }
    std::ranges::sort(frames);
    return frames;
}

std::string display_changes(const Display& display, const Display& of_reference) {
    std::vector<std::string> changes;
    if (display.exposure_stops != of_reference.exposure_stops)
        changes.push_back(fmt::format("exposure is {} and the reference has {}", display.exposure_stops,
                                      of_reference.exposure_stops));
    if (display.tone_map != of_reference.tone_map)
        changes.push_back(fmt::format("tonemap is {} and the reference has {}", tone_map_name(display.tone_map),
                                      tone_map_name(of_reference.tone_map)));
    if (!look_alike(display, of_reference)) changes.emplace_back("display is not the reference's");
    if (display.background != of_reference.background)
        changes.push_back(fmt::format("background is {} and the reference has {}", background_text(display),
                                      background_text(of_reference)));
    if (display.dither != of_reference.dither)
        changes.push_back(fmt::format("dither is {} and the reference has {}", display.dither, of_reference.dither));
    return fmt::format("{}", fmt::join(changes, "; "));
}

void write_reference(const std::filesystem::path& file, Image image, const Display& display) {
    for (Channel& channel : image.channels) {
        const bool is_variance = channel.name.starts_with(variance_prefix);
        const std::uint32_t dropped = is_variance ? dropped_variance_bits : dropped_color_bits;
        for (float& value : channel.values)
            value = std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + (is_variance ? dropped : dropped / 2)) &
                                         ~dropped);
    }
    image.metadata[format_key] = std::to_string(reference_format);
    image.metadata[exposure_key] = fmt::format("{}", display.exposure_stops);
    image.metadata[tone_map_key] = tone_map_name(display.tone_map);
    if (display.background) image.metadata[background_key] = background_text(display);
    if (display.view_transform) image.metadata[view_transform_key] = display.view_transform->text();
    if (display.dither) image.metadata[dither_key] = "true";
    write_image(file, image);
}

Reference decode_reference(std::string_view bytes, const std::string& name) {
    Reference reference{decode_exr(bytes, name)};
    Image& image = reference.image;
    const int format = parse_number<int>(image.metadata[format_key]).value_or(0);
    if (format > reference_format)
        throw InputError(fmt::format("{}: reference format {} is newer than this smear, which reads {}; update smear",
                                     name, format, reference_format));
    reference.samples_per_pixel = parse_number<int>(image.metadata["smear/samples"]).value_or(0);
    const bool has_all_channels =
        std::ranges::all_of(std::array<std::string, 4>{"R", "G", "B", "A"}, [&](const std::string& color) {
            return image.find(color) != nullptr && image.find(std::string(variance_prefix) + color) != nullptr;
        });
    if (format < 1 || reference.samples_per_pixel < 1 || reference.samples_per_pixel > max_samples_per_pixel ||
        !has_all_channels) {
        throw InputError(name + ": not a reference that smear test wrote");
    }
    reference.display = recorded_display(image, name);
    return reference;
}

}  // namespace smear
