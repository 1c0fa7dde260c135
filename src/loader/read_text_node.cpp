#include "loader/read_text_node.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

namespace smear {
namespace {

constexpr std::size_t most_text_bytes = 100'000, most_font_bytes = std::size_t{256} << 20;

InstalledFont font_of(const JsonCursor& node, Assets& assets) {
    const std::optional<JsonCursor> name = node.find("font");
    if (name) {
        const std::filesystem::path file = name->path();
        static constexpr auto endings =
            std::to_array<std::string_view>({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"});
        if (std::ranges::count(endings, extension_of(file)) > 0 ||
            name->string().find_first_of("/\\") != std::string_view::npos)
            return {file};
    }
    // In a pattern, a hyphen would start a size.
    const std::string pattern(!name || same_word(name->string(), "sans-serif") ? "sans" : name->string());
    const InstalledFont& font = *name.value_or(node).blaming([&] { return &assets.installed_font(pattern); });
    if (name && !font.is_as_asked)
        name->warn(fmt::format(R"(no installed font has this name; "{}" stands in)", font.family));
    return font;
}

}  // namespace

MeshPointer read_text_node(const JsonCursor& node, Assets& assets) {
    const JsonCursor text = node.at("text");
    if (text.string().size() > most_text_bytes) text.fail("is beyond the limit of 100,000 bytes");
    const TextLayout layout{node.number("size", 1, NumberRange::positive()),
                            node.choice("align", 0.0, {{"left", 0.0}, {"center", 0.5}, {"right", 1.0}}),
                            node.number("line_spacing", 1, NumberRange::not_negative())};
    const double depth = node.number("extrude", 0, NumberRange::not_negative()),
                 bevel = node.number("bevel", 0, NumberRange::not_negative());
    const InstalledFont font = font_of(node, assets);
    std::set<std::string> missing;
    MeshPointer mesh = node.find("font").value_or(node).blaming([&] {
        const std::string bytes = assets.read(font.file, most_font_bytes);
        const std::vector<Outlines> lines = Place(font.file.string()).blaming("", [&] {
            return outline_text(text.string(), bytes, font.index, layout,
                                [&](std::string_view one) { missing.emplace(one); });
        });
        return std::make_shared<const Mesh>(extrude(lines, depth, bevel));
    });
    if (!missing.empty())
        text.warn(fmt::format(R"({} lacks "{}"; its box stands in)", font.file.filename().string(),
                              fmt::join(missing, R"(", ")")));
    return mesh;
}

}  // namespace smear
