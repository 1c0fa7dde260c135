#include "json/json_pointer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "smear/error.hpp"

namespace smear {

std::vector<std::string> pointer_steps(std::string_view pointer) {
    if (!pointer.starts_with('/'))
        throw InputError(fmt::format(R"(the pointer "{}" must start with /, as /camera/vfov does)", pointer));
    std::vector<std::string> steps;
    try {
        for (nlohmann::json::json_pointer rest{std::string(pointer)}; !rest.empty(); rest.pop_back())
            steps.push_back(rest.back());
    } catch (const nlohmann::json::parse_error&) {
        throw InputError(fmt::format(R"(the pointer "{}" has a lone ~; write ~0 for ~ and ~1 for /)", pointer));
    }
    std::ranges::reverse(steps);
    return steps;
}

JsonEdit JsonEdit::parse(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw InputError(fmt::format(R"(expected POINTER=JSON, such as /camera/vfov=30, but found "{}")", text));
    std::ignore = pointer_steps(text.substr(0, equals));
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace smear
