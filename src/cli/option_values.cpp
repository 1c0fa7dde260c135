#include "cli/option_values.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "image/image_file.hpp"
#include "json/json_cursor.hpp"

namespace smear {
namespace {

[[noreturn]] void refuse_value(const std::string& text, std::string_view expected) {
    throw InputError(fmt::format(R"(expected {}, but found "{}")", expected, text));
}

std::size_t parse_choice(std::string_view word, std::span<const std::string_view> names) {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return same_word(name, word); });
    if (found == names.end()) throw InputError(fmt::format(R"(unknown value "{}"; {})", word, suggest(word, names)));
    return static_cast<std::size_t>(found - names.begin());
}

}  // namespace

double parse_real(const std::string& text, double low, double high) {
    const std::optional<double> value = parse_number<double>(trim(text));
    if (!value || std::isnan(*value)) refuse_value(text, "a number");
    if (*value < low) throw InputError(fmt::format("must be at least {}, but is {}", low, text));
    if (*value > high) throw InputError(fmt::format("{} is beyond the limit of {}", text, high));
    return *value;
}

int parse_whole(const std::string& text, int low, int high) {
    const double value = parse_real(text, low, high);
    if (value != std::floor(value)) refuse_value(text, "a whole number");
    return static_cast<int>(value);
}

std::uint64_t parse_seed(const std::string& text) {
    if (const std::optional<std::uint64_t> seed = parse_number<std::uint64_t>(trim(text))) return *seed;
    refuse_value(text, "a whole number from 0 to 2^64 - 1");
}

ImageSize parse_size(const std::string& text) {
    const std::optional<std::vector<int>> sides = parse_integers(lower_case(text), "x", 2);
    if (!sides) refuse_value(text, "WIDTHxHEIGHT, such as 640x360, within the limit of 32768 a side");
    return {(*sides)[0], (*sides)[1]};
}

SampleRange parse_sample_range(const std::string& text) {
    const std::optional<std::vector<int>> ends =
        parse_integers(text, text.find("..") != std::string::npos ? ".." : "-", 2);
    if (!ends || (*ends)[0] < 0 || (*ends)[1] < (*ends)[0])
        refuse_value(text, "FIRST..LAST, such as 0..63 (for a number of samples, use --spp)");
    if ((*ends)[1] >= max_samples_per_pixel)
        throw InputError(fmt::format("{} is beyond the limit of {} samples", text, max_samples_per_pixel));
    return {(*ends)[0], (*ends)[1]};
}

PixelRect parse_crop(const std::string& text) {
    const std::vector<int> n = parse_integers(text, ",", 4).value_or(std::vector<int>(4));
    if (n[0] < 0 || n[1] < 0 || n[2] < 1 || n[3] < 1)
        refuse_value(text, "X,Y,WIDTH,HEIGHT in pixels from the top left, such as 0,0,64,64");
    return {n[0], n[1], n[2], n[3]};
}

int parse_bit_depth(const std::string& text) {
    return parse_choice(text, std::to_array<std::string_view>({"8", "16"})) == 0 ? 8 : 16;
}

Passes parse_passes(const std::string& text) {
    Passes passes;
    for (const std::string_view name : split(text, ",")) {
        if (!name.empty()) passes.add(parse_choice(name, pass_names()));
    }
    return passes;
}

Denoise parse_denoise(const std::string& text) {
    return static_cast<Denoise>(parse_choice(text, std::array<std::string_view, 3>{"off", "frame", "on"}));
}

Dialect parse_dialect(const std::string& text) {
    return static_cast<Dialect>(parse_choice(text, std::array<std::string_view, 2>{"smear", "skewer"}));
}

}  // namespace smear
