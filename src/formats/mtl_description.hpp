#pragma once

#include <map>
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

/// Gathers one material's statements, and has tinyobjloader parse them.
class MtlMaterialParser {
public:
    /// Adds the current statement, or warns that it is left out. Warnings do not name the file.
    void add(Statements& statements, const Warn& warn);
    [[nodiscard]] MtlDescription parse() const;

private:
    /// By keyword, the arguments of its last statement, in a form that the library reads rightly.
    std::map<std::string_view, std::string> arguments_;
    /// Ps, Tr and illum. The library has no colour for the first, folds the second into d, and truncates the third.
    MtlDescription own_;
};

}  // namespace smear
