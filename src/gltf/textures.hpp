#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "gltf/buffer_views.hpp"
#include "json/json_cursor.hpp"
#include "materials/texture.hpp"

namespace smear::gltf {

/// A file's textures. Their bitmaps stay empty until `decode`, which decodes each image that was asked for once.
class Textures {
public:
    Textures(Document& document, BufferViews& views) : document_(document), views_(views) {}

    /// For a `textureInfo`. No texture, with a warning, if its image is missing.
    Texture read(const JsonCursor& info);
    void decode();

private:
    struct Source {
        JsonCursor json;
        std::string_view bytes;
        /// Null if the image is missing.
        std::shared_ptr<Bitmap> bitmap;
    };

    Texture sampled(const JsonCursor& texture);
    std::shared_ptr<const Bitmap> bitmap(const JsonCursor& source);

    Document& document_;
    BufferViews& views_;
    std::map<std::size_t, Texture> textures_;
    std::map<std::size_t, Source> sources_;
};

}  // namespace smear::gltf
