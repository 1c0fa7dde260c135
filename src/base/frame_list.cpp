#include "base/frame_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Wide enough that no arithmetic on frame numbers overflows.
struct FrameRun {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t step = 1;
};

FrameRun parse_frame_run(std::string_view item) {
    const auto number = [item](std::string_view text) {
        if (const std::optional<int> value = parse_number<int>(trim(text))) return *value;
        throw InputError(fmt::format(R"("{}" is not a frame or a range; write 7, 0..23, 0-23x2 or 1,5,8-10)", item));
    };
    const std::size_t step_mark = item.find_first_of("xX");
    const std::string_view range = item.substr(0, step_mark);
    const std::size_t dots = range.find("..");
    // A minus sign at the very start belongs to the first number.
    const std::size_t mark = dots != std::string_view::npos ? dots : range.find('-', 1);
    if (mark == std::string_view::npos) return {number(item), number(item)};

    const FrameRun run{number(range.substr(0, mark)), number(range.substr(mark + (mark == dots ? 2 : 1))),
                       step_mark == std::string_view::npos ? 1 : number(item.substr(step_mark + 1))};
    if (run.last < run.first) {
        throw InputError(fmt::format(R"("{}" runs backwards; write {}-{})", item, run.last, run.first));
    }
    if (run.step < 1) throw InputError(fmt::format(R"("{}" needs a step of at least 1)", item));
    return run;
}

}  // namespace

std::vector<int> parse_frame_list(std::string_view text) {
    std::vector<int> frames;
    for (const std::string_view item : split(text, ",")) {
        const FrameRun run = parse_frame_run(item);
        if (std::ssize(frames) + (run.last - run.first) / run.step >= max_listed_frames) {
            throw InputError(fmt::format("the list is over the limit of {} frames", max_listed_frames));
        }
        for (std::int64_t frame = run.first; frame <= run.last; frame += run.step) {
            frames.push_back(static_cast<int>(frame));
        }
    }
    std::sort(frames.begin(), frames.end());
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    return frames;
}

std::string format_frame_list(std::span<const int> frames) {
    const auto gap_after = [frames](std::size_t i) { return std::int64_t{frames[i + 1]} - frames[i]; };
    std::string text;
    for (std::size_t first = 0; first < frames.size();) {
        std::size_t last = first;
        while (last + 1 < frames.size() && gap_after(last) == gap_after(first)) ++last;
        if (last == first + 1 && gap_after(first) != 1) last = first;

        text += fmt::format("{}{}", first == 0 ? "" : ",", frames[first]);
        if (last > first) text += fmt::format("{}{}", frames[first] < 0 ? ".." : "-", frames[last]);
        if (last > first && gap_after(first) != 1) text += fmt::format("x{}", gap_after(first));
        first = last + 1;
    }
    return text;
}

}  // namespace smear
