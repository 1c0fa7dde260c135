#include "materials/material_table.hpp"

namespace smear {
namespace {

/// A thin sheet up to this roughness would blur by less than a third of a degree, so it is treated as smooth.
constexpr float roughest_sheer = 0.05F;

/// Whether any extended property has an effect. `least` and `most` bound the material's properties.
bool is_extended(const Material& material, const MaterialRows& least, const MaterialRows& most) {
    const auto is_driven = [&](AnimatedValue Material::*property) { return material.is_driven(channel_of(property)); };
    const auto may_have = [&](float highest, SurfaceChannel channel, const Texture& texture = {}) {
        return highest > 0 || material.is_driven(channel) || (texture && !material.textures_multiply);
    };
    const ExtendedRow &low = least.extended, &high = most.extended;
    const SurfaceModel& model = material.model;
    const bool is_metallic = material.kind == MaterialKind::metal ||
                             may_have(most.plain.metallic, SurfaceChannel::metallic, material.metallic_texture),
               has_edge = min_of(low.edge_color) < 1 || is_driven(&Material::edge_color) || model.is_conductor;
    const bool is_coated = may_have(most.plain.clearcoat, SurfaceChannel::clearcoat, material.clearcoat_texture),
               has_own_coat = low.clearcoat_ior != 1.5F || high.clearcoat_ior != 1.5F ||
                              min_of(low.clearcoat_color) < 1 || is_driven(&Material::clearcoat_ior) ||
                              is_driven(&Material::clearcoat_color);
    const bool has_film =
        may_have(high.thin_film_weight, channel_of(&Material::thin_film_weight), material.thin_film_weight_texture) &&
        may_have(max(high.thin_film_thickness, high.thin_film_least_thickness),
                 channel_of(&Material::thin_film_thickness));
    return (material.thin && material.as_blender) || material.kind == MaterialKind::toon ||
           material.kind == MaterialKind::hair || model.distribution != FacetDistribution::ggx || !model.reflects ||
           (is_metallic && has_edge) || (is_coated && has_own_coat) || has_film ||
           (model.sheen != SheenModel::charlie &&
            may_have(max_of(most.plain.sheen), SurfaceChannel::sheen, material.sheen_texture)) ||
           may_have(high.diffuse_roughness, channel_of(&Material::diffuse_roughness)) ||
           may_have(high.diffuse_transmission, channel_of(&Material::diffuse_transmission),
                    material.diffuse_transmission_texture) ||
           may_have(high.anisotropy, channel_of(&Material::anisotropy), material.anisotropy_texture) ||
           may_have(high.dispersion, channel_of(&Material::dispersion)) ||
           may_have(high.subsurface, channel_of(&Material::subsurface));
}

std::uint32_t flags_of(const Material& material, const MaterialRows& lows, const MaterialRows& highs) {
    using enum SurfaceChannel;
    const MaterialRow &least = lows.plain, &most = highs.plain;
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
    const bool needs_uvs = material.has_textures() || material.reads_tangents();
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
           flag(material.as_blender, MaterialRow::as_blender) | flag(material.unlit, MaterialRow::unlit) |
           flag(!material.multiscatter.value_or(true), MaterialRow::single_scatter) |
           flag(principled && has_layers, MaterialRow::layered) |
           flag(is_extended(material, lows, highs), MaterialRow::extended) |
           flag(material.kind == MaterialKind::shadow_catcher, MaterialRow::catches_shadows);
}

}  // namespace

std::uint32_t flags_over_all_time(const Material& material) {
    MaterialRows least, most;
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

MaterialTable::MaterialTable(std::span<const Material> materials, TimeSpan shutter, bool has_caustics)
    : materials_(materials) {
    varying_.reserve(materials.size());
    rows_.reserve(materials.size());
    for (const Material& material : materials) {
        VaryingRow<MaterialRows>& rows = varying_.emplace_back(material, material_properties, shutter);
        MaterialRow& row = rows.middle.plain;
        row.kind = material.kind;
        row.priority = material.priority;
        row.flags = flags_of(material, rows.least, rows.most) | (rows.varies() ? MaterialRow::varies : 0);
        if (has_caustics && material.prefers_caustics && !material.thin) row.flags &= ~MaterialRow::clear;
        rows.middle.extended.model = material.model.bits();
        any_absorbs_ |= min_of(rows.least.plain.attenuation_color) < 1;
        driven_.push_back(material.graph ? static_cast<std::uint32_t>(material.graph->driven >> extended_channel_count)
                                         : 0);
        graphs_.emplace_back();
        if (const MaterialGraph* graph = material.graph.get()) {
            for (const MaterialGraph::Part& part : graph->parts)
                row.flags |= part.flags &
                             (MaterialRow::solid | MaterialRow::layered | MaterialRow::tinted | MaterialRow::extended);
            if (graph->varies() && shutter.duration() > 0) row.flags |= MaterialRow::varies;
            source_kinds_ |= graph->surface.program.source_kinds | graph->opacity.program.source_kinds |
                             graph->aov_program.source_kinds;
            graphs_.back() = std::make_unique<const BoundMaterialGraph>(BoundMaterialGraph{
                {graph->surface.program, shutter},
                {graph->opacity.program, shutter},
                graph->glow ? std::optional<BoundProgram>(std::in_place, *graph->glow, shutter) : std::nullopt,
                {graph->aov_program, shutter}});
        }
        rows_.push_back(row);
    }
}

void MaterialTable::gather_extended(Uint8 materials, Float8 time, ExtendedParams8& params) const {
    const auto gather_rows = [&](const auto& row_of) {
        for (std::size_t offset = 0; offset < sizeof(ExtendedRow); offset += row_bytes) {
            const auto columns =
                gather_columns([&](int lane) { return reinterpret_cast<const std::byte*>(row_of(lane)) + offset; });
            std::memcpy(reinterpret_cast<std::byte*>(&params) + offset * lane_count, &columns, sizeof columns);
        }
    };
    bool varies = false;
    for (int lane = 0; lane < lane_count; ++lane) varies |= (flags(materials[lane]) & MaterialRow::varies) != 0;
    if (!varies) return gather_rows([&](int lane) { return &varying_[materials[lane]].middle.extended; });
    std::array<ExtendedRow, lane_count> rows;
    for (int lane = 0; lane < lane_count; ++lane) rows[lane] = whole_at(materials[lane], time[lane]).extended;
    gather_rows([&](int lane) { return &rows[lane]; });
}

BsdfParams8 MaterialTable::varying_params(const std::uint32_t* materials, Float8 time) const {
    std::array<MaterialRow, lane_count> rows;
    for (int i = 0; i < lane_count; ++i) rows[i] = at(materials[i], time[i]);
    return BsdfParams8::gather([&](int i) { return &rows[i]; });
}

}  // namespace smear
