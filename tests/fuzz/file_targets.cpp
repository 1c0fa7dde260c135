#include "fuzz/file_targets.hpp"

#include "formats/ies.hpp"
#include "grid_readers/readers.hpp"
#include "image/image_file.hpp"
#include "image/mip_map.hpp"
#include "media/brick_grid.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

void insist_on_sound_texels(const Bitmap& bitmap) {
    const auto check = [&]<class Code>(const std::vector<Code>& codes) {
        insist(codes.size() == std::size_t{1} * bitmap.width * bitmap.height * bitmap.channels, "texels are missing");
        if constexpr (std::is_floating_point_v<Code>)
            insist(std::ranges::all_of(codes, [](Code code) { return std::isfinite(code); }), "a texel is not finite");
    };
    std::visit(check, bitmap.texels);
}

}  // namespace

void fuzz_ies(std::string_view bytes) { insist_on_sound_texels(read_ies(bytes, "fuzzed.ies")); }

void fuzz_image(std::string_view bytes) {
    constexpr int most_texels = 1 << 16;
    const Bitmap shape = bitmap_shape(bytes, "fuzzed");
    if (shape.width * shape.height > most_texels) return;
    std::vector<std::string> warnings;
    const Bitmap texture = decode_texture(bytes, "fuzzed", warnings);
    insist(texture.width == shape.width && texture.height == shape.height && texture.channels == shape.channels,
           "an image is not as its header promised");
    insist_on_sound_texels(texture);
    const MipMap reduced(texture, TexelFilter::color_by_alpha);
    decode_image(bytes, "fuzzed");
}

#ifdef SMEAR_HAS_NANOVDB
void fuzz_nvdb(std::string_view bytes) {
    std::string file;
    for (std::size_t mark = 0; (mark = bytes.find("~~")) != std::string_view::npos; bytes.remove_prefix(mark + 2))
        file.append(bytes.substr(0, mark)).append(1024, '\0');
    std::vector<RawGrid> grids;
    try {
        grids = read_format(file.append(bytes), std::array<std::string, 2>{"density", "velocity"});
    } catch (const std::runtime_error& error) {
        throw InputError(error.what());
    }
    for (const RawGrid& grid : grids) {
        if (grid.channels > 0) check_grid(grid);
    }
}
#else
void fuzz_nvdb(std::string_view /*bytes*/) {}
#endif

}  // namespace smear
