#pragma once

#include "media/medium.hpp"
#include "nodes/expansion.hpp"

namespace smear {

/// What a scene says of a medium beside its plain properties.
struct MediumInputs {
    /// For each of `medium_properties`, the node that takes its place, if any.
    std::array<std::optional<NodeInput>, medium_properties.size()> nodes;
    /// The grid that multiplies the density.
    std::optional<std::string> density_grid;

    /// The glow of a hot medium, which its density does not scale.
    struct Fire {
        NodeInput temperature;
        NodeInput intensity;
        /// It multiplies the temperature.
        std::optional<std::string> grid;
    };
    std::optional<Fire> fire;
};

/// Gives the medium a graph, or else sets its properties to the constants that the inputs fold to. Throws an
/// `InputError` if the graph is too large.
void compile_medium(const MediumInputs& inputs, SkyCache& skies, Medium& medium);

}  // namespace smear
