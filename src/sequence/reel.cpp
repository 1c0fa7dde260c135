#include "sequence/reel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::string_view reel_opening = "[smear frames ", reel_middle = "through";

}  // namespace

std::vector<int> Reel::shown() const {
    std::vector<int> result;
    for (std::size_t i = 0; i < frames.size(); ++i)
        result.insert(result.end(), (i + 1 < frames.size() ? frames[i + 1] - 1 : last) - frames[i] + 1, frames[i]);
    return result;
}

Reel make_reel(std::vector<int> frames, const Timeline& timeline) {
    const int step = frames.size() > 1 ? frames[1] - frames[0] : 1;
    const bool is_even =
        std::ranges::adjacent_find(frames, [=](int a, int b) { return b - a != step; }) == frames.end();
    const int last = frames.back() + std::min(is_even ? step - 1 : 0, timeline.last_frame() - frames.back());
    return {std::move(frames), last};
}

std::string reel_comment(const Reel& reel) {
    // It is one word of a command, which Linux limits to 128 KiB.
    constexpr std::size_t longest_comment = 100'000;
    const std::string text =
        fmt::format("{}{} {} {}]", reel_opening, format_frame_list(reel.frames), reel_middle, reel.last);
    return text.size() <= longest_comment ? text : "";
}

std::optional<Reel> read_reel(const std::filesystem::path& video) {
    std::ifstream file(video, std::ios::binary);
    for (std::string piece; std::getline(file, piece, ']');) {
        const std::size_t at = piece.rfind(reel_opening);
        if (at == std::string::npos) continue;
        piece.erase(0, at + reel_opening.size());
        std::erase(piece, ' ');
        const std::vector<std::string_view> parts = split(piece, reel_middle);
        const std::optional<int> last = parse_number<int>(parts.back());
        if (parts.size() != 2 || !last) return std::nullopt;
        try {
            return Reel{parse_frame_list(parts.front()), *last};
        } catch (const InputError&) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

}  // namespace smear
