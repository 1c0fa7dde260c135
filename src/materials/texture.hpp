#pragma once

#include <memory>

#include "image/texture_bitmap.hpp"
#include "math/vec.hpp"

namespace smear {

/// The wrap mode for texture coordinates outside [0, 1].
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// Any but `color` turns a texture into the grey of that channel.
enum class TextureChannel : std::uint8_t { color, red, green, blue, alpha, luminance };

template <class T>
[[gnu::always_inline]] inline Vec3<T> channel_of(const Vec3<T>& color, T alpha, TextureChannel channel) {
    switch (channel) {
        case TextureChannel::color: break;
        case TextureChannel::red: return Vec3<T>::all(color.x);
        case TextureChannel::green: return Vec3<T>::all(color.y);
        case TextureChannel::blue: return Vec3<T>::all(color.z);
        case TextureChannel::alpha: return Vec3<T>::all(alpha);
        // Rec.709's weights, arranged so that a grey stays exactly what it is.
        case TextureChannel::luminance:
            return Vec3<T>::all(color.y + 0.2126F * (color.x - color.y) + 0.0722F * (color.z - color.y));
    }
    return color;
}

/// From 0.7 to 1 times the least width of a footprint, which is given by its two axes.
template <class T>
[[gnu::always_inline]] inline T narrowness_of(const Vec2<T>& a, const Vec2<T>& b) {
    return abs(a.x * b.y - a.y * b.x) / sqrt(a.x * a.x + a.y * a.y + b.x * b.x + b.y * b.y);
}

/// The interpolated attributes that a material reads at one surface point.
struct SurfaceCoordinates {
    Vec2f uv;
    Vec2f second_uv;
    /// The interpolated vertex alpha.
    float alpha = 1;

    SurfaceCoordinates(Vec2f only_uv = {}) : uv(only_uv), second_uv(only_uv) {}
};

/// An image texture, bilinearly filtered, with v = 0 at the bottom.
struct Texture {
    /// Null for no texture.
    TexturePointer bitmap;
    /// The bitmap is read at (u, v) * scale + (v, u) * skew + offset.
    Vec2f scale{1, 1};
    Vec2f offset{0, 0};
    Vec2<Wrap> wrap{Wrap::repeat, Wrap::repeat};
    /// A texel's colour becomes channel * gain + bias, and at least 0. Its alpha stays as it is.
    TextureChannel channel = TextureChannel::color;
    Rgb gain = Rgb::all(1);
    Rgb bias{};
    Vec2f skew{0, 0};
    /// Whether it uses a mesh's `second_uvs`, if there are any.
    bool on_second_uvs = false;
    /// Whether it uses nearest-neighbour filtering.
    bool nearest = false;
    /// It is read as if its bitmap had no alpha.
    bool opaque = false;

    explicit operator bool() const { return bitmap != nullptr; }
    [[nodiscard]] bool has_alpha() const { return bitmap && !opaque && bitmap->channels % 2 == 0; }
    [[nodiscard]] bool may_be_clear() const { return has_alpha() && bitmap->may_be_clear(); }

    [[nodiscard]] Vec2f uv_of(const SurfaceCoordinates& at) const { return on_second_uvs ? at.second_uv : at.uv; }
    /// Applies the UV transform. The bitmap spans 0 to 1 in the result.
    template <class T>
    [[nodiscard]] Vec2<T> place_of(const Vec2<T>& uv) const {
        return {uv.x * scale.x + uv.y * skew.x + offset.x, uv.y * scale.y + uv.x * skew.y + offset.y};
    }
    /// A texel of the bitmap, after `channel`, `gain` and `bias`.
    [[nodiscard]] Texel adjusted(const Texel& texel) const;
};

}  // namespace smear
