#include "sequence/stamp.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/fingerprint.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "sequence/motion_digest.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string entry_of(const Stamp& stamp, const std::string& key) { return stamp.contains(key) ? stamp.at(key) : ""; }

}  // namespace

// The scene's own settings are in its fingerprint, as is `--set`. Only what other options can change is spelt out.
Stamp make_stamp(const LoadedScene& loaded, const Shot& shot, int frame, const JobOptions& options) {
    const RenderSettings& settings = shot.settings;
    const auto of_this_shot = [&](std::uint64_t digest) {
        Fingerprint own;
        own.add(fmt::format("{} {} {}", digest, loaded.digest_salt, shot.layer));
        return fmt::format("{:016x}", own.value());
    };
    const std::uint64_t motion =
        motion_digest(*shot.scene, *shot.origins, settings, frame).value_or(loaded.fingerprint);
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
            {"smear/scene", of_this_shot(loaded.fingerprint)},
            {"smear/structure", of_this_shot(loaded.structure)},
            {"smear/motion", fmt::format("{:016x}", motion)},
            {"smear/picture", picture},
            {"smear/quality", fmt::format("{} time_limit {} half {}{}", samples, options.time_limit, options.half,
                                          options.bit_depth == 16 ? " bits 16" : "")}};
}

bool is_same_shot(const Stamp& a, const Stamp& b) {
    return entry_of(a, "smear/scene") == entry_of(b, "smear/scene") ||
           (a.contains("smear/structure") && entry_of(a, "smear/structure") == entry_of(b, "smear/structure"));
}

std::string picture_difference(const Stamp& found, const Stamp& stamp) {
    const auto differs = [&](const std::string& key) { return entry_of(found, key) != entry_of(stamp, key); };
    if (!found.contains("smear/scene")) return "not rendered by smear";
    if (!is_same_shot(found, stamp)) return "from a different scene, or one whose files have changed";
    if (differs("smear/frame")) return "of a different frame";
    if (differs("smear/picture")) return "rendered with a different size, crop, seed, passes or denoising";
    return differs("smear/scene") && differs("smear/motion")
               ? "from a different scene, whose grids or keyframes differ there"
               : "";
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
