#pragma once

#include "assets/assets.hpp"
#include "loader/dialect.hpp"
#include "loader/loaded_scene.hpp"

namespace smear {

/// What all the readers of a scene's parts share.
struct ReadContext {
    Dialect dialect;
    Timeline timeline;
    Assets& assets;
    /// Collects the tracks that are read, so that they can be found by their pointers.
    std::vector<WrittenTrack>& tracks;

    /// The scene's `render.display`, whose config has the colour spaces of images. May be null.
    std::shared_ptr<const ViewTransform> color_spaces = nullptr;

    /// Set while the scene of a USD stage is read, whose nodes may have the key `model`.
    std::shared_ptr<UsdReader> usd = nullptr;

    /// None if the key is absent, null or empty.
    [[nodiscard]] Texture texture(const JsonCursor& object, std::string_view key) const {
        const std::optional<JsonCursor> name = object.find(key);
        return !name || name->is_null() || name->string().empty() ? Texture{} : Texture{assets.bitmap(*name)};
    }
};

}  // namespace smear
