#pragma once

#include <optional>

#include "materials/shader.hpp"

namespace smear {

/// A scalar fast path of `Shader::opacity`, for alpha tests during BVH traversal.
class AlphaMask {
public:
    /// Returns a mask if the material's opacity varies only by one channel of one 8-bit bitmap, on the first UV set.
    /// `material` must outlive it.
    static std::optional<AlphaMask> of(const Material& material);

    /// What the texture multiplies the opacity by, before any cutoff.
    [[nodiscard]] float factor_at(Vec2f uv) const {
        const float value = filter_byte(*texture_->bitmap, channel_, taps_on(*texture_, texture_->place_of(uv))) / 255;
        return is_albedo_ ? value : min(texture_->adjusted({Rgb::all(value), value}).color.x, 1.0F);
    }

private:
    const Texture* texture_ = nullptr;
    int channel_ = 0;
    bool is_albedo_ = false;
};

}  // namespace smear
