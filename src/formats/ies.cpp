#include "formats/ies.hpp"

#include <fmt/core.h>

#include "base/place.hpp"
#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "formats/statements.hpp"

namespace smear {
namespace {

constexpr int profile_rows = 1440, profile_columns = 360;
constexpr double most_angles = 10'000;

class IesNumbers {
public:
    IesNumbers(std::string_view text, std::string_view name)
        : rest_(text), name_(name), has_commas_(has_comma_between_digits(text)) {}

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: {}{}", name_, cause,
                                     has_commas_ ? "; commas separate numbers, so write decimals with a point" : ""));
    }

    /// Some files end with remarks or spare numbers. But a decimal comma leaves one over too, and shifts all after it.
    void finish() {
        if (has_commas_ && parse_decimal(take_word())) fail("it has more numbers than its angles call for");
    }

    double next(std::string_view what) {
        const std::string_view word = take_word();
        if (word.empty()) fail(fmt::format("the file ends before {}", what));
        const std::optional<double> number = parse_decimal(word);
        if (!number) fail(fmt::format("{} must be a number, but is {}", what, json_quote(word.substr(0, 40))));
        return *number;
    }

    std::size_t count(std::string_view what) {
        const double number = next(what);
        if (number < 1 || number > most_angles || number != std::floor(number))
            fail(fmt::format("{} must be a whole number from 1 to {}, but is {}", what, most_angles, number));
        return static_cast<std::size_t>(number);
    }

    std::vector<double> list(std::size_t count, std::string_view what) {
        std::vector<double> numbers;
        while (numbers.size() < count) numbers.push_back(next(what));
        return numbers;
    }

    std::vector<double> angles(std::size_t count, std::string_view what) {
        std::vector<double> numbers = list(count, what);
        if (!std::ranges::is_sorted(numbers)) fail(fmt::format("{} is less than the one before it", what));
        return numbers;
    }

private:
    std::string_view take_word() {
        constexpr std::string_view gaps = " \t\r\n,;\x1A";
        rest_.remove_prefix(min(rest_.find_first_not_of(gaps), rest_.size()));
        const std::string_view word = rest_.substr(0, rest_.find_first_of(gaps));
        rest_.remove_prefix(word.size());
        return word;
    }

    std::string_view rest_;
    std::string_view name_;
    bool has_commas_;
};

/// The four samples around an angle, and their weights in a Catmull-Rom spline. Outside the samples those are 0.
struct AngleTaps {
    std::array<std::size_t, 4> samples{};
    std::array<double, 4> weights{};
};

/// `mirrors` says for each end whether the profile is symmetric about it.
AngleTaps taps_at(double angle, const std::vector<double>& angles, std::array<bool, 2> mirrors) {
    if (angles.size() == 1) return {{}, {1}};
    if (angle < angles.front() || angle > angles.back()) return {};
    const std::size_t last = angles.size() - 1,
                      above =
                          std::clamp<std::size_t>(std::ranges::lower_bound(angles, angle) - angles.begin(), 1, last),
                      below = above - 1;
    const double t = (angle - angles[below]) / max(angles[above] - angles[below], 1e-9), rest = 1 - t;
    return {
        {below > 0    ? below - 1
         : mirrors[0] ? above
                      : below,
         below, above,
         above < last ? above + 1
         : mirrors[1] ? below
                      : above},
        {-t * rest * rest / 2, 1 + t * t * (1.5 * t - 2.5), 1 + rest * rest * (1.5 * rest - 2.5), -t * t * rest / 2}};
}

/// A file's table, with a row of `vertical` values for each of `horizontal`.
struct Photometry {
    enum class Type { c = 1, b, a };

    Type type;
    std::vector<double> vertical;
    std::vector<double> horizontal;
    std::vector<double> candelas;

    [[nodiscard]] AngleTaps vertical_taps(double angle) const {
        if (type == Type::c) return taps_at(angle, vertical, {vertical.front() == 0, vertical.back() == 180});
        const bool is_half = type == Type::b && vertical.front() == 0;
        return taps_at(is_half ? abs(angle) : angle, vertical, {is_half, false});
    }

    /// A table that covers part of the turn stands for the rest by symmetry.
    [[nodiscard]] AngleTaps horizontal_taps(double angle) const {
        const double first = horizontal.front(), last = horizontal.back();
        if (type != Type::c) return taps_at(first == 0 ? abs(angle) : angle, horizontal, {first == 0, false});
        if (first == 90) angle += 90;
        const bool is_part = last - first <= 180;
        if (is_part) angle = first + abs(std::remainder(angle - first, last == 90 ? 180 : 360));
        return taps_at(angle, horizontal, {is_part, is_part});
    }
};

/// Removes the keywords, which are free text, and the line TILT= that ends them. Returns what follows its sign.
std::string take_tilt(std::string_view& text, std::string_view name) {
    while (!text.empty()) {
        const std::string line = lower_case(take_first_line(text));
        const std::vector<std::string_view> sides = split(line, "=");
        if (sides.size() > 1 && sides[0] == "tilt") return std::string(sides[1]);
    }
    throw InputError(fmt::format("{}: this is no IES file, since it has no line TILT=", name));
}

Photometry read_photometry(std::string_view text, std::string_view name) {
    const bool includes_tilt = take_tilt(text, name).find("include") != std::string::npos;
    IesNumbers numbers(text, name);
    if (includes_tilt) {
        numbers.next("the lamp's geometry");
        numbers.list(2 * numbers.count("the number of tilt angles"), "a tilt angle or factor");
    }

    double factor = numbers.list(3, "a number of the first line").back();
    const std::size_t rows = numbers.count("the number of vertical angles"),
                      columns = numbers.count("the number of horizontal angles"),
                      type = numbers.count("the photometric type");
    if (type > 3) numbers.fail(fmt::format("the photometric type must be 1, 2 or 3, but is {}", type));
    numbers.list(4, "the luminaire's size");
    const std::vector<double> ballast = numbers.list(3, "a ballast factor or the wattage");
    factor *= ballast[0] * ballast[1];
    Photometry table{static_cast<Photometry::Type>(type), numbers.angles(rows, "a vertical angle"),
                     numbers.angles(columns, "a horizontal angle"), numbers.list(rows * columns, "a candela value")};
    numbers.finish();
    for (double& value : table.candelas) value *= factor;
    if (table.type == Photometry::Type::c && table.horizontal.front() == 0 && table.horizontal.back() > 180 &&
        table.horizontal.back() < 360) {
        table.horizontal.push_back(360);
        for (std::size_t row = 0; row < rows; ++row) table.candelas.push_back(table.candelas[row]);
    }
    return table;
}

}  // namespace

// Types A and B measure from an axis that lies in the horizon.
Bitmap read_ies(std::string_view text, std::string_view name) {
    const Photometry table = read_photometry(plain_text(text, name), name);
    using enum Photometry::Type;
    const int columns = table.type == c && table.horizontal.size() == 1 ? 1 : profile_columns;
    std::vector<AngleTaps> around;
    for (int column = 0; column < columns; ++column) {
        const double turn = (column + 0.5) * 360 / columns;
        around.push_back(table.type == b ? table.vertical_taps(turn - 90)
                                         : table.horizontal_taps(table.type == a ? 180 - turn : turn));
    }
    std::vector<float> texels;
    for (int row = 0; row < profile_rows; ++row) {
        const double polar = (row + 0.5) * 180 / profile_rows;
        const AngleTaps along = table.type == b ? table.horizontal_taps(polar - 90)
                                                : table.vertical_taps(table.type == a ? polar - 90 : polar);
        for (const AngleTaps& own : around) {
            const AngleTaps &vertical = table.type == b ? own : along, &horizontal = table.type == b ? along : own;
            double sum = 0;
            for (std::size_t i = 0; i < 16; ++i) {
                sum += horizontal.weights[i / 4] * vertical.weights[i % 4] *
                       table.candelas[horizontal.samples[i / 4] * table.vertical.size() + vertical.samples[i % 4]];
            }
            texels.push_back(sum > 0 ? static_cast<float>(min(sum, 1e15)) : 0);
        }
    }
    return {columns, profile_rows, 1, std::move(texels)};
}

}  // namespace smear
