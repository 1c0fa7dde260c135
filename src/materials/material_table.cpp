#include "materials/material_table.hpp"

namespace smear {
namespace {

/// A thin sheet up to this roughness would blur by less than a third of a degree, so it is treated as smooth.
constexpr float roughest_sheer = 0.05F;

}  // namespace

MaterialTable::MaterialTable(std::span<const Material> materials, TimeSpan shutter) : materials_(materials) {
    varying_.reserve(materials.size());
    rows_.reserve(materials.size());
    for (const Material& material : materials) {
        VaryingRow<MaterialRow>& row = varying_.emplace_back(material, material_properties, shutter);
        const auto flag = [](bool holds, std::uint32_t bit) { return holds ? bit : 0; };
        row.middle.kind = material.kind;
        row.middle.priority = material.priority;
        const bool principled = material.kind == MaterialKind::principled;
        const bool transmits = material.kind == MaterialKind::dielectric ||
                               (principled && (row.most.transmission > 0 ||
                                               (material.transmission_texture && !material.textures_multiply)));
        const bool is_sheet = transmits && material.thin,
                   is_rough = row.most.roughness > roughest_sheer ||
                              (material.roughness_texture && !material.textures_multiply),
                   is_tinted =
                       principled && (row.least.specular_color != Rgb::all(1) ||
                                      row.most.specular_color != Rgb::all(1) || material.specular_color_texture);
        const bool has_layers = row.least.specular < 1 || row.most.transmission > 0 || row.most.clearcoat > 0 ||
                                max_of(row.most.sheen) > 0 || material.has_layer_textures();
        row.middle.flags = flag(max_of(row.most.emission * row.most.opacity) > 0, MaterialRow::emits) |
                           flag(material.has_textures() || material.vertex_colors, MaterialRow::textured) |
                           flag(min_of(row.least.opacity) < 1 || material.has_cutouts(), MaterialRow::see_through) |
                           flag(!material.visible, MaterialRow::hidden) | flag(row.varies(), MaterialRow::varies) |
                           flag(transmits, material.thin ? MaterialRow::thin : MaterialRow::solid) |
                           flag(is_sheet ? is_rough : transmits && material.clear_shadows, MaterialRow::clear) |
                           flag(is_sheet && !is_rough, MaterialRow::sheer) | flag(is_tinted, MaterialRow::tinted) |
                           flag(material.backface_culling, MaterialRow::culls_backfaces) |
                           flag(material.is_outline, MaterialRow::outline) |
                           flag(material.vertex_colors || material.vertex_alphas, MaterialRow::reads_vertices) |
                           flag(material.unlit, MaterialRow::unlit) |
                           flag(!material.multiscatter, MaterialRow::single_scatter) |
                           flag(principled && has_layers, MaterialRow::layered) |
                           flag(material.kind == MaterialKind::shadow_catcher, MaterialRow::catches_shadows);
        rows_.push_back(row.middle);
    }
}

BsdfParams8 MaterialTable::varying_params(const std::uint32_t* materials, Float8 time) const {
    std::array<MaterialRow, lane_count> rows;
    for (int i = 0; i < lane_count; ++i) rows[i] = at(materials[i], time[i]);
    return BsdfParams8::gather([&](int i) { return &rows[i]; });
}

}  // namespace smear
