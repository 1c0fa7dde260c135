#include "regression/reference.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/text.hpp"
#include "image/exr.hpp"
#include "image/significance.hpp"
#include "scene/settings.hpp"
#include "smear/error.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

const std::string format_key = "smear/reference_format";

/// Zeros in the low bits compress away. A colour is rounded well within what the test overlooks, and a variance up.
constexpr std::uint32_t dropped_color_bits = 0x3FF, dropped_variance_bits = 0xFFFFF;

}  // namespace

std::filesystem::path beside_scene(const std::filesystem::path& scene, std::string_view role, int frame,
                                   std::string_view extension) {
    return scene.parent_path() / fmt::format("{}.{}.{:04}{}", scene.stem().string(), role, frame, extension);
}

std::filesystem::path reference_path(const std::filesystem::path& scene, int frame) {
    return beside_scene(scene, "reference", frame, ".exr");
}

std::vector<int> referenced_frames(const std::filesystem::path& scene) {
    std::vector<int> frames;
    for (const auto& entry : std::filesystem::directory_iterator(scene.parent_path() / ".")) {
        const std::string number = entry.path().stem().extension().string();
        const std::optional<int> frame = parse_number<int>(std::string_view(number).substr(number.empty() ? 0 : 1));
        if (frame && entry.path().filename() == reference_path(scene, *frame).filename()) frames.push_back(*frame);
    }
    std::ranges::sort(frames);
    return frames;
}

void write_reference(const std::filesystem::path& file, Image image) {
    for (Channel& channel : image.channels) {
        const bool is_variance = channel.name.starts_with(variance_prefix);
        const std::uint32_t dropped = is_variance ? dropped_variance_bits : dropped_color_bits;
        for (float& value : channel.values)
            value = std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + (is_variance ? dropped : dropped / 2)) &
                                         ~dropped);
    }
    image.metadata[format_key] = std::to_string(reference_format);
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
    return reference;
}

}  // namespace smear
