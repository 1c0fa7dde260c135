#include "animation/property.hpp"

#include <fmt/format.h>

#include "smear/error.hpp"

namespace smear {

void check_property(std::string_view name, const Drive& drive, int count, NumberRange range) {
    for (int i = 0; i < count; ++i) {
        if (!range.holds(drive.fixed[i])) throw InputError(fmt::format("{}: {}", name, range.refusal(drive.fixed[i])));
    }
}

}  // namespace smear
