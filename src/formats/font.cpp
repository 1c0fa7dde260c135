#include "formats/font.hpp"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <hb-ft.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <algorithm>
#include <map>
#include <memory>

#include "base/plain_text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

template <auto release, class Handle>
auto owned(Handle* handle) {
    return std::unique_ptr<Handle, decltype([](Handle* own) { release(own); })>(handle);
}

/// Flattens a glyph's outline, in font units.
struct GlyphPen {
    /// How far a straight piece may stray from its curve.
    double tolerance;
    Outlines outlines;

    static Vec3d at(const FT_Vector* point) {
        return {static_cast<double>(point->x), static_cast<double>(point->y), 0};
    }
    [[nodiscard]] Vec3d last() const { return {outlines.back().back().x, outlines.back().back().y, 0}; }

    int line_to(const Vec3d& end) {
        outlines.back().push_back({end.x, end.y});
        return 0;
    }
    // The count of pieces is by Wang's formula.
    int curve_to(const Vec3d& b, const Vec3d& c, const Vec3d& d) {
        const Vec3d a = last();
        const double bend = max(length(a - b * 2.0 + c), length(b - c * 2.0 + d));
        const int pieces = static_cast<int>(std::clamp(std::ceil(sqrt(0.75 * bend / tolerance)), 1.0, 64.0));
        for (int i = 1; i < pieces; ++i) {
            const double u = double{1} * i / pieces, v = 1 - u;
            line_to((a * v + b * (3 * u)) * (v * v) + (c * (3 * v) + d * u) * (u * u));
        }
        return line_to(d);
    }
};

Outlines glyph_outlines(FT_Face face, unsigned glyph) {
    constexpr double tolerance_in_ems = 1.0 / 4000;
    using Point = const FT_Vector*;
    static constexpr FT_Outline_Funcs strokes{
        [](Point to, void* pen) {
            static_cast<GlyphPen*>(pen)->outlines.emplace_back();
            return static_cast<GlyphPen*>(pen)->line_to(GlyphPen::at(to));
        },
        [](Point to, void* pen) { return static_cast<GlyphPen*>(pen)->line_to(GlyphPen::at(to)); },
        [](Point control, Point to, void* data) {
            auto& pen = *static_cast<GlyphPen*>(data);
            const Vec3d middle = GlyphPen::at(control) * 2.0;
            return pen.curve_to((pen.last() + middle) / 3.0, (GlyphPen::at(to) + middle) / 3.0, GlyphPen::at(to));
        },
        [](Point first, Point second, Point to, void* pen) {
            return static_cast<GlyphPen*>(pen)->curve_to(GlyphPen::at(first), GlyphPen::at(second), GlyphPen::at(to));
        }};
    GlyphPen pen{face->units_per_EM * tolerance_in_ems};
    if (FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) != 0 || face->glyph->format != FT_GLYPH_FORMAT_OUTLINE ||
        FT_Outline_Decompose(&face->glyph->outline, &strokes, &pen) != 0)
        throw InputError("the font is damaged, or has a glyph that is no outline");
    return std::move(pen.outlines);
}

std::string_view character_at(std::string_view text, std::size_t start) {
    std::size_t end = start + 1;
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    return text.substr(start, end - start);
}

}  // namespace

InstalledFont find_font(const std::string& pattern) {
    const auto text_of = [](FcPattern* of, const char* key, int number = 0) {
        FcChar8* text = nullptr;
        return FcPatternGetString(of, key, number, &text) == FcResultMatch ? std::string(reinterpret_cast<char*>(text))
                                                                           : "";
    };
    const auto config = owned<FcConfigDestroy>(FcInitLoadConfigAndFonts());
    const auto wanted = owned<FcPatternDestroy>(FcNameParse(reinterpret_cast<const FcChar8*>(pattern.c_str())));
    if (!wanted) throw InputError("is neither a font file nor the name of a font");
    const std::string family = text_of(wanted.get(), FC_FAMILY);
    FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultMatch;
    const auto found = owned<FcPatternDestroy>(FcFontMatch(config.get(), wanted.get(), &result));
    if (!found) throw InputError("no font is installed; name a font file");
    InstalledFont font{text_of(found.get(), FC_FILE), 0, text_of(found.get(), FC_FAMILY)};
    FcPatternGetInteger(found.get(), FC_INDEX, 0, &font.index);
    std::vector<std::string> names{"sans", "serif", "monospace"};
    for (int i = 0; !names.back().empty(); ++i) names.push_back(text_of(found.get(), FC_FAMILY, i));
    font.is_as_asked = std::ranges::any_of(names, [&](const std::string& name) {
        return FcStrCmpIgnoreCase(reinterpret_cast<const FcChar8*>(name.c_str()),
                                  reinterpret_cast<const FcChar8*>(family.c_str())) == 0;
    });
    return font;
}

std::vector<Outlines> outline_text(std::string_view text, std::string_view font, int index, const TextLayout& layout,
                                   const std::function<void(std::string_view)>& missing) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
    const auto library_owner = owned<FT_Done_FreeType>(library);
    FT_Face face = nullptr;
    if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), static_cast<FT_Long>(font.size()),
                           index, &face) != 0 ||
        !FT_IS_SCALABLE(face) || face->units_per_EM == 0)
        throw InputError("is not a TrueType or OpenType font with outlines");
    const auto tables = owned<hb_face_destroy>(hb_ft_face_create(face, nullptr));
    const auto shaper = owned<hb_font_destroy>(hb_font_create(tables.get()));

    const double unit = layout.size / face->units_per_EM;
    std::map<unsigned, Outlines> glyphs;
    std::vector<Outlines> lines;
    while (!text.empty()) {
        std::string line(take_first_line(text));
        std::ranges::replace(line, '\t', ' ');
        const auto buffer = owned<hb_buffer_destroy>(hb_buffer_create());
        hb_buffer_add_utf8(buffer.get(), line.data(), static_cast<int>(line.size()), 0, -1);
        // The machine's locale must not choose among a font's glyphs.
        hb_buffer_set_language(buffer.get(), hb_language_from_string("und", -1));
        hb_buffer_guess_segment_properties(buffer.get());
        hb_shape(shaper.get(), buffer.get(), nullptr, 0);
        unsigned count = 0;
        const hb_glyph_info_t* shaped = hb_buffer_get_glyph_infos(buffer.get(), &count);
        const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
        Flat pen{0, -static_cast<double>(lines.size()) * face->height * layout.line_spacing};
        for (unsigned i = 0; i < count; ++i) pen.x -= places[i].x_advance * layout.align;
        Outlines& outlines = lines.emplace_back();
        for (unsigned i = 0; i < count; pen.x += places[i++].x_advance) {
            if (shaped[i].codepoint == 0) missing(character_at(line, shaped[i].cluster));
            const auto [glyph, is_new] = glyphs.try_emplace(shaped[i].codepoint);
            if (is_new) glyph->second = glyph_outlines(face, glyph->first);
            for (const std::vector<Flat>& outline : glyph->second) {
                for (Flat& point : outlines.emplace_back(outline))
                    point = {(point.x + pen.x + places[i].x_offset) * unit,
                             (point.y + pen.y + places[i].y_offset) * unit};
            }
        }
    }
    return lines;
}

}  // namespace smear
