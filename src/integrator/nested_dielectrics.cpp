#include "integrator/nested_dielectrics.hpp"

#include <tuple>
#include <utility>

#include "geometry/mesh.hpp"

namespace smear {
namespace {

/// Whether a face of this material is invisible when the IORs on both sides match.
bool is_plain_glass(const MaterialRow& row) {
    return row.kind == MaterialKind::dielectric && row.albedo == Rgb::all(1) &&
           (row.flags & (MaterialRow::textured | MaterialRow::emits)) == 0;
}

}  // namespace

void NestedDielectrics::advance(const MaterialTable& materials, float time, float distance) {
    const float length = (distance - std::exchange(reached, distance)) * length_per_t;
    if (!materials.any_absorbs() || inside.empty() || !(length > 0)) return;
    const MaterialRow row = materials.at(inside.current_material(materials), time);
    for (int c = 0; c < 3; ++c) {
        if (row.attenuation_color[c] < 1)
            kept[c] *= std::pow(row.attenuation_color[c], length / row.attenuation_distance);
    }
}

bool NestedDielectrics::arrive(const MaterialTable& materials, float time, float distance, const Face& face,
                               const std::optional<Face>& touching) {
    arrival = {{face, touching.value_or(face)}, distance < merged_until ? 0U : touching ? 2U : 1U, kept, reached};
    const std::span<const Face> faces = arrival.faces();
    for (const Face& each : faces) arrival.admitted |= inside.admit(each);
    advance(materials, time, distance);
    beyond = inside;
    for (const bool entering : {false, true}) {
        for (const Face& each : faces) {
            if (each.entering == entering) beyond.cross(each);
        }
    }

    // Blender's glass always borders on air, and its scenes are modelled for that: a window may be a single face.
    if (faces.size() == 1 && (materials.flags(face.material) & MaterialRow::as_blender) != 0) {
        other_ior = 1;
        is_false_hit = false;
        return false;
    }
    const std::uint32_t from = inside.current_material(materials), to = beyond.current_material(materials);
    is_false_hit = from == to;
    if (is_false_hit) return false;
    // Shade the face whose solid is the medium beside it. Ties go to the higher priority, then to the face being
    // entered.
    const auto claim = [&](const Face& each) {
        return std::tuple(each.material == (each.entering ? to : from), materials[each.material].priority,
                          each.entering);
    };
    const bool shades_other = touching && claim(*touching) > claim(face);
    const Face& shaded = shades_other ? *touching : face;
    const std::uint32_t other = shaded.entering ? from : to;
    other_ior = other == no_index ? 1 : materials.at(other, time).ior;
    const MaterialRow own = materials.at(shaded.material, time);
    is_false_hit = other != no_index && own.ior == other_ior && is_plain_glass(own);
    return shades_other;
}

void NestedDielectrics::leave(bool crosses) {
    normal = {};
    if (crosses) {
        inside = beyond;
        return;
    }
    for (const Face& each : arrival.faces()) {
        if (!each.entering) inside.cross(each);
    }
    if (arrival.admitted) std::tie(kept, reached) = std::pair(arrival.kept, arrival.reached);
}

void NestedDielectrics::pass_straight(const MaterialTable& materials, float time, const Vec3f& direction,
                                      bool crosses) {
    if (crosses && !beyond.empty()) {
        const float cosine = abs(dot(normalize(direction), normal)),
                    ior = max(materials.at(beyond.current_material(materials), time).ior, 1.0F);
        if (cosine > 0) length_per_t = length(direction) * cosine / sqrt(1 - (1 - square(cosine)) / square(ior));
    }
    leave(crosses);
}

}  // namespace smear
