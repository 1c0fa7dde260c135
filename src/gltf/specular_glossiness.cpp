#include "gltf/specular_glossiness.hpp"

#include <tbb/parallel_for.h>

#include "base/cancel.hpp"
#include "gltf/document.hpp"
#include "image/color.hpp"
#include "materials/bilinear.hpp"

namespace smear::gltf {
namespace {

constexpr double dielectric_reflectance = 0.04;

double perceived_brightness(const Vec3d& color) { return sqrt(dot(color * color, Vec3d{0.299, 0.587, 0.114})); }

struct MetallicColor {
    Vec3d base;
    double metallic;
};

/// By the formulas of the extension's own example, "convert-between-workflows" (Khronos).
MetallicColor metallic_color(const Vec3d& diffuse, const Vec3d& specular) {
    constexpr double a = dielectric_reflectance, least_divisor = 1e-6;
    const double scale = (1 - max_of(specular)) / (1 - a), shine = perceived_brightness(specular);
    const double b = perceived_brightness(diffuse) * scale + shine - 2 * a, c = a - shine;
    const double metallic = c > 0 ? 0 : std::clamp((sqrt(b * b - 4 * a * c) - b) / (2 * a), 0.0, 1.0);
    const Vec3d from_diffuse = diffuse * (scale / max(1 - metallic, least_divisor));
    const Vec3d from_specular = (specular - Vec3d::all(a * (1 - metallic))) / max(metallic, least_divisor);
    return {min_each(max_each(lerp(from_diffuse, from_specular, square(metallic)), {}), Vec3d::all(1)), metallic};
}

bool have_same_mapping(const Texture& a, const Texture& b) {
    return a.scale == b.scale && a.offset == b.offset && a.skew == b.skew && a.on_second_uvs == b.on_second_uvs;
}

/// At the centre of a texel of a picture of that size; white without a texture.
Texel resampled(const Texture& texture, int x, int y, int width, int height) {
    if (!texture) return {Rgb::all(1)};
    const BitmapView& bitmap = texture.bitmap->decoded();
    if (bitmap.width == width && bitmap.height == height) return texel_of(bitmap, x, y, true);
    const auto along = [](int at, int from, int to) { return static_cast<float>((at + 0.5) * to / from); };
    return bilinear_texel(bitmap, {along(x, width, bitmap.width), along(y, height, bitmap.height)},
                          {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat});
}

std::uint8_t linear_code(double share) { return static_cast<std::uint8_t>(std::lround(255 * min(share, 1.0))); }

/// The formulas are not linear, so textures are converted texel by texel.
void convert_textures(Document& document, const SpecularGlossiness& from, Material& material) {
    const Texture diffuse = material.albedo_texture, layout = diffuse ? diffuse : from.texture;
    const TextureBitmap& other = *(from.texture ? from.texture : diffuse).bitmap;
    if (from.texture && !have_same_mapping(layout, from.texture))
        document.warn_once(from.json, "the specular texture is given the UVs and transform of the diffuse one");
    const int width = max(layout.bitmap->width, other.width), height = max(layout.bitmap->height, other.height);
    const int channels = diffuse.has_alpha() ? 4 : 3;
    const std::size_t count = std::size_t{1} * width * height;
    // It charges 32 bytes a texel, more than is allocated, so that the budget bounds the time of the conversion too.
    document.image_memory.spend(count, 32, from.json);
    std::vector<std::uint8_t> colors(count * channels), metallic_roughness(count * 2);
    tbb::parallel_for(0, height, [&](int y) {
        throw_if_cancelled();
        for (int x = 0; x < width; ++x) {
            const Texel matte = resampled(diffuse, x, y, width, height),
                        shiny = resampled(from.texture, x, y, width, height);
            const auto [base, metallic] = metallic_color(material.albedo.fixed * matte.color.as<double>(),
                                                         from.specular * shiny.color.as<double>());
            const std::size_t at = std::size_t{1} * y * width + x;
            for (int c = 0; c < 3; ++c) colors[at * channels + c] = srgb_code(static_cast<float>(base[c]));
            if (channels == 4) colors[at * channels + 3] = linear_code(matte.alpha);
            metallic_roughness[at * 2] = linear_code(metallic);
            metallic_roughness[at * 2 + 1] = linear_code(max(1 - from.glossiness * shiny.alpha, 0.0));
        }
    });
    material.albedo = Vec3d::all(1);
    material.metallic = material.roughness = 1.0;
    material.albedo_texture = material.metallic_texture = layout;
    material.albedo_texture.bitmap = shared_texture({width, height, channels, std::move(colors)});
    material.metallic_texture.bitmap = shared_texture({width, height, 2, std::move(metallic_roughness)});
    material.metallic_texture.opaque = false;
    material.roughness_texture = material.metallic_texture;
    material.metallic_texture.channel = TextureChannel::red;
    material.roughness_texture.channel = TextureChannel::alpha;
}

}  // namespace

void convert_to_metallic(Document& document, const SpecularGlossiness& from, Material& material) {
    // Without metal, the base colour is proportional to the diffuse colour.
    if (from.texture || (material.albedo_texture && perceived_brightness(from.specular) > dielectric_reflectance))
        return convert_textures(document, from, material);
    const auto [base, metallic] = metallic_color(material.albedo.fixed, from.specular);
    material.albedo = base;
    material.metallic = metallic;
    material.roughness = 1 - from.glossiness;
}

}  // namespace smear::gltf
