#include "sequence/stamp.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/fingerprint.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string entry_of(const Stamp& stamp, const std::string& key) { return stamp.contains(key) ? stamp.at(key) : ""; }

}  // namespace

// The scene's own settings are in its fingerprint, as is `--set`. Only what other options can change is spelt out.
Stamp make_stamp(const LoadedScene& loaded, const Shot& shot, int frame, const JobOptions& options) {
    const RenderSettings& settings = shot.settings;
    Fingerprint scene;
    scene.add(fmt::format("{} {} {}", loaded.fingerprint, static_cast<int>(loaded.dialect), shot.layer));
    const PixelRect area = options.crop.value_or(PixelRect{0, 0, settings.width, settings.height});
    std::string picture = fmt::format("size {}x{} area {},{},{},{} seed {}", settings.width, settings.height, area.x,
                                      area.y, area.width, area.height, settings.seed);
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        if (settings.passes.has(row)) picture.append(" ").append(pass_table[row].name);
    }
    if (settings.deep) picture += " deep";
    if (settings.denoise != Denoise::off) picture += settings.denoise == Denoise::film ? " denoise" : " denoise=frame";
    const std::string samples = options.samples
                                    ? fmt::format("range {}..{}", options.samples->first, options.samples->last)
                                    : fmt::format("count {}", settings.max_samples);
    return {{"smear/format", std::to_string(stamp_format)},
            {"smear/version", SMEAR_VERSION},
            {"smear/frame", std::to_string(frame)},
            {"smear/scene", fmt::format("{:016x}", scene.value())},
            {"smear/picture", picture},
            {"smear/quality", fmt::format("{} time_limit {} half {}", samples, options.time_limit, options.half)}};
}

std::string picture_difference(const Stamp& found, const Stamp& stamp) {
    const auto differs = [&](const std::string& key) { return entry_of(found, key) != entry_of(stamp, key); };
    if (!found.contains("smear/scene")) return "not rendered by smear";
    if (differs("smear/scene")) return "from a different scene, or one whose files have changed";
    if (differs("smear/frame")) return "of a different frame";
    return differs("smear/picture") ? "rendered with a different size, crop, seed, passes or denoising" : "";
}

std::string why_stale(std::string_view bytes, const Stamp& stamp) {
    Stamp found;
    try {
        if (!is_png(bytes) && !is_exr(bytes)) return "damaged or cut off";
        found = is_png(bytes) ? read_png_text(bytes, "") : decode_exr(bytes, "").metadata;
    } catch (const InputError&) {
        return "damaged or cut off";
    }
    if (found.contains("smear/version") && entry_of(found, "smear/version") != entry_of(stamp, "smear/version"))
        return "from another version of smear";
    if (std::string difference = picture_difference(found, stamp); !difference.empty()) return difference;
    return entry_of(found, "smear/quality") != entry_of(stamp, "smear/quality")
               ? "rendered with different samples, time limit or precision"
               : "";
}

std::string why_stale(const Shot& shot, int frame, const Stamp& stamp) {
    for (const Target& target : shot.targets) {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(target.path(frame), ignored)) return "missing";
        if (std::string reason = why_stale(read_file(target.path(frame)), stamp); !reason.empty()) return reason;
    }
    return {};
}

}  // namespace smear
