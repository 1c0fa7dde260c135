#pragma once

#include "materials/material.hpp"
#include "nodes/expansion.hpp"

namespace smear {

/// Whether a displacement tilts the shading normal, moves the vertices of meshes, or does both.
enum class DisplacementMethod { bump, displacement, both };

/// A material as a scene describes it: one surface, some of whose properties are nodes, or a mix or a sum of others.
struct SurfaceGraph {
    Material material;
    std::map<SurfaceChannel, NodeInput> inputs;
    /// It is for all parts.
    std::optional<NodeInput> displacement;
    DisplacementMethod method = DisplacementMethod::bump;

    /// If there are any, they take the place of `inputs` and of the properties of `material`.
    std::vector<SurfaceGraph> parts;
    /// The share of the second of two parts. Without it, all parts are added.
    std::optional<NodeInput> factor;

    /// What it gives the pass `aovs`, by name.
    std::vector<std::pair<std::string, NodeInput>> aovs;
};

/// The name by which a scene gives a channel, or nothing if it cannot.
std::string_view name_of(SurfaceChannel channel);

/// A material with a `graph` for whatever does not fold to a constant. Throws an `InputError` if that is too large.
Material compile_surface(const SurfaceGraph& surface, SkyCache& skies);

}  // namespace smear
