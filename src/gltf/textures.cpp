#include "gltf/textures.hpp"

#include <tbb/parallel_for.h>

#include <exception>

#include "base/cancel.hpp"
#include "gltf/document.hpp"
#include "image/image_file.hpp"

namespace smear::gltf {
namespace {

Wrap wrap_of(const JsonCursor& sampler, std::string_view key) {
    const std::optional<JsonCursor> mode = sampler.find(key);
    switch (mode ? size_in(*mode) : TINYGLTF_TEXTURE_WRAP_REPEAT) {
        case TINYGLTF_TEXTURE_WRAP_REPEAT: return Wrap::repeat;
        case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE: return Wrap::clamp;
        case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT: return Wrap::mirror;
        default: sampler.at(key).fail_expecting("one of 10497, 33071 and 33648");
    }
}

Vec2f pair_of(const JsonCursor& object, std::string_view key, float fallback) {
    if (!object.has(key)) return {fallback, fallback};
    const std::vector<JsonCursor> items = object.at(key).items(2, "numbers");
    return {static_cast<float>(items[0].number()), static_cast<float>(items[1].number())};
}

/// KHR_texture_transform scales, turns and then moves, with v running down. Here v runs up, before and after.
void apply_transform(const JsonCursor& transform, Texture& texture) {
    const Vec2f offset = pair_of(transform, "offset", 0), scale = pair_of(transform, "scale", 1);
    const double angle = transform.number("rotation", 0);
    const auto cosine = static_cast<float>(std::cos(angle)), sine = static_cast<float>(std::sin(angle));
    texture.scale = {cosine * scale.x, cosine * scale.y};
    texture.skew = {-sine * scale.y, sine * scale.x};
    texture.offset = {offset.x + sine * scale.y, 1 - offset.y - cosine * scale.y};
}

}  // namespace

TexturePointer Textures::bitmap(const JsonCursor& source) {
    const std::size_t index = document_.index(source, "images");
    const auto [entry, is_new] = sources_.emplace(index, Source{document_.list("images")[index]});
    Source& image = entry->second;
    if (!is_new) return image.bitmap;
    std::string_view encoded;
    if (const std::optional<JsonCursor> uri = image.json.find("uri")) {
        std::string why_not;
        const std::optional<std::string_view> bytes = document_.fetch(*uri, why_not, true);
        if (!bytes) {
            document_.warn_once(*uri, why_not + "; this texture is left out");
            return nullptr;
        }
        encoded = *bytes;
    } else {
        encoded = views_.bytes(document_.index(image.json.at("bufferView"), "bufferViews"));
    }
    const Bitmap shape = bitmap_shape(encoded, image.json.location());
    document_.image_memory.spend(1, encoded.size() + std::size_t{1} * shape.width * shape.height * shape.channels,
                                 image.json);
    return image.bitmap = std::make_shared<const TextureBitmap>(shape, image.json.location(),
                                                                [bytes = std::string(encoded)] { return bytes; });
}

Texture Textures::sampled(const JsonCursor& texture) {
    const std::optional<JsonCursor> webp = extension_of(texture, "EXT_texture_webp");
    Texture made;
    if (webp && webp->has("source")) made.bitmap = bitmap(webp->at("source"));
    if (!made && texture.has("source")) made.bitmap = bitmap(texture.at("source"));
    if (!webp && !texture.has("source")) document_.warn_once(texture, "textures without a source are left out");
    if (const std::optional<JsonCursor> index = texture.find("sampler")) {
        const JsonCursor sampler = document_.list("samplers")[document_.index(*index, "samplers")];
        // Textures can share a sampler, and each searches all its keys.
        document_.memory.spend(sampler.size(), 64, sampler);
        made.wrap = {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")};
        made.nearest = sampler.number("magFilter", 0) == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    return made;
}

Texture Textures::read(const JsonCursor& info) {
    const std::size_t index = document_.index(info.at("index"), "textures");
    if (!textures_.contains(index)) textures_.emplace(index, sampled(document_.list("textures")[index]));
    Texture texture = textures_.at(index);
    std::optional<JsonCursor> set = info.find("texCoord");
    if (const std::optional<JsonCursor> transform = extension_of(info, "KHR_texture_transform")) {
        apply_transform(*transform, texture);
        if (transform->has("texCoord")) set = transform->at("texCoord");
    }
    if (set && size_in(*set) > 1) document_.warn_once(*set, "only two sets of UVs are read, so this uses the first");
    texture.on_second_uvs = set && size_in(*set) == 1;
    return texture;
}

void Textures::decode() {
    struct Job {
        const Source* source;
        std::vector<std::string> warnings;
        std::exception_ptr error;
    };
    std::vector<Job> jobs;
    for (const auto& [index, source] : sources_) {
        if (source.bitmap) jobs.push_back({&source});
    }
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
        Job& job = jobs[i];
        try {
            throw_if_cancelled();
            job.source->bitmap->decode_if_small(job.warnings);
        } catch (...) {
            // So that the first in the file is the one reported.
            job.error = std::current_exception();
        }
    });
    for (const Job& job : jobs) {
        if (job.error) std::rethrow_exception(job.error);
        const std::size_t place_length = job.source->json.location().size() + 2;
        for (const std::string& warning : job.warnings)
            document_.warn_once(job.source->json, warning.substr(place_length));
    }
}

}  // namespace smear::gltf
