// The statements of Ramey, Rose and Tyerman, "MTL material format", 1995, and of Houston's PBR extension, 2015.

#include "formats/mtl_description.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_range.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace smear {
namespace {

template <class Value>
struct MtlKeyword {
    std::string_view spelling;
    std::optional<Value> MtlDescription::*member;
    double highest = max_magnitude;
};

constexpr auto mtl_colors = std::to_array<MtlKeyword<Rgb>>({{"Ka", &MtlDescription::ambient},
                                                            {"Kd", &MtlDescription::diffuse},
                                                            {"Ks", &MtlDescription::specular},
                                                            {"Ke", &MtlDescription::emission},
                                                            {"Tf", &MtlDescription::filter},
                                                            {"Kt", &MtlDescription::filter},
                                                            {"Ps", &MtlDescription::sheen}});
constexpr auto mtl_numbers = std::to_array<MtlKeyword<float>>({{"Ns", &MtlDescription::shininess},
                                                               {"Ni", &MtlDescription::ior, 100},
                                                               {"d", &MtlDescription::dissolve, 1},
                                                               {"Tr", &MtlDescription::transparency, 1},
                                                               {"illum", &MtlDescription::illum},
                                                               {"Pr", &MtlDescription::roughness, 1},
                                                               {"Pm", &MtlDescription::metallic, 1},
                                                               {"Pc", &MtlDescription::clearcoat, 1},
                                                               {"Pcr", &MtlDescription::clearcoat_roughness, 1}});
constexpr auto mtl_maps = std::to_array<MtlKeyword<MtlMap>>({{"map_Kd", &MtlDescription::diffuse_map},
                                                             {"map_Ke", &MtlDescription::emission_map},
                                                             {"map_d", &MtlDescription::dissolve_map},
                                                             {"map_Pr", &MtlDescription::roughness_map},
                                                             {"map_Pm", &MtlDescription::metallic_map},
                                                             {"norm", &MtlDescription::normal_map},
                                                             {"map_bump", &MtlDescription::bump_map},
                                                             {"bump", &MtlDescription::bump_map},
                                                             {"map_Ns", &MtlDescription::shininess_map},
                                                             {"map_refl", &MtlDescription::reflection_map},
                                                             {"refl", &MtlDescription::reflection_map}});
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

class MtlStatementReader {
public:
    MtlStatementReader(Statements& statements, const Warn& warn) : statements_(statements), warn_(warn) {}

    void read(MtlDescription& description) {
        const std::string& keyword = statements_.keyword();
        if (const auto* color = keyword_in(mtl_colors, keyword)) {
            if (const std::optional<Rgb> value = read_color(color->spelling)) description.*color->member = value;
        } else if (const auto* number = keyword_in(mtl_numbers, keyword)) {
            description.*number->member = read_number(number->spelling, number->highest);
        } else if (const auto* map = keyword_in(mtl_maps, keyword)) {
            if (MtlMap value = read_map(); !value.file.empty()) description.*map->member = std::move(value);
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
        const auto [values, count] = statements_.take_numbers([&] { return spelling; });
        if (count == 0 || count == 2) statements_.fail(fmt::format("{} needs 1 or 3 numbers", spelling));
        Rgb color;
        for (int i = 0; i < 3; ++i) color[i] = within(spelling, values[count == 1 ? 0 : i], 0, max_magnitude);
        return color;
    }

    float read_number(std::string_view spelling, double highest) {
        if (spelling == "d" && same_word(first_word(statements_.rest()), "-halo")) leave_out(statements_.take_word());
        const Numbers numbers = statements_.take_numbers([&] { return spelling; });
        if (numbers.count == 0) statements_.fail(fmt::format("{} needs a number", spelling));
        return within(spelling, numbers.values[0], 0, highest);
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

    TextureChannel option_channel() {
        const std::string word = lower_case(statements_.take_word());
        if (word == "r") return TextureChannel::red;
        if (word == "g") return TextureChannel::green;
        if (word == "b") return TextureChannel::blue;
        if (word == "m" || word == "a") return TextureChannel::alpha;
        if (word == "l") return TextureChannel::luminance;
        if (word != "z") statements_.fail("-imfchan needs one of r, g, b, m, l and z");
        leave_out("-imfchan z");
        return TextureChannel::color;
    }

    void read_option(const std::string& option, MtlMap& map) {
        Texture& texture = map.texture;
        if (option == "-s" || option == "-o") {
            const Vec3f values = option_numbers(option, 3, Vec3f::all(option == "-s" ? 1 : 0));
            (option == "-s" ? texture.scale : texture.offset) = {values.x, values.y};
        } else if (option == "-mm") {
            const Vec3f values = option_numbers(option, 2, {0, 1, 0}, largest_map_factor);
            texture.bias = Rgb::all(values.x);
            texture.gain = Rgb::all(values.y);
        } else if (option == "-bm") {
            map.bump_multiplier = option_numbers(option, 1, {}, largest_map_factor).x;
        } else if (option == "-clamp") {
            texture.wrap.x = texture.wrap.y = option_is_on(option) ? Wrap::clamp : Wrap::repeat;
        } else if (option == "-imfchan") {
            texture.channel = option_channel();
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
    bool read_options(MtlMap& map) {
        static constexpr std::array<std::string_view, 14> options{
            "-s",     "-o",      "-t",      "-mm", "-bm",     "-clamp", "-imfchan",
            "-boost", "-blendu", "-blendv", "-cc", "-texres", "-type",  "-colorspace"};
        bool found = false;
        for (; std::ranges::count(options, lower_case(first_word(statements_.rest()))) > 0; found = true)
            read_option(lower_case(statements_.take_word()), map);
        return found;
    }

    MtlMap read_map() {
        MtlMap map;
        read_options(map);
        std::string_view file = statements_.rest_as_name();
        // Some exporters put options after the name.
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word()) {
            if (!read_options(map)) continue;
            file = {file.data(), word.data() + word.size()};
            if (!statements_.rest().empty()) leave_out(statements_.rest());
            break;
        }
        map.file = file;
        return map;
    }

    Statements& statements_;
    const Warn& warn_;
};

}  // namespace

void read_mtl_statement(Statements& statements, MtlDescription& description, const Warn& warn) {
    MtlStatementReader(statements, warn).read(description);
}

}  // namespace smear
