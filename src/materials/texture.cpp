#include "materials/texture.hpp"

namespace smear {

Texel Texture::adjusted(const Texel& texel) const {
    if (channel == TextureChannel::color && gain == Rgb::all(1) && bias == Rgb{}) return texel;
    return {max_each(channel_of(texel.color, texel.alpha, channel) * gain + bias, {}), texel.alpha};
}

}  // namespace smear
