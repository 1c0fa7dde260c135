#include "sequence/display_record.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "base/number_range.hpp"
#include "base/text.hpp"
#include "image/view_transform.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr const char* display_key = "smear/display";

}  // namespace

// The exposure, the tone map, the dither, and any background.
void record_display(const Display& display, Image& image) {
    std::string& text = image.metadata[display_key] =
        fmt::format("{} {} {:d}", display.exposure_stops, static_cast<int>(display.tone_map), display.dither);
    if (display.background) text += fmt::format(" {}", fmt::join(*display.background, " "));
    if (display.view_transform) image.metadata[view_transform_key] = display.view_transform->text();
}

Display recorded_display(const Image& image) {
    if (!image.metadata.contains(display_key)) throw InputError("it has no guides; render it with --passes guides");
    std::vector<double> numbers;
    for (const std::string_view word : split(image.metadata.at(display_key), " "))
        numbers.push_back(parse_number<double>(word).value_or(NAN));
    const bool is_sound =
        (numbers.size() == 3 || numbers.size() == 6) &&
        std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= max_magnitude; }) &&
        numbers[1] >= 0 && numbers[1] <= static_cast<int>(ToneMap::agx);
    if (!is_sound) throw InputError("its record of the exposure and tone map is damaged");
    Display display{numbers[0], static_cast<ToneMap>(static_cast<int>(numbers[1])), std::nullopt, numbers[2] != 0};
    if (numbers.size() == 6)
        display.background = {static_cast<float>(numbers[3]), static_cast<float>(numbers[4]),
                              static_cast<float>(numbers[5])};
    if (image.metadata.contains(view_transform_key))
        display.view_transform = ViewTransform::of_text(image.metadata.at(view_transform_key));
    return display;
}

}  // namespace smear
