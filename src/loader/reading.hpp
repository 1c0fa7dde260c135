#pragma once

#include "loader/assets.hpp"
#include "loader/load_scene.hpp"

namespace smear {

/// What all the readers of a scene's parts share.
struct Reading {
    Dialect dialect;
    Timeline timeline;
    Assets& assets;

    /// None if the key is absent, null or empty.
    [[nodiscard]] Texture texture(const JsonCursor& object, std::string_view key) const {
        const std::optional<JsonCursor> name = object.find(key);
        return !name || name->is_null() || name->string().empty() ? Texture{} : Texture{assets.bitmap(*name)};
    }
};

/// Refuses a key for participating media, unless it is empty.
inline void refuse_media(const JsonCursor& object, std::string_view key) {
    const std::optional<JsonCursor> member = object.find(key);
    if (!member || member->is_null()) return;
    if (member->is_string() ? member->string().empty()
                            : (member->is_array() || member->is_object()) && member->size() == 0)
        return;
    member->fail(std::string(key) + " is not supported, since there are no volumes yet; remove it");
}

}  // namespace smear
