#include "compile/material_cutouts.hpp"

#include "compile/prepared_scene.hpp"

namespace smear {

namespace {

Coverage coverage_of(const Rgb& opacity) {
    return max_of(opacity) <= 0 ? Coverage::none : min_of(opacity) >= 1 ? Coverage::all : Coverage::some;
}

}  // namespace

void MaterialCutouts::Cut::bind() {
    const std::scoped_lock lock(mutex);
    if (is_bound) return;
    alpha_mask = AlphaMask::of(material);
    for (std::size_t code = 0; alpha_mask && code < coverages.size(); ++code)
        coverages[code] = coverage_by(alpha_mask->factor_of(static_cast<float>(code)));
    is_bound = true;
}

Coverage MaterialCutouts::Cut::coverage_by(float factor) const {
    return coverage_of(alpha_test(material, opacity * factor));
}

MaterialCutouts::MaterialCutouts(const PreparedScene& prepared) : prepared_(prepared) {
    for (const Material& material : prepared.scene().materials) {
        // A ray must meet every face of a solid, to know whether it is inside.
        const bool may_be_solid =
            !material.thin && (material.kind == MaterialKind::dielectric || material.transmission_texture ||
                               material.transmission.range(all_time).high.x > 0);
        const bool is_cut = prepared.uses_material(static_cast<std::uint32_t>(cut_.size())) && material.has_cutouts() &&
                            !material.opacity.motion && !may_be_solid && !material.graph;
        cut_.push_back(is_cut ? std::make_unique<Cut>(material) : nullptr);
    }
}

bool MaterialCutouts::any() const {
    return std::ranges::any_of(cut_, [](const auto& cut) { return cut != nullptr; });
}

Coverage MaterialCutouts::at(std::uint32_t instance, std::uint32_t primitive, float u, float v) const {
    const InstanceGeometry& geometry = prepared_.geometries()[prepared_.geometry_of(instance, primitive)];
    const std::uint32_t triangle = primitive - geometry.first_primitive;
    Cut* cut = cut_[geometry.material_of(triangle)].get();
    if (cut == nullptr || !geometry.is_mesh()) return Coverage::some;
    if (!cut->is_bound) cut->bind();
    if (cut->alpha_mask) {
        const Vec2f uv = geometry.uv_at(triangle, {u, v}, &Mesh::uvs);
        if (const auto code = cut->alpha_mask->uniform_code_at(uv)) return cut->coverages[*code];
        return cut->coverage_by(cut->alpha_mask->factor_at(uv));
    }
    const ShadingPoints8 point = ShadingPoints8::all(geometry.coordinates_at(triangle, {u, v, 0}));
    return coverage_of(lane_of(Shader(cut->material, point, ~Mask8{}).opacity(broadcast(cut->opacity)), 0));
}

}  // namespace smear
