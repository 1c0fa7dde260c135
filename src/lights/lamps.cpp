#include "lights/lamps.hpp"

#include "lights/lamp_bounds.hpp"

namespace smear {
namespace {

/// Whether this triangle and the next are the halves of a parallelogram, which is sampled better as one.
bool starts_parallelogram(const Body& body, std::uint32_t triangle) {
    const Mesh& mesh = *body.mesh;
    if (triangle + 1 == mesh.triangles.size() || body.material_of(triangle) != body.material_of(triangle + 1))
        return false;
    const auto [a, b, c] = mesh.vertices(triangle);
    const auto [same_a, same_c, d] = mesh.vertices(triangle + 1);
    constexpr float allowed_skew = 1e-5F;
    return a == same_a && c == same_c && length((b - a) - (c - d)) <= allowed_skew * min(length(b - a), length(d - a));
}

/// Returns whether the radiance of any of them changes in time.
bool add_emitters(std::span<const Material> materials, const Instance& instance, std::uint32_t id, const Body& body,
                  Lamps& lamps) {
    const std::size_t count = body.mesh != nullptr ? body.mesh->triangles.size() : 1;
    bool lamps_vary = false;
    const std::uint16_t sides = Emitter::one_sided | ((body.flags & Body::inside_out) != 0 ? Emitter::reversed : 0);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        const Material& material = materials[body.material_of(triangle)];
        lamps.of_triangle.push_back(material.ever_emits() ? static_cast<std::uint32_t>(lamps.emitters.size())
                                                          : no_index);
        if (!material.ever_emits()) continue;
        const bool textured = material.emission_texture || material.has_cutouts();
        const bool varies = material.emission.motion || material.opacity.motion;
        lamps_vary |= varies;
        Emitter& emitter = lamps.emitters.emplace_back(
            Emitter{.radiance = (material.emission.fixed * material.opacity.fixed).as<float>(),
                    .shape = EmitterShape::sphere,
                    .flags = material.one_sided ? sides : std::uint16_t{0},
                    .placed_by = id,
                    .shaded_by = textured || varies ? id : no_index,
                    .triangle = triangle});
        if (body.mesh == nullptr) continue;

        std::array<Vec3f, 3> corners = body.corners_of(triangle);
        emitter.shape = EmitterShape::triangle;
        if (!textured && starts_parallelogram(body, triangle)) {
            emitter.shape = EmitterShape::parallelogram;
            corners[2] = body.corners_of(++triangle)[2];
            lamps.of_triangle.push_back(lamps.of_triangle.back());
        }
        // Any other takes its placement as rays do, so that both round alike.
        if (instance.baked) emitter.placed_by = baked_instance;
        emitter.corner = corners[0];
        emitter.first_edge = corners[1] - corners[0];
        emitter.second_edge = corners[2] - corners[0];
    }
    return lamps_vary;
}

Emitter emitter_of(const Light& light, std::uint32_t number, std::uint32_t instance) {
    const bool is_area = light.kind == LightKind::area;
    const std::uint16_t flags =
        Emitter::is_light | (is_area ? Emitter::one_sided : 0) | (light.kind == LightKind::spot ? Emitter::is_spot : 0);
    return {.shape = is_area ? EmitterShape::parallelogram : EmitterShape::sphere,
            .flags = flags,
            .placed_by = instance,
            .shaded_by = no_index,
            .triangle = number};
}

}  // namespace

Lamps collect_lamps(std::span<const Material> materials, std::span<const Light> lights,
                    std::span<const std::uint32_t> light_instances, const StillWorld& world, std::span<Body> bodies) {
    Lamps lamps{materials, lights, bodies};
    bool any_changes = false;
    for (std::uint32_t number = 0; number < lights.size(); ++number) {
        if (light_instances[number] == no_index) continue;
        lamps.emitters.push_back(emitter_of(lights[number], number, light_instances[number]));
        any_changes |= any_property_varies(lights[number], light_properties(lights[number].kind));
    }
    lamps.light_count = static_cast<std::uint32_t>(lamps.emitters.size());
    for (std::uint32_t id = 0; id < bodies.size(); ++id) {
        if (bodies[id].first_lamp == no_index) continue;
        bodies[id].first_lamp = static_cast<std::uint32_t>(lamps.of_triangle.size());
        any_changes |= add_emitters(materials, world.instances[id], id, bodies[id], lamps);
    }
    std::vector<LightBounds> bounds;
    for (const Emitter& emitter : lamps.emitters) {
        const Instance& instance = world.instances[emitter.placed_by];
        if (any_changes || instance.mover != no_index) return lamps;
        bounds.push_back(LampAtMost(lamps, emitter, {}).bounds(instance.placement));
    }
    lamps.still_tree.emplace(bounds);
    return lamps;
}

}  // namespace smear
