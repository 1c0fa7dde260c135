#include "nodes/node.hpp"

#include "nodes/kinds.hpp"

namespace smear {

std::span<const NodeFamily> node_families() {
    static const std::vector<NodeFamily> families{{"Inputs", input_nodes()},           {"Patterns", texture_nodes()},
                                                  {"Images and skies", image_nodes()}, {"Colours", color_nodes()},
                                                  {"Ramps and curves", curve_nodes()}, {"Numbers", math_nodes()},
                                                  {"Vectors", vector_nodes()}};
    return families;
}

}  // namespace smear
