#include "materials/material.hpp"

namespace smear {

bool Material::ever_emits() const {
    return !is_outline &&
           max_of(max_each(emission.range(all_time).high, {}) * max_each(opacity.range(all_time).high, {})) > 0;
}

bool Material::ever_shows() const { return max_of(opacity.range(all_time).high) > 0; }

void check_material(const Material& material) { check_properties(material, material_properties); }

}  // namespace smear
