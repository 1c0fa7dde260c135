#include "materials/stencil.hpp"

namespace smear {

std::optional<Stencil> Stencil::of(const Material& material) {
    Stencil stencil;
    stencil.is_albedo_ = material.albedo_texture.may_be_clear();
    const Texture& texture = stencil.is_albedo_ ? material.albedo_texture : material.opacity_texture;
    if (!texture || (stencil.is_albedo_ && material.opacity_texture) || material.vertex_alphas || texture.on_second_uvs)
        return std::nullopt;
    const Bitmap& bitmap = *texture.bitmap;
    const auto* codes = std::get_if<std::vector<std::uint8_t>>(&bitmap.texels);
    const bool reads_alpha = stencil.is_albedo_ || texture.channel == TextureChannel::alpha,
               reads_first = bitmap.channels < 3 || texture.channel <= TextureChannel::red;
    if (codes == nullptr || !(reads_alpha ? texture.has_alpha() : reads_first)) return std::nullopt;
    stencil.texture_ = &texture;
    stencil.channel_ = reads_alpha ? bitmap.channels - 1 : 0;
    return stencil;
}

}  // namespace smear
