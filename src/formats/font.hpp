#pragma once

#include <filesystem>
#include <functional>

#include "modeling/extrusion.hpp"

namespace smear {

/// One of the fonts that are installed.
struct InstalledFont {
    std::filesystem::path file;
    int index = 0;
    std::string family;
    /// Otherwise it is only the nearest that there is.
    bool is_as_asked = false;
};

/// By a Fontconfig pattern, such as "serif" or "DejaVu Sans:bold". Throws `InputError` if there is no font at all.
InstalledFont find_font(const std::string& pattern);

struct TextLayout {
    /// The height of an em.
    double size = 1;
    /// The share of each line that lies to the left of X = 0.
    double align = 0;
    /// It multiplies the font's own.
    double line_spacing = 1;
};

/// Shapes UTF-8 text by HarfBuzz, and gives FreeType's outlines for each line. The first baseline is Y = 0. `missing`
/// is called with each character that the font lacks. Throws `InputError` if `font` is none.
std::vector<Outlines> outline_text(std::string_view text, std::string_view font, int index, const TextLayout& layout,
                                   const std::function<void(std::string_view)>& missing);

}  // namespace smear
