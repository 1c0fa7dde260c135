// The statements of Ramey, Rose and Tyerman, "MTL material format", 1995, and of Houston's PBR extension, 2015.
// tinyobjloader reads a bad or missing number as 0, takes a file's name for an option's missing numbers, minds letter
// case and gives no warnings. So each statement is screened, and passed on in full and within its range.

#include "formats/mtl_description.hpp"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "base/number_range.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace smear {
namespace {

using ParsedMtl = tinyobj::material_t;

template <class Value, class Parsed>
struct MtlKeyword {
    std::string_view spelling;
    std::optional<Value> MtlDescription::*member;
    /// Null if the library cannot hold it.
    Parsed ParsedMtl::*parsed = nullptr;
    double highest = max_magnitude;
};

struct MtlMapKeyword {
    std::string_view spelling;
    std::optional<MtlMap> MtlDescription::*member;
    std::string ParsedMtl::*file;
    tinyobj::texture_option_t ParsedMtl::*options;
};

constexpr auto mtl_colors =
    std::to_array<MtlKeyword<Rgb, double[3]>>({{"Ka", &MtlDescription::ambient, &ParsedMtl::ambient},
                                               {"Kd", &MtlDescription::diffuse, &ParsedMtl::diffuse},
                                               {"Ks", &MtlDescription::specular, &ParsedMtl::specular},
                                               {"Ke", &MtlDescription::emission, &ParsedMtl::emission},
                                               {"Tf", &MtlDescription::filter, &ParsedMtl::transmittance},
                                               {"Kt", &MtlDescription::filter, &ParsedMtl::transmittance},
                                               {"Ps", &MtlDescription::sheen}});
constexpr auto mtl_numbers = std::to_array<MtlKeyword<float, double>>(
    {{"Ns", &MtlDescription::shininess, &ParsedMtl::shininess},
     {"Ni", &MtlDescription::ior, &ParsedMtl::ior, 100},
     {"d", &MtlDescription::dissolve, &ParsedMtl::dissolve, 1},
     {"Tr", &MtlDescription::transparency, nullptr, 1},
     {"illum", &MtlDescription::illum},
     {"Pr", &MtlDescription::roughness, &ParsedMtl::roughness, 1},
     {"Pm", &MtlDescription::metallic, &ParsedMtl::metallic, 1},
     {"Pc", &MtlDescription::clearcoat, &ParsedMtl::clearcoat_thickness, 1},
     {"Pcr", &MtlDescription::clearcoat_roughness, &ParsedMtl::clearcoat_roughness, 1}});
constexpr auto mtl_maps = std::to_array<MtlMapKeyword>(
    {{"map_Kd", &MtlDescription::diffuse_map, &ParsedMtl::diffuse_texname, &ParsedMtl::diffuse_texopt},
     {"map_Ke", &MtlDescription::emission_map, &ParsedMtl::emissive_texname, &ParsedMtl::emissive_texopt},
     {"map_d", &MtlDescription::dissolve_map, &ParsedMtl::alpha_texname, &ParsedMtl::alpha_texopt},
     {"map_Pr", &MtlDescription::roughness_map, &ParsedMtl::roughness_texname, &ParsedMtl::roughness_texopt},
     {"map_Pm", &MtlDescription::metallic_map, &ParsedMtl::metallic_texname, &ParsedMtl::metallic_texopt},
     {"norm", &MtlDescription::normal_map, &ParsedMtl::normal_texname, &ParsedMtl::normal_texopt},
     {"bump", &MtlDescription::bump_map, &ParsedMtl::bump_texname, &ParsedMtl::bump_texopt},
     {"map_Ns", &MtlDescription::shininess_map, &ParsedMtl::specular_highlight_texname,
      &ParsedMtl::specular_highlight_texopt},
     {"refl", &MtlDescription::reflection_map, &ParsedMtl::reflection_texname, &ParsedMtl::reflection_texopt}});
/// These have no meaning in a path tracer.
constexpr std::array<std::string_view, 3> idle_mtl_statements{"map_ka", "sharpness", "map_aat"};

/// The limit on `-mm` and `-bm`, which keeps their products with colours finite.
constexpr double largest_map_factor = 1000;

template <class Table>
const typename Table::value_type* keyword_in(const Table& table, std::string_view word) {
    const auto found = std::ranges::find_if(table, [&](const auto& row) { return same_word(row.spelling, word); });
    return found != table.end() ? &*found : nullptr;
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t")); }

/// As a double, so that the library's rounding errors are far too small to change the float.
std::string mtl_argument(float value) { return fmt::format(" {}", double{value}); }
std::string mtl_argument(const Vec3f& values) {
    return mtl_argument(values.x) + mtl_argument(values.y) + mtl_argument(values.z);
}

TextureChannel channel_of_imfchan(char letter) {
    switch (letter) {
        case 'r': return TextureChannel::red;
        case 'g': return TextureChannel::green;
        case 'b': return TextureChannel::blue;
        case 'm':
        case 'a': return TextureChannel::alpha;
        case 'l': return TextureChannel::luminance;
        default: return TextureChannel::color;
    }
}

MtlMap mtl_map_of(const std::string& file, const tinyobj::texture_option_t& options) {
    const auto uv = [](const double* uvw) { return Vec2f{static_cast<float>(uvw[0]), static_cast<float>(uvw[1])}; };
    MtlMap map{file, {}, static_cast<float>(options.bump_multiplier)};
    Texture& texture = map.texture;
    texture.scale = uv(options.scale);
    texture.offset = uv(options.origin_offset);
    texture.bias = Rgb::all(static_cast<float>(options.brightness));
    texture.gain = Rgb::all(static_cast<float>(options.contrast));
    texture.wrap.x = texture.wrap.y = options.clamp ? Wrap::clamp : Wrap::repeat;
    texture.channel = channel_of_imfchan(options.imfchan);
    return map;
}

class MtlScreen {
public:
    MtlScreen(Statements& statements, const Warn& warn) : statements_(statements), warn_(warn) {}

    void screen(std::map<std::string_view, std::string>& arguments, MtlDescription& own) {
        std::string_view keyword = statements_.keyword();
        if (keyword == "map_bump" || keyword == "map_refl") keyword.remove_prefix(4);
        if (const auto* color = keyword_in(mtl_colors, keyword)) {
            const std::optional<Rgb> value = read_color(color->spelling);
            if (value && color->parsed == nullptr) own.*color->member = value;
            if (value && color->parsed != nullptr)
                arguments[keyword == "kt" ? "Tf" : color->spelling] = mtl_argument(*value);
        } else if (const auto* number = keyword_in(mtl_numbers, keyword)) {
            const float value = read_number(number->spelling, number->highest);
            if (number->parsed == nullptr) own.*number->member = value;
            if (number->parsed != nullptr) arguments[number->spelling] = mtl_argument(value);
        } else if (const auto* map = keyword_in(mtl_maps, keyword)) {
            if (const std::string_view file = read_map(); !file.empty())
                arguments[map->spelling] = fmt::format("{} {}", options_, file);
        } else if (std::ranges::count(idle_mtl_statements, keyword) == 0 && !rest_is_zeros()) {
            leave_out(keyword);
        }
    }

private:
    void leave_out(std::string_view what) const {
        warn_(fmt::format(R"("{}" is not supported, and is left out)", valid_utf8(what.substr(0, 40))));
    }

    bool rest_is_zeros() {
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word()) {
            if (parse_decimal(word) != 0.0) return false;
        }
        return true;
    }

    std::vector<double> take_numbers(std::string_view subject) {
        std::vector<double> values;
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word()) {
            const std::optional<double> value = parse_decimal(word);
            if (!value) statements_.refuse_number(subject, word);
            values.push_back(*value);
        }
        return values;
    }

    [[nodiscard]] float within(std::string_view subject, double value, double lowest, double highest) const {
        if (abs(value) > max_magnitude) statements_.fail(fmt::format("{} is beyond the limit of 1e15", subject));
        const double cut = std::clamp(value, lowest, highest);
        if (cut != value)
            warn_(fmt::format("{} {} {} is taken as {}", subject, value < cut ? "below" : "above", cut, cut));
        return static_cast<float>(cut);
    }

    std::optional<Rgb> read_color(std::string_view spelling) {
        if (const std::string form = lower_case(first_word(statements_.rest())); form == "spectral" || form == "xyz") {
            if (spelling != "Ka") leave_out(fmt::format("{} {}", spelling, form));
            return std::nullopt;
        }
        const std::vector<double> values = take_numbers(spelling);
        const std::size_t count = values.size();
        if (count == 0 || count == 2) statements_.fail(fmt::format("{} needs 1 or 3 numbers", spelling));
        Rgb color;
        for (int i = 0; i < 3; ++i) color[i] = within(spelling, values[count == 1 ? 0 : i], 0, max_magnitude);
        return color;
    }

    float read_number(std::string_view spelling, double highest) {
        if (spelling == "d" && same_word(first_word(statements_.rest()), "-halo")) leave_out(statements_.take_word());
        const std::vector<double> values = take_numbers(spelling);
        if (values.empty()) statements_.fail(fmt::format("{} needs a number", spelling));
        return within(spelling, values[0], 0, highest);
    }

    /// From one to `most` numbers. Those that are not given keep the value in `values`.
    Vec3f option_numbers(std::string_view option, int most, Vec3f values, double limit = max_magnitude) {
        for (int i = 0; i < most; ++i) {
            const std::string_view word = first_word(statements_.rest());
            const std::optional<double> value = parse_decimal(word);
            const bool has_comma = word.find(',') != std::string_view::npos &&
                                   word.find_first_not_of("+-0123456789,") == std::string_view::npos;
            if (has_comma)
                statements_.fail(fmt::format(R"({}: "{}" has a comma; write decimals with a point)", option, word));
            if (!value && i == 0) statements_.fail(fmt::format("{} needs a number", option));
            if (!value) break;
            values[i] = within(option, *value, -limit, limit);
            statements_.take_word();
        }
        return values;
    }

    bool option_is_on(std::string_view option) {
        const std::string word = lower_case(statements_.take_word());
        if (word != "on" && word != "off") statements_.fail(fmt::format("{} needs on or off", option));
        return word == "on";
    }

    std::string option_channel() {
        std::string word = lower_case(statements_.take_word());
        if (word.size() != 1 || word.find_first_of("rgbmalz") != 0)
            statements_.fail("-imfchan needs one of r, g, b, m, l and z");
        if (word == "z") leave_out("-imfchan z");
        return word;
    }

    void read_option(const std::string& option) {
        if (option == "-s" || option == "-o") {
            options_ += " " + option + mtl_argument(option_numbers(option, 3, Vec3f::all(option == "-s" ? 1 : 0)));
        } else if (option == "-mm") {
            const Vec3f values = option_numbers(option, 2, {0, 1, 0}, largest_map_factor);
            options_ += " -mm" + mtl_argument(values.x) + mtl_argument(values.y);
        } else if (option == "-bm") {
            options_ += " -bm" + mtl_argument(option_numbers(option, 1, {}, largest_map_factor).x);
        } else if (option == "-clamp") {
            options_ += option_is_on(option) ? " -clamp on" : " -clamp off";
        } else if (option == "-imfchan") {
            options_ += " -imfchan " + option_channel();
        } else if (option == "-t" || option == "-boost") {
            if (option_numbers(option, option == "-t" ? 3 : 1, {}) != Vec3f{}) leave_out(option);
        } else if (option == "-blendu" || option == "-blendv" || option == "-cc") {
            if (option_is_on(option) == (option == "-cc")) leave_out(option);
        } else {
            statements_.take_word();
            if (option != "-texres") leave_out(option);
        }
    }

    /// False if none comes next. Any other word is part of the file's name, which may start with a dash.
    bool read_options() {
        static constexpr std::array<std::string_view, 14> options{
            "-s",     "-o",      "-t",      "-mm", "-bm",     "-clamp", "-imfchan",
            "-boost", "-blendu", "-blendv", "-cc", "-texres", "-type",  "-colorspace"};
        bool found = false;
        for (; std::ranges::count(options, lower_case(first_word(statements_.rest()))) > 0; found = true)
            read_option(lower_case(statements_.take_word()));
        return found;
    }

    /// Returns the file's name, and adds to `options_`.
    std::string_view read_map() {
        read_options();
        std::string_view file = statements_.rest_as_name();
        // Some exporters put options after the name.
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word()) {
            if (!read_options()) continue;
            file = {file.data(), word.data() + word.size()};
            if (!statements_.rest().empty()) leave_out(statements_.rest());
            break;
        }
        return file;
    }

    Statements& statements_;
    const Warn& warn_;
    /// By default the library would choose one channel, where z stands for all.
    std::string options_ = " -imfchan z";
};

}  // namespace

void MtlMaterialParser::add(Statements& statements, const Warn& warn) {
    MtlScreen(statements, warn).screen(arguments_, own_);
}

MtlDescription MtlMaterialParser::parse() const {
    std::stringstream text;
    text << "newmtl material\n";
    for (const auto& [keyword, arguments] : arguments_) text << keyword << arguments << '\n';
    std::map<std::string, int> indices;
    std::vector<ParsedMtl> materials;
    tinyobj::LoadMtl(&indices, &materials, &text, nullptr, nullptr);
    const ParsedMtl& parsed = materials.front();

    // The library gives a default for what is missing, but absence says which exporter wrote the file.
    MtlDescription description = own_;
    for (const auto& row : mtl_colors) {
        if (!arguments_.contains(row.spelling)) continue;
        const double* color = parsed.*row.parsed;
        description.*row.member = Vec3d{color[0], color[1], color[2]}.as<float>();
    }
    for (const auto& row : mtl_numbers) {
        if (arguments_.contains(row.spelling)) description.*row.member = static_cast<float>(parsed.*row.parsed);
    }
    for (const auto& row : mtl_maps) {
        if (arguments_.contains(row.spelling))
            description.*row.member = mtl_map_of(parsed.*row.file, parsed.*row.options);
    }
    return description;
}

}  // namespace smear
