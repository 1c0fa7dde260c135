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
        return factor_of(channel_.filter(taps_on(*texture_, texture_->place_of(uv))));
    }
    /// That factor, for a filtered value in [0, 255].
    [[nodiscard]] float factor_of(float code) const;

    /// The value of the four taps if they are all equal, as they are over most of a cut-out. It may also be missing at
    /// the bitmap's edge and outside a range that does not repeat.
    SMEAR_INLINE std::optional<std::uint8_t> uniform_code_at(Vec2f uv) const {
        Vec2f place = texture_->place_of(uv);
        if (texture_->wrap.x == Wrap::repeat) place.x -= std::floor(place.x);
        if (texture_->wrap.y == Wrap::repeat) place.y -= std::floor(place.y);
        return channel_.uniform_code({place.x, 1 - place.y});
    }

private:
    const Texture* texture_ = nullptr;
    ByteChannel channel_;
    bool is_albedo_ = false;
};

}  // namespace smear
