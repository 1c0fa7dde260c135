// KHR_materials_variants.
#pragma once

#include <map>

#include "gltf/document.hpp"

namespace smear::gltf {

std::vector<std::string> read_variant_names(const Document& document);

/// The materials that a primitive has in some variants, by variant.
std::map<std::uint32_t, std::uint32_t> read_variant_materials(Document& document, const JsonCursor& primitive);

}  // namespace smear::gltf
