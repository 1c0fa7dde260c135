#include "materials/alpha_mask.hpp"

namespace smear {

std::optional<AlphaMask> AlphaMask::of(const Material& material) {
    AlphaMask alpha_mask;
    alpha_mask.is_albedo_ = material.albedo_texture.may_be_clear();
    const Texture& texture = alpha_mask.is_albedo_ ? material.albedo_texture : material.opacity_texture;
    if (!texture || (alpha_mask.is_albedo_ && material.opacity_texture) || material.vertex_alphas ||
        texture.on_second_uvs)
        return std::nullopt;
    const BitmapView& bitmap = texture.bitmap->decoded();
    const auto* codes = std::get_if<std::span<const std::uint8_t>>(&bitmap.texels);
    const bool reads_alpha = alpha_mask.is_albedo_ || texture.channel == TextureChannel::alpha,
               reads_first = bitmap.channels < 3 || texture.channel <= TextureChannel::red;
    if (codes == nullptr || !(reads_alpha ? texture.has_alpha() && bitmap.channels % 2 == 0 : reads_first))
        return std::nullopt;
    alpha_mask.texture_ = &texture;
    alpha_mask.channel_ = ByteChannel(bitmap, reads_alpha ? bitmap.channels - 1 : 0);
    return alpha_mask;
}

float AlphaMask::factor_of(float code) const {
    const float value = code / std::numeric_limits<std::uint8_t>::max();
    return is_albedo_ ? value : min(texture_->adjusted({Rgb::all(value), value}).color.x, 1.0F);
}

}  // namespace smear
