#include "base/place.hpp"

#include <fmt/core.h>

namespace smear {
namespace {

std::string path_below(const std::string& above, std::string_view part) {
    return part.empty() ? above : fmt::format("{}/{}", above, part);
}

}  // namespace

Place::Place(std::string name)
    : describe_([name = std::move(name)](std::string_view part) { return path_below(name, part); }) {}

Place Place::at(std::string part) const {
    return Place(
        [above = describe_, own = std::move(part)](std::string_view rest) { return above(path_below(own, rest)); });
}

void Place::fail(std::string_view part, std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", text(part), cause));
}

}  // namespace smear
