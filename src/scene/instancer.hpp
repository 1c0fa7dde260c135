#pragma once

#include "scene/rig.hpp"

namespace smear {

/// Where many copies are, as matrices over time. USD calls this a point instancer.
struct Instancer {
    std::size_t count = 0;
    /// In order, and at least one.
    std::vector<double> times;
    /// `count` for each time in turn. So are `present` and `holds`, unless they are empty.
    std::vector<Affine> matrices;
    /// Whether a copy exists from that time on.
    std::vector<std::uint32_t> present;
    /// Whether it keeps that matrix until the next time.
    std::vector<std::uint32_t> holds;
    /// What each is a copy of; empty for all zeros.
    std::vector<std::uint32_t> prototypes;

    /// The nodes that place one copy, each the parent of the next. Between two times its translation and its stretch
    /// are linear, and its rotation takes the shortest arc (Shoemake and Duff 1992, "Matrix Animation and Polar
    /// Decomposition").
    [[nodiscard]] std::vector<NodeSetup> nodes_of(std::size_t copy) const;
};

}  // namespace smear
