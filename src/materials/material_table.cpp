#include "materials/material_table.hpp"

namespace smear {
namespace {

/// A thin sheet up to this roughness would blur by less than a third of a degree, so it is treated as smooth.
constexpr float roughest_sheer = 0.05F;

/// `least` and `most` bound the material's properties.
std::uint32_t flags_of(const Material& material, const MaterialRow& least, const MaterialRow& most) {
    using enum SurfaceChannel;
    const auto flag = [](bool holds, std::uint32_t bit) { return holds ? bit : 0; };
    const auto replaces = [&](const Texture& texture, SurfaceChannel channel) {
        return (texture && !material.textures_multiply) || material.is_driven(channel);
    };
    const bool principled = material.kind == MaterialKind::principled;
    const bool transmits =
        material.kind == MaterialKind::dielectric ||
        (principled && (most.transmission > 0 || replaces(material.transmission_texture, transmission)));
    const bool is_sheet = transmits && material.thin,
               is_rough = most.roughness > roughest_sheer || replaces(material.roughness_texture, roughness),
               is_tinted = principled && (least.specular_color != Rgb::all(1) || most.specular_color != Rgb::all(1) ||
                                          material.specular_color_texture || material.is_driven(specular_color));
    const bool has_layers = least.specular < 1 || most.transmission > 0 || most.clearcoat > 0 ||
                            max_of(most.sheen) > 0 || material.has_layer_textures() ||
                            std::ranges::any_of(std::array{specular, transmission, clearcoat, sheen},
                                                [&](SurfaceChannel channel) { return material.is_driven(channel); });
    const bool needs_uvs = material.has_textures() || (material.graph && material.graph->reads(SourceKind::tangent));
    const bool lets_through = min_of(least.opacity) < 1 || material.has_cutouts() || material.is_driven(opacity) ||
                              material.is_driven(straight);
    return flag(max_of(most.emission * most.opacity) > 0, MaterialRow::emits) |
           flag(needs_uvs || material.vertex_colors, MaterialRow::textured) |
           flag(lets_through, MaterialRow::see_through) | flag(!material.visible, MaterialRow::hidden) |
           flag(material.graph != nullptr, MaterialRow::has_graph) |
           flag(transmits, material.thin ? MaterialRow::thin : MaterialRow::solid) |
           flag(is_sheet ? is_rough : transmits && material.clear_shadows, MaterialRow::clear) |
           flag(is_sheet && !is_rough, MaterialRow::sheer) | flag(is_tinted, MaterialRow::tinted) |
           flag(material.backface_culling, MaterialRow::culls_backfaces) |
           flag(material.is_outline, MaterialRow::outline) |
           flag(material.vertex_colors || material.vertex_alphas, MaterialRow::reads_vertices) |
           flag(material.glass_tint == GlassTint::crossing, MaterialRow::tints_crossing) |
           flag(material.glass_tint == GlassTint::all, MaterialRow::tints_all) |
           flag(material.exact_fresnel, MaterialRow::exact_fresnel) | flag(material.unlit, MaterialRow::unlit) |
           flag(!material.multiscatter.value_or(true), MaterialRow::single_scatter) |
           flag(principled && has_layers, MaterialRow::layered) |
           flag(material.kind == MaterialKind::shadow_catcher, MaterialRow::catches_shadows);
}

}  // namespace

std::uint32_t flags_over_all_time(const Material& material) {
    MaterialRow least, most;
    for (const Property<Material>& property : material_properties) {
        const Box3d range = (material.*property.animated).range(all_time);
        for (const auto& [row, bound] : {std::pair{&least, range.low}, {&most, range.high}}) {
            const Vec3f value = min_each(max_each(bound, {}), Vec3d::all(max_magnitude)).as<float>();
            std::memcpy(reinterpret_cast<std::byte*>(row) + property.offset, &value,
                        property.field.count() * sizeof(float));
        }
    }
    return flags_of(material, least, most);
}

MaterialTable::MaterialTable(std::span<const Material> materials, TimeSpan shutter) : materials_(materials) {
    varying_.reserve(materials.size());
    rows_.reserve(materials.size());
    for (const Material& material : materials) {
        VaryingRow<MaterialRow>& row = varying_.emplace_back(material, material_properties, shutter);
        row.middle.kind = material.kind;
        row.middle.priority = material.priority;
        row.middle.flags = flags_of(material, row.least, row.most) | (row.varies() ? MaterialRow::varies : 0);
        driven_.push_back(material.graph ? material.graph->driven : 0);
        graphs_.emplace_back();
        if (const MaterialGraph* graph = material.graph.get()) {
            for (const MaterialGraph::Part& part : graph->parts)
                row.middle.flags |= part.flags & (MaterialRow::solid | MaterialRow::layered | MaterialRow::tinted);
            if (graph->varies() && shutter.duration() > 0) row.middle.flags |= MaterialRow::varies;
            source_kinds_ |= graph->surface.program.source_kinds | graph->opacity.program.source_kinds;
            graphs_.back() = std::make_unique<const BoundMaterialGraph>(BoundMaterialGraph{
                {graph->surface.program, shutter},
                {graph->opacity.program, shutter},
                graph->glow ? std::optional<BoundProgram>(std::in_place, *graph->glow, shutter) : std::nullopt});
        }
        rows_.push_back(row.middle);
    }
}

BsdfParams8 MaterialTable::varying_params(const std::uint32_t* materials, Float8 time) const {
    std::array<MaterialRow, lane_count> rows;
    for (int i = 0; i < lane_count; ++i) rows[i] = at(materials[i], time[i]);
    return BsdfParams8::gather([&](int i) { return &rows[i]; });
}

}  // namespace smear
