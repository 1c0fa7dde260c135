#pragma once

#include <optional>

#include "materials/material.hpp"

namespace smear {

/// A quick way to a material's `opacity_factor` wherever the four texels around a point are alike, as most texels of a
/// cut-out are.
class Stencil {
public:
    /// There is one if that factor comes from one channel of one bitmap of bytes, on the first UVs. `material` must
    /// outlive it.
    static std::optional<Stencil> of(const Material& material);

    /// The code that those texels have, if it is known that they share one.
    [[nodiscard]] std::optional<std::uint8_t> code_at(Vec2f uv) const {
        Vec2f place = texture_->place_of(uv);
        if (texture_->wrap.x == Wrap::repeat) place.x -= std::floor(place.x);
        if (texture_->wrap.y == Wrap::repeat) place.y -= std::floor(place.y);
        const float x = place.x * size_.x - 0.5F, y = (1 - place.y) * size_.y - 0.5F;
        if (!(x >= 0 && x < size_.x - 1 && y >= 0 && y < size_.y - 1)) return std::nullopt;
        const std::uint8_t* codes =
            codes_ + static_cast<std::ptrdiff_t>(y) * down_ + static_cast<std::ptrdiff_t>(x) * right_;
        const std::uint8_t code = codes[0];
        return ((code ^ codes[right_]) | (code ^ codes[down_]) | (code ^ codes[down_ + right_])) == 0
                   ? std::optional(code)
                   : std::nullopt;
    }
    [[nodiscard]] float factor_of(std::uint8_t code) const;

private:
    const Texture* texture_ = nullptr;
    bool is_albedo_ = false;
    Vec2f size_;
    /// The first texel's code, and the steps to its neighbours'.
    const std::uint8_t* codes_ = nullptr;
    std::ptrdiff_t right_ = 0;
    std::ptrdiff_t down_ = 0;
};

}  // namespace smear
