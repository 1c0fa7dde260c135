#include "sampling/sampler.hpp"

namespace smear {
namespace {

constexpr int index_bits = 24;

/// The bit-reversed direction numbers of a Sobol dimension, from its primitive polynomial of that degree with inner
/// coefficients `inner`, and its first numbers.
constexpr std::array<std::uint32_t, index_bits> directions(int degree, std::uint32_t inner,
                                                           std::array<std::uint32_t, 3> first) {
    std::array<std::uint32_t, index_bits> m{}, reversed{};
    for (int i = 0; i < index_bits; ++i) {
        m[i] = i < degree ? first[i] : m[i - degree] ^ (m[i - degree] << degree);
        for (int k = 1; i >= degree && k < degree; ++k) m[i] ^= (inner >> (degree - 1 - k) & 1) * (m[i - k] << k);
        for (int bit = 0; bit <= i; ++bit) reversed[i] |= (m[i] >> bit & 1) << (i - bit);
    }
    return reversed;
}

/// The third to fifth dimensions of Joe and Kuo (2008).
constexpr std::array later_dimensions{directions(2, 1, {1, 3}), directions(3, 1, {1, 3, 1}),
                                      directions(3, 2, {1, 1, 1})};

/// The bit-reversed second coordinate of point `index`. The first is the index itself.
SMEAR_INLINE Uint8 second_sobol_coordinate(Uint8 index) {
    index = index ^ ((index >> 1) & 0x55555555U);
    index = index ^ ((index >> 2) & 0x33333333U);
    index = index ^ ((index >> 4) & 0x0F0F0F0FU);
    index = index ^ ((index >> 8) & 0x00FF00FFU);
    return index ^ (index >> 16);
}

}  // namespace

CameraSample camera_sample(Uint8 pixel_seed, Uint8 index) {
    std::array<Uint8, 3> later{0U, 0U, 0U};
    Uint8 rest = index;
    for (int bit = 0; any(~equal(rest, 0U)); ++bit, rest = rest >> 1) {
        const Uint8 chosen = Uint8(0U) - (rest & 1U);
        for (std::size_t i = 0; i < later.size(); ++i) later[i] = later[i] ^ (chosen & later_dimensions[i][bit]);
    }
    const auto unit = [&](Uint8 reversed, std::uint32_t salt) {
        return unit_from(reverse_bits(reversed) ^ mix_bits(pixel_seed ^ salt));
    };
    return {{unit(index, 0x68BC21EBU), unit(second_sobol_coordinate(index), 0x02E5BE93U)},
            unit(later[0], 0x967A889BU),
            {unit(later[1], 0x368CC8B7U), unit(later[2], 0xC5F1A3D9U)}};
}

}  // namespace smear
