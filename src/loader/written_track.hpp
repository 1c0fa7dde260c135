#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "animation/animated_value.hpp"
#include "animation/field.hpp"

namespace smear {

class JsonCursor;

/// A track, and where a scene's files have it.
struct WrittenTrack {
    /// Of a layer or the context; empty for the main file.
    std::filesystem::path file;
    std::string pointer;
    Field field;
    /// As its keys say, before the delay.
    AnimatedValue animated;
    /// Of the nodes that it is in, for the first copy of any that repeats.
    double delay = 0;

    /// As `find_track` takes it.
    [[nodiscard]] std::string name() const { return file.empty() ? pointer : file.filename().string() + "#" + pointer; }
};

/// The track that `json` holds.
WrittenTrack written_track(const JsonCursor& json, const Field& field, const AnimatedValue& animated);

/// `name` is a JSON pointer into the main file, or "FILE#POINTER" for another, whose path may leave out folders.
/// Throws an `InputError` that says which tracks there are.
const WrittenTrack& find_track(std::span<const WrittenTrack> tracks, std::string_view name);

}  // namespace smear
