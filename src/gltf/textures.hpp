#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gltf/buffer_views.hpp"
#include "json/json_cursor.hpp"
#include "materials/texture.hpp"

namespace smear::gltf {

/// A file's textures. `decode` decodes the small images that were asked for, and the rest wait until they are seen.
class Textures {
public:
    Textures(Document& document, BufferViews& views) : document_(document), views_(views) {}

    /// For a `textureInfo`. No texture, with a warning, if its image is missing.
    Texture read(const JsonCursor& info);
    void decode();

private:
    struct Source {
        JsonCursor json;
        /// Null if the image is missing.
        TexturePointer bitmap;
    };

    Texture sampled(const JsonCursor& texture);
    TexturePointer bitmap(const JsonCursor& source);

    Document& document_;
    BufferViews& views_;
    std::map<std::size_t, Texture> textures_;
    std::map<std::size_t, Source> sources_;
};

}  // namespace smear::gltf
