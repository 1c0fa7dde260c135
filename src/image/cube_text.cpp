#include "image/cube_text.hpp"

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {

std::string plain_cube_text(std::string_view bytes, const std::string& name) {
    std::string text;
    std::size_t number = 0;
    for (std::string_view rest = plain_text(bytes, name); !rest.empty();) {
        const std::string_view line = trim(take_first_line(rest));
        ++number;
        if (has_comma_between_digits(line.substr(0, line.find_first_of("#\""))) &&
            lower_case(line.substr(0, 5)) != "title") {
            throw InputError(
                fmt::format("{}: line {}: {} has a comma; write decimals with a point, and spaces between numbers",
                            name, number, json_quote(line.substr(0, 60))));
        }
        text.append(line) += '\n';
    }
    return text;
}

}  // namespace smear
