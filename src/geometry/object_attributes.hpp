#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace smear {

/// A named value of a whole shape, for shader graphs.
struct ObjectAttribute {
    std::string name;
    /// The numbers in a value: 1 to 4.
    std::uint32_t width = 1;
    /// One value, or one for each copy that an instancer makes.
    std::shared_ptr<const std::vector<float>> values;

    [[nodiscard]] const float* of_copy(std::size_t copy) const {
        return values->data() + (values->size() > width ? copy * width : 0);
    }
};

/// The first of a name counts.
using ObjectAttributes = std::vector<ObjectAttribute>;

}  // namespace smear
