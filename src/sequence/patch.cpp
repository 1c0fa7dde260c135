#include "sequence/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/cancel.hpp"
#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "image/image_file.hpp"
#include "sequence/stamp.hpp"
#include "sequence/video.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Ascending.
using FrameSet = std::vector<int>;

FrameSet frames_in_either(const FrameSet& a, const FrameSet& b) {
    FrameSet result;
    std::ranges::set_union(a, b, std::back_inserter(result));
    return result;
}

FrameSet frames_without(const FrameSet& a, const FrameSet& b) {
    FrameSet result;
    std::ranges::set_difference(a, b, std::back_inserter(result));
    return result;
}

std::string describe_frames(const FrameSet& frames) {
    return fmt::format("{} ({})", count_of(frames.size(), "frame"), format_frame_list(frames));
}

bool fits_video(std::string_view bytes, ImageSize size) {
    try {
        const Bitmap frame = decode_bitmap(bytes, "");
        return frame.width == size.width && frame.height == size.height &&
               std::holds_alternative<std::vector<std::uint8_t>>(frame.texels);
    } catch (const InputError&) {
        return false;
    }
}

struct KeptFrames {
    FrameSet current;
    FrameSet stale;
    /// Damaged, or of another size.
    FrameSet unfit;
};

KeptFrames find_kept(const LoadedScene& loaded, const Shot& shot, const Target& target, const JobOptions& options,
                     const FrameSet& frames) {
    KeptFrames kept;
    for (const int frame : frames) {
        throw_if_cancelled();
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(target.path(frame), ignored)) continue;
        const std::string bytes = read_file(target.path(frame));
        if (why_stale(bytes, make_stamp(loaded, shot, frame, options)).empty()) {
            kept.current.push_back(frame);
        } else {
            (fits_video(bytes, shot.size) ? kept.stale : kept.unfit).push_back(frame);
        }
    }
    return kept;
}

[[noreturn]] void refuse_patch(const Target& target, const std::string& loss, const std::string& remedy) {
    throw InputError(fmt::format(
        "{}: cannot be patched, since {} lacks {}, or has them damaged or at another size; {} to render them too, or "
        "give --overwrite to replace the video",
        target.video.string(), target.path(0).parent_path().string(), loss, remedy));
}

/// What is known of a video that may exist.
struct OldVideo {
    std::optional<FrameSchedule> schedule;
    /// Of a video with no comment, such as one from version 1.1.0, only the length is known.
    std::size_t unlisted = 0;

    explicit OldVideo(const std::filesystem::path& video) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(video, ignored)) return;
        schedule = read_schedule(video);
        if (!schedule) unlisted = count_video_frames(video);
    }
};

}  // namespace

void refuse_shorter_video(const std::filesystem::path& video, const FrameSchedule& schedule) {
    const OldVideo old(video);
    const FrameSet lost = old.schedule ? frames_without(old.schedule->frames, schedule.frames) : FrameSet{};
    if (lost.empty() && old.unlisted <= schedule.frames.size()) return;
    throw InputError(fmt::format(
        "{}: would lose {}, since the new video has only {}; give --overwrite to replace it, --resume to patch it, or "
        "another name",
        video.string(), lost.empty() ? fmt::format("some of its {} frames", old.unlisted) : describe_frames(lost),
        describe_frames(schedule.frames)));
}

FrameSchedule plan_schedule(const LoadedScene& loaded, const Shot& shot, const Target& target,
                            const JobOptions& options, Reporter& reporter) {
    const Timeline& timeline = loaded.whole.timeline;
    const FrameSet all = frames_for(loaded, {}), asked = frames_for(loaded, options);
    if (!options.resume) {
        FrameSchedule schedule = make_schedule(asked, timeline);
        if (!options.overwrite) refuse_shorter_video(target.video, schedule);
        return schedule;
    }

    const std::string name = target.video.string();
    const OldVideo found(target.video);
    const std::optional<FrameSchedule>& old = found.schedule;
    const FrameSet past_the_shot = old ? frames_without(old->frames, all) : FrameSet{};
    const FrameSet had = old ? frames_without(old->frames, past_the_shot) : FrameSet{};
    const std::size_t unlisted = std::min(found.unlisted, all.size());

    // The one picture of a still layer serves for whatever frames its video had.
    const KeptFrames kept = shot.still ? KeptFrames{.current = unlisted > asked.size() ? all : had}
                                       : find_kept(loaded, shot, target, options, frames_without(all, asked));
    const FrameSet strays = unlisted > 0 ? FrameSet{} : frames_without(kept.stale, had);
    const FrameSet stale = frames_without(kept.stale, strays);
    FrameSchedule schedule = make_schedule(frames_in_either(frames_in_either(asked, kept.current), stale), timeline);
    if (const FrameSet lost = frames_without(had, schedule.frames); !lost.empty() && !options.overwrite)
        refuse_patch(target, "its " + describe_frames(lost),
                     "give --frames " + format_frame_list(frames_in_either(asked, lost)));
    if (unlisted > schedule.frames.size() && !options.overwrite)
        refuse_patch(target, fmt::format("some of its {} frames", unlisted), "leave out --frames");
    if (old && frames_without(had, schedule.frames).empty())
        schedule.last = std::max(schedule.last, std::min(old->last, timeline.last_frame()));

    if (!stale.empty()) {
        reporter.warn(
            fmt::format("{} keeps {} from another scene, options or version; add them to --frames to redo them", name,
                        describe_frames(stale)));
    }
    if (const FrameSet unused = frames_in_either(strays, kept.unfit); !unused.empty())
        reporter.warn(fmt::format("{} leaves out {}, kept but out of date", name, describe_frames(unused)));
    if (!past_the_shot.empty())
        reporter.warn(fmt::format("{} loses {} that the shot no longer has", name, describe_frames(past_the_shot)));
    return schedule;
}

}  // namespace smear
