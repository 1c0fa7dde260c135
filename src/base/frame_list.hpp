#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smear {

inline constexpr int max_listed_frames = 1'000'000;

/// The frames of a list such as `7`, `0..23`, `0-23x2` or `1,5,8-10`: ascending, each once, at least one.
/// Throws `InputError`.
std::vector<int> parse_frame_list(std::string_view text);

/// Ascending frames as text that `parse_frame_list` reads back.
std::string format_frame_list(std::span<const int> frames);

}  // namespace smear
