#pragma once

#include "loader/assets.hpp"
#include "loader/load_scene.hpp"

namespace smear {

/// What all the readers of a scene's parts share.
struct Reading {
    Dialect dialect;
    Timeline timeline;
    Assets& assets;

    /// Linear, from three numbers or one.
    [[nodiscard]] Rgb color(const JsonCursor& json) const {
        const Rgb written = json.number_or_vec3(NumberRange::not_negative()).as<float>();
        if (dialect != Dialect::skewer) return written;
        return {linear_from_srgb(written.x), linear_from_srgb(written.y), linear_from_srgb(written.z)};
    }
    [[nodiscard]] Rgb color(const JsonCursor& object, std::string_view key, const Rgb& fallback) const {
        const std::optional<JsonCursor> member = object.find(key);
        return member ? color(*member) : fallback;
    }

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
