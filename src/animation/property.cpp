#include "animation/property.hpp"

#include <fmt/format.h>

#include "smear/error.hpp"

namespace smear {

void check_property(const Field& field, const AnimatedValue& animated) {
    for (int i = 0; i < field.count(); ++i) {
        if (!field.range.holds(animated.fixed[i]))
            throw InputError(fmt::format("{}: {}", field.name, field.range.refusal(animated.fixed[i])));
    }
}

}  // namespace smear
