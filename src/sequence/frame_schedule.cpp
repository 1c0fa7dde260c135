#include "sequence/frame_schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::string_view schedule_opening = "[smear frames ", schedule_middle = "through";

}  // namespace

std::vector<int> FrameSchedule::shown() const {
    std::vector<int> result;
    for (std::size_t i = 0; i < frames.size(); ++i)
        result.insert(result.end(), (i + 1 < frames.size() ? frames[i + 1] - 1 : last) - frames[i] + 1, frames[i]);
    return result;
}

FrameSchedule make_schedule(std::vector<int> frames, const Timeline& timeline) {
    const int step = frames.size() > 1 ? frames[1] - frames[0] : 1;
    const bool is_even =
        std::ranges::adjacent_find(frames, [=](int a, int b) { return b - a != step; }) == frames.end();
    const int last = frames.back() + std::min(is_even ? step - 1 : 0, timeline.last_frame() - frames.back());
    return {std::move(frames), last};
}

std::string schedule_comment(const FrameSchedule& schedule) {
    // It is one word of a command, which Linux limits to 128 KiB.
    constexpr std::size_t longest_comment = 100'000;
    const std::string text = fmt::format("{}{} {} {}]", schedule_opening, format_frame_list(schedule.frames),
                                         schedule_middle, schedule.last);
    return text.size() <= longest_comment ? text : "";
}

std::optional<FrameSchedule> read_schedule(const std::filesystem::path& video) {
    std::ifstream file(video, std::ios::binary);
    for (std::string piece; std::getline(file, piece, ']');) {
        const std::size_t at = piece.rfind(schedule_opening);
        if (at == std::string::npos) continue;
        piece.erase(0, at + schedule_opening.size());
        std::erase(piece, ' ');
        const std::vector<std::string_view> parts = split(piece, schedule_middle);
        const std::optional<int> last = parse_number<int>(parts.back());
        if (parts.size() != 2 || !last) return std::nullopt;
        try {
            return FrameSchedule{parse_frame_list(parts.front()), *last};
        } catch (const InputError&) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

}  // namespace smear
