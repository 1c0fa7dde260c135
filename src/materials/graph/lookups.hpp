#pragma once

// The operations of a shader graph that read stored values. Each has four results, and an `index`.

#include "materials/graph/columns.hpp"
#include "materials/texture_reader.hpp"

namespace smear {

/// Reads a table at a place in [0, 1]: linearly or, if `kind` is 1, at the sample below.
inline void run_table(const Columns& columns, const LookupTable& table) {
    const auto last = static_cast<float>(table.size() - 1);
    columns.for_each_eight([&](std::size_t first) {
        const Float8 place = min(max(columns[0].eight(first), 0.0F), 1.0F) * last, below = floor(place);
        const auto row = [&](Float8 number) { return gather_fours(table[0].data(), to_whole(number) << 2); };
        const std::array<Float8, 4> low = row(below),
                                    high = columns.modes.kind == 1 ? low : row(min(below + 1.0F, last));
        for (std::size_t i = 0; i < low.size(); ++i)
            columns.put(i, first, mul_add(high[i] - low[i], place - below, low[i]));
    });
}

/// Reads the colour and the alpha of an image at u and v. The third operand is the `narrowness_of` the ray's footprint
/// in texels, negated unless that is a camera ray.
inline void run_image(const Columns& columns, const Texture& texture, TexelFilter filter) {
    filter = cheapest_filter(texture, filter);
    const BitmapView& bitmap = texture.bitmap->decoded();
    const auto place = [&](std::size_t first) {
        return Vec2<Float8>{columns[0].eight(first), columns[1].eight(first)};
    };
    std::array<BilinearTaps8, column_length / lane_count> taps;
    std::array<Uint8, column_length / lane_count> levels;
    columns.for_each_eight([&](std::size_t first) {
        const Float8 narrowness = columns[2].eight(first);
        levels[first / lane_count] = mip_level(*texture.bitmap, abs(narrowness), narrowness < 0.0F);
        if (!any(equal(levels[first / lane_count], 0U))) return;
        taps[first / lane_count] = taps_on(texture, place(first));
        prefetch_texels(bitmap, taps[first / lane_count]);
    });
    columns.for_each_eight([&](std::size_t first) {
        const Mask8 whole = equal(levels[first / lane_count], 0U);
        Texel8 texel = any(whole) ? filter_texels(bitmap, taps[first / lane_count], filter) : Texel8{};
        if (any(~whole))
            texel =
                select_each(whole, texel, filter_reduced(texture, place(first), levels[first / lane_count], filter));
        const auto& [color, alpha] = texel;
        for (int i = 0; i < 3; ++i) columns.put(i, first, color[i]);
        columns.put(3, first, alpha);
    });
}

}  // namespace smear
