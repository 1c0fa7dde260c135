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

}  // namespace smear
