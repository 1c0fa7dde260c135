#include "lights/lamps.hpp"

#include <tbb/parallel_for.h>

#include "image/color.hpp"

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

/// All but the box.
LightBounds posed_light(const Emitter& emitter, const Placement16& placement) {
    const Transform1 pose = transform_of(placement);
    const float brightness = (luminance(emitter.radiance) + max_of(emitter.radiance)) / 2;
    if (emitter.shape == EmitterShape::sphere) {
        const Vec3f s = abs_each(pose.scale);
        return {.power = brightness * pi_f * mean_of(Vec3f{s.x * s.y, s.y * s.z, s.z * s.x})};
    }
    const Vec3d span =
        cross(pose.world_vector(emitter.first_edge).as<double>(), pose.world_vector(emitter.second_edge).as<double>());
    const double area = length(span) * (emitter.shape == EmitterShape::triangle ? 0.5 : 1);
    if (!(area > 0)) return {};
    return {.axis = normalize(span).as<float>(), .spread = 0, .power = brightness * static_cast<float>(area)};
}

LightBounds still_light(const Emitter& emitter, const StillWorld& world) {
    const Placement16& placement = world.instances[emitter.placed_by].placement;
    LightBounds light = posed_light(emitter, placement);
    light.box = hull_of(emitter).bounds(placement);
    return light;
}

LightBounds moving_light(const Emitter& emitter, const World& world, double tilt) {
    LightBounds light = posed_light(emitter, world.placement(emitter.placed_by, 0.5F));
    light.spread += static_cast<float>(min(tilt, pi));
    for (const float time : {0.0F, 1.0F})
        light.power = max(light.power, posed_light(emitter, world.placement(emitter.placed_by, time)).power);
    light.box = world.bounds(emitter.placed_by, hull_of(emitter));
    // One that swells from nothing between those three times must still be chosen now and then.
    if (light.power == 0 && tilt >= pi && !light.box.empty())
        light.power = max_of(emitter.radiance) * light.box.half_area() / 1000;
    return light;
}

}  // namespace

Hull hull_of(const Emitter& emitter) {
    if (emitter.shape == EmitterShape::sphere) return {};

    Box3f box;
    for (const Vec3f& offset : {Vec3f{}, emitter.first_edge, emitter.second_edge}) box.grow(emitter.corner + offset);
    if (emitter.shape == EmitterShape::parallelogram)
        box.grow(emitter.corner + emitter.first_edge + emitter.second_edge);
    return Hull(std::array{box});
}

Lamps collect_lamps(std::span<const Material> materials, const StillWorld& world, std::span<Body> bodies) {
    Lamps lamps;
    bool any_changes = false;
    for (std::uint32_t id = 0; id < bodies.size(); ++id) {
        if (bodies[id].first_lamp == no_index) continue;
        bodies[id].first_lamp = static_cast<std::uint32_t>(lamps.of_triangle.size());
        any_changes |= add_emitters(materials, world.instances[id], id, bodies[id], lamps);
        any_changes |= world.instances[id].mover != no_index;
    }
    if (any_changes) return lamps;
    std::vector<LightBounds> lights;
    lights.reserve(lamps.emitters.size());
    for (const Emitter& emitter : lamps.emitters) lights.push_back(still_light(emitter, world));
    lamps.still_tree.emplace(lights);
    return lamps;
}

LightTree build_light_tree(const Lamps& lamps, const World& world, std::span<const Body> bodies,
                           const MaterialTable& materials) {
    std::vector<LightBounds> lights(lamps.emitters.size());
    tbb::parallel_for(std::size_t{0}, lights.size(), [&](std::size_t i) {
        Emitter emitter = lamps.emitters[i];
        if (emitter.shaded_by != no_index)
            emitter.radiance = materials.brightest(bodies[emitter.shaded_by].material_of(emitter.triangle));
        lights[i] = world.instance(emitter.placed_by).mover == no_index
                        ? still_light(emitter, world.still())
                        : moving_light(emitter, world, world.tilt(emitter.placed_by));
    });
    return LightTree(lights);
}

}  // namespace smear
