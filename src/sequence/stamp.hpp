#pragma once

#include <map>

#include "sequence/plan.hpp"

namespace smear {

/// The metadata by which a file is known to hold a certain frame, rendered in a certain way.
using Stamp = std::map<std::string, std::string>;

/// The version of what `Stamp` and the sample ranges mean.
inline constexpr int stamp_format = 1;

Stamp make_stamp(const LoadedScene& loaded, const Shot& shot, int frame, const JobOptions& options);

/// Whether two frames are of one layer of one scene, whatever its keyframes and grids.
bool is_same_shot(const Stamp& a, const Stamp& b);

/// How a file's metadata says that it is another picture than `stamp`, or nothing. Its samples, and the version that
/// took them, may differ.
std::string picture_difference(const Stamp& found, const Stamp& stamp);

/// Why a file's bytes are not that frame, whole and up to date, or nothing if they are.
std::string why_stale(std::string_view bytes, const Stamp& stamp);
/// The same for the first of a frame's files that is stale.
std::string why_stale(const Shot& shot, int frame, const Stamp& stamp);

}  // namespace smear
