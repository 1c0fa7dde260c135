#include "image/exr_texture.hpp"

#include <ImfChannelList.h>
#include <ImfStandardAttributes.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "base/text.hpp"
#include "image/exr_reader.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr float brightest_texel = 1e15F;
/// Programs round the same chromaticities differently, by less than this.
constexpr float same_chromaticity = 2e-4F;

/// Channels that could be the picture.
struct ColorSource {
    int part = 0;
    /// The name of the layer, or else of the part.
    std::string label;
    /// Grey, R, G and B, or Y, RY and BY. Then alpha, if there is one.
    std::vector<std::string> channels;
    bool is_chroma = false;
    /// The candidate with the lowest rank is chosen.
    int rank = 0;
};

/// What compositors and renderers call the finished picture.
bool names_the_picture(const std::string& label) {
    constexpr std::array<std::string_view, 8> names{"", "rgb", "rgba", "c", "color", "colour", "beauty", "combined"};
    return std::ranges::count(names, lower_case(label.substr(label.rfind('.') + 1))) > 0;
}

void add_color_sources(const Imf::Header& header, int part, std::vector<ColorSource>& sources) {
    const std::vector<std::string> names = channel_names(header);
    const std::string part_name = header.hasName() ? header.name() : "";
    for (const std::string& name : names) {
        const std::string prefix = name.substr(0, name.rfind('.') + 1), own = name.substr(prefix.size());
        const auto has = [&](const char* other) { return header.channels().findChannel(prefix + other) != nullptr; };
        ColorSource source{part, prefix.empty() ? part_name : prefix.substr(0, prefix.size() - 1), {name}};
        if (own == "R" && has("G") && has("B")) {
            source.channels = {name, prefix + "G", prefix + "B"};
        } else if (own == "Y" && has("RY") && has("BY")) {
            source.channels = {name, prefix + "RY", prefix + "BY"};
            source.is_chroma = true;
        } else if (name != "Y" && names.size() > 1) {
            continue;
        }
        const int kind = source.channels.size() == 3 ? 0 : name == "Y" ? 1 : 2;
        source.rank = kind == 2 ? 6 : names_the_picture(source.label) ? kind : (prefix.empty() ? 2 : 4) + kind;
        if (names.size() > 1 && has("A")) source.channels.push_back(prefix + "A");
        sources.push_back(std::move(source));
    }
}

ColorSource find_color(const ExrReader& file, const std::string& name, std::vector<std::string>& warnings) {
    std::vector<ColorSource> sources;
    for (int part = 0; part < file.parts(); ++part) add_color_sources(file.header(part), part, sources);
    if (sources.empty()) throw InputError(name + ": a texture needs the channels R, G and B, or Y");
    const ColorSource& best = *std::ranges::min_element(sources, {}, &ColorSource::rank);
    if (std::ranges::count(sources, best.rank, &ColorSource::rank) > 1)
        warnings.push_back(fmt::format(R"({}: holds several pictures, and only "{}" is used)", name, best.label));
    return best;
}

/// What lies outside the data window is 0, and what lies outside the display window is cut off.
void fill_display_window(Image& image) {
    if (!image.placement) return;
    const Placement place = *image.placement;
    const auto [left, top] = std::array<std::int64_t, 2>{place.x, place.y};
    for (Channel& channel : image.channels) {
        std::vector<float> shown(static_cast<std::size_t>(place.full_width) * place.full_height);
        for (auto y = max<std::int64_t>(top, 0); y < min<std::int64_t>(top + image.height, place.full_height); ++y) {
            for (auto x = max<std::int64_t>(left, 0); x < min<std::int64_t>(left + image.width, place.full_width); ++x)
                shown[y * place.full_width + x] = channel.values[(y - top) * image.width + x - left];
        }
        channel.values = std::move(shown);
    }
    image.width = place.full_width;
    image.height = place.full_height;
    image.placement.reset();
}

/// Returns how many texels had a value that is not finite. Infinity is mostly a sun that overflowed 16 bits.
std::size_t replace_non_finite(Image& image, const ColorSource& source) {
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (std::ranges::all_of(image.channels,
                            [&](const Channel& channel) { return std::ranges::all_of(channel.values, is_finite); }))
        return 0;
    const std::size_t colors = image.channels.size() < 3 ? 1 : 3, lights = source.is_chroma ? 1 : colors;
    float brightest = 0;
    for (std::size_t c = 0; c < lights; ++c) {
        for (const float value : image.channels[c].values) brightest = max(brightest, std::isfinite(value) ? value : 0);
    }
    if (brightest == 0) brightest = 1;
    std::size_t texels = 0;
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        bool replaced = false;
        for (std::size_t c = 0; c < image.channels.size(); ++c) {
            float& value = image.channels[c].values[i];
            if (std::isfinite(value)) continue;
            value = c >= colors ? 1 : c < lights && value > 0 ? brightest : 0;
            replaced = true;
        }
        texels += replaced ? 1 : 0;
    }
    return texels;
}

/// These matrices act on row vectors, as Imath's do.
Imath::M33f xyz_from(const Imf::Chromaticities& space) {
    const Imath::M44f m = Imf::RGBtoXYZ(space, 1);
    return {m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]};
}

/// Takes one white to another in XYZ, by the Bradford transform (Lam 1985).
Imath::M33f white_adaptation(const Imath::V2f& from, const Imath::V2f& to) {
    const Imath::M33f cones(0.8951F, -0.7502F, 0.0389F, 0.2664F, 1.7135F, -0.0685F, -0.1614F, 0.0367F, 1.0296F);
    const auto response = [&](const Imath::V2f& xy) { return Imath::V3f(xy.x, xy.y, 1 - xy.x - xy.y) / xy.y * cones; };
    const Imath::V3f gain = response(to) / response(from);
    return cones * Imath::M33f(gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z) * cones.inverse();
}

struct ColorSpace {
    /// The luminance of each primary.
    Imath::V3f weights;
    /// None if the file is in Rec.709.
    std::optional<Imath::M33f> to_rec709;
};

ColorSpace color_space_of(const Imf::Header& header, const std::string& name) try {
    const Imf::Chromaticities rec709, own = Imf::hasChromaticities(header) ? Imf::chromaticities(header) : rec709;
    const Imath::M33f to_xyz = xyz_from(own);
    ColorSpace space{{to_xyz[0][1], to_xyz[1][1], to_xyz[2][1]}};
    const auto same = [](const Imath::V2f& a, const Imath::V2f& b) {
        return a.equalWithAbsError(b, same_chromaticity);
    };
    if (same(own.red, rec709.red) && same(own.green, rec709.green) && same(own.blue, rec709.blue) &&
        same(own.white, rec709.white))
        return space;
    // A file of CIE XYZ values has a nominal white, which says nothing about its picture.
    const bool is_xyz = same(own.red, {1, 0}) && same(own.green, {0, 1}) && same(own.blue, {0, 0});
    const Imath::V2f white = Imf::hasAdoptedNeutral(header) ? Imf::adoptedNeutral(header)
                             : is_xyz                       ? rec709.white
                                                            : own.white;
    const Imath::M33f matrix = to_xyz * white_adaptation(white, rec709.white) * xyz_from(rec709).inverse();
    if (!std::isnormal(matrix.determinant())) throw std::invalid_argument("degenerate");
    space.to_rec709 = matrix;
    return space;
} catch (const std::invalid_argument&) {
    throw InputError(name + ": its chromaticities describe no colour space");
}

/// From Y, (R - Y) / Y and (B - Y) / Y.
Imath::V3f rgb_from_chroma(const Imath::V3f& stored, const Imath::V3f& weights) {
    const float red = (stored.y + 1) * stored.x, blue = (stored.z + 1) * stored.x;
    return {red, (stored.x - red * weights.x - blue * weights.z) / weights.y, blue};
}

void convert_to_rec709(Image& image, bool is_chroma, const ColorSpace& space) {
    if (!is_chroma && !space.to_rec709) return;
    std::vector<float>&r = image.channels[0].values, &g = image.channels[1].values, &b = image.channels[2].values;
    for (std::size_t i = 0; i < r.size(); ++i) {
        Imath::V3f color(r[i], g[i], b[i]);
        if (is_chroma) color = rgb_from_chroma(color, space.weights);
        if (space.to_rec709) color *= *space.to_rec709;
        color.getValue(r[i], g[i], b[i]);
    }
}

Bitmap straight_bitmap(const Image& image) {
    const std::size_t channels = image.channels.size(), colors = channels < 3 ? 1 : 3;
    const auto usable = [](float value) { return value > 0 ? min(value, brightest_texel) : 0; };
    std::vector<float> texels(image.pixel_count() * channels);
    for (std::size_t i = 0, count = image.pixel_count(); i < count; ++i) {
        const float cover = channels > colors ? usable(image.channels[colors].values[i]) : 1;
        if (channels > colors) texels[i * channels + colors] = cover;
        for (std::size_t c = 0; c < colors; ++c)
            texels[i * channels + c] = usable(image.channels[c].values[i] / (cover > 0 ? cover : 1));
    }
    return {image.width, image.height, static_cast<int>(channels), std::move(texels)};
}

ColorSpace color_space_in(const ExrReader& file, const ColorSource& source, const std::string& name) {
    // Chromaticities hold for all parts, and some programs write them in the first alone.
    return color_space_of(file.header(Imf::hasChromaticities(file.header(source.part)) ? source.part : 0), name);
}

Bitmap shape_of(const ExrReader& file, const ColorSource& source) {
    const Imath::V2i size = file.header(source.part).displayWindow().size();
    return {size.x + 1, size.y + 1, static_cast<int>(source.channels.size())};
}

/// None unless the file holds a finite half float in Rec.709 for each channel of each texel.
std::optional<Bitmap> as_halves(ExrReader& file, const ColorSource& source, const std::string& name) {
    const Imf::Header& header = file.header(source.part);
    const auto is_plain = [&](const std::string& channel) {
        const Imf::Channel& layout = header.channels()[channel];
        return layout.type == Imf::HALF && layout.xSampling == 1 && layout.ySampling == 1;
    };
    const std::size_t channels = source.channels.size();
    if (source.is_chroma || header.dataWindow() != header.displayWindow() ||
        !std::ranges::all_of(source.channels, is_plain) ||
        (channels >= 3 && color_space_in(file, source, name).to_rec709))
        return std::nullopt;
    std::vector<Half> texels = file.read_halves(source.part, source.channels);
    constexpr std::uint16_t sign = 0x8000, infinite = 0x7C00;
    bool are_finite = true;
    for (Half& value : texels) {
        are_finite &= (value.bits & infinite) != infinite;
        value.bits = value.bits < sign ? value.bits : 0;
    }
    if (!are_finite) return std::nullopt;
    for (std::size_t alpha = channels - 1; channels % 2 == 0 && alpha < texels.size(); alpha += channels) {
        const auto cover = static_cast<float>(texels[alpha]);
        for (std::size_t i = alpha + 1 - channels; cover > 0 && cover != 1 && i < alpha; ++i)
            texels[i] = Half::from(static_cast<float>(texels[i]) / cover);
    }
    Bitmap bitmap = shape_of(file, source);
    bitmap.texels = std::move(texels);
    return bitmap;
}

}  // namespace

Bitmap exr_texture_shape(std::string_view bytes, const std::string& name) {
    const ExrReader file(bytes, name);
    std::vector<std::string> unheard;
    return shape_of(file, find_color(file, name, unheard));
}

Bitmap decode_exr_texture(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings,
                          bool keeps_halves) {
    ExrReader file(bytes, name);
    const ColorSource source = find_color(file, name, warnings);
    if (std::optional<Bitmap> halves = keeps_halves ? as_halves(file, source, name) : std::nullopt)
        return std::move(*halves);
    Image image = file.read(source.part, source.channels);
    fill_display_window(image);
    if (const std::size_t texels = replace_non_finite(image, source); texels > 0) {
        warnings.push_back(fmt::format(
            "{}: has infinite or NaN values in {}; infinity is read as the brightest finite value, and NaN as 0", name,
            count_of(texels, "texel")));
    }
    if (image.channels.size() >= 3) convert_to_rec709(image, source.is_chroma, color_space_in(file, source, name));
    return straight_bitmap(image);
}

}  // namespace smear
