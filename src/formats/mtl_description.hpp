#pragma once

#include <optional>
#include <string>

#include "formats/statements.hpp"
#include "materials/texture.hpp"

namespace smear {

/// A `map_` statement or the like.
struct MtlMap {
    std::string file;
    /// The options, without a bitmap.
    Texture texture;
    float bump_multiplier = 1;
};

/// What an MTL file says of one material, with each number within its range.
struct MtlDescription {
    /// Ka, Kd, Ks, Ke, Tf and Ps.
    std::optional<Rgb> ambient, diffuse, specular, emission, filter, sheen;
    /// Ns, Ni, d, Tr and illum.
    std::optional<float> shininess, ior, dissolve, transparency, illum;
    /// Pr, Pm, Pc and Pcr.
    std::optional<float> roughness, metallic, clearcoat, clearcoat_roughness;
    std::optional<MtlMap> diffuse_map, emission_map, dissolve_map, roughness_map, metallic_map, normal_map, bump_map;
    /// map_Ns and map_refl, which Blender writes for roughness and metallic.
    std::optional<MtlMap> shininess_map, reflection_map;
};

/// Adds the current statement to `description`, or warns that it is left out. Warnings do not name the file.
void read_mtl_statement(Statements& statements, MtlDescription& description, const Warn& warn);

}  // namespace smear
