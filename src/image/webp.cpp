#include "image/webp.hpp"

#include <webp/decode.h>

#include <memory>

#include "image/image_file.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

const std::uint8_t* webp_data(std::string_view bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

[[noreturn]] void refuse_damaged_webp(const std::string& name) {
    throw InputError(name + ": a damaged or cut-off WebP image");
}

}  // namespace

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

Bitmap webp_shape(std::string_view bytes, const std::string& name) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(webp_data(bytes), bytes.size(), &features) != VP8_STATUS_OK) refuse_damaged_webp(name);
    check_image_size(features.width, features.height, name);
    if (features.has_animation != 0)
        throw InputError(name + ": animated WebP images are not supported; save one frame of it");
    return {features.width, features.height, features.has_alpha != 0 ? 4 : 3};
}

Bitmap decode_webp(std::string_view bytes, const std::string& name) {
    Bitmap bitmap = webp_shape(bytes, name);
    // libwebp allocates the output, so a cut-off file fails before those pages are touched.
    const auto decode = bitmap.channels == 4 ? WebPDecodeRGBA : WebPDecodeRGB;
    const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> texels(
        decode(webp_data(bytes), bytes.size(), &bitmap.width, &bitmap.height), WebPFree);
    if (!texels) refuse_damaged_webp(name);
    bitmap.texels =
        std::vector(texels.get(), texels.get() + std::size_t{1} * bitmap.width * bitmap.height * bitmap.channels);
    return bitmap;
}

}  // namespace smear
