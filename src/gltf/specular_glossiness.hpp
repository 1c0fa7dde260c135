#pragma once

#include "json/json_cursor.hpp"
#include "materials/material.hpp"

namespace smear::gltf {

class Document;

/// What KHR_materials_pbrSpecularGlossiness says, besides the diffuse colour.
struct SpecularGlossiness {
    JsonCursor json;
    Vec3d specular;
    double glossiness = 1;
    Texture texture;
};

/// Turns a material whose albedo is the diffuse colour into a metallic and rough one. Its textures must be decoded.
void convert_to_metallic(Document& document, const SpecularGlossiness& from, Material& material);

}  // namespace smear::gltf
