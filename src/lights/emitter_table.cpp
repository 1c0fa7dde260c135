#include "lights/emitter_table.hpp"

#include "lights/emitter_bounds.hpp"
#include "lights/graph_survey.hpp"
#include "materials/shader.hpp"

namespace smear {
namespace {

/// Whether this triangle and the next are the halves of a parallelogram, which is sampled better as one.
bool starts_parallelogram(const InstanceGeometry& geometry, std::uint32_t triangle) {
    const Mesh& mesh = *geometry.mesh;
    if (triangle + 1 == mesh.triangles.size() || geometry.material_of(triangle) != geometry.material_of(triangle + 1))
        return false;
    const auto [a, b, c] = mesh.vertices(triangle);
    const auto [same_a, same_c, d] = mesh.vertices(triangle + 1);
    constexpr float allowed_skew = 1e-5F;
    return a == same_a && c == same_c && length((b - a) - (c - d)) <= allowed_skew * min(length(b - a), length(d - a));
}

std::size_t triangle_count(const InstanceGeometry& geometry) {
    return geometry.is_mesh() ? geometry.mesh->triangles.size() : 1;
}

bool glows_by_graph(const Material& material) { return material.graph && material.graph->glow; }

bool is_textured(const Material& material) {
    return material.emission_texture || material.has_cutouts() || glows_by_graph(material);
}

/// The greatest depth of four-way subdivision that gives at most `parts` parts.
int cuts_within(double parts) { return static_cast<int>(std::clamp(std::log2(parts) / 2, 0.0, 15.0)); }

/// Divides a budget of patches, and one of texture look-ups, among all textured emitters.
PatchTrees::Effort effort_for_each(std::span<const Material> materials, std::span<const InstanceGeometry> geometries) {
    constexpr double most_patches = 1 << 16, most_reads = 1 << 21;
    constexpr int most_cuts = 6, least_probing_cuts = 1;
    double count = 0;
    for (const InstanceGeometry& geometry : geometries) {
        for (std::uint32_t triangle = 0; geometry.first_emitter != no_index && triangle < triangle_count(geometry);
             ++triangle)
            count += is_textured(materials[geometry.material_of(triangle)]) ? 1 : 0;
    }
    return {min(cuts_within(most_patches / count), most_cuts),
            max(cuts_within(most_reads / count), least_probing_cuts)};
}

/// About how many texels of its finest texture lie on a triangle or sphere.
double texels_on(const Material& material, const InstanceGeometry& geometry, std::uint32_t triangle) {
    double area = 1, texels = 1;
    if (geometry.is_mesh()) {
        const auto uv_at = [&](const Vec3f& local) {
            return material.emission_texture.uv_of(geometry.coordinates_at(triangle, local));
        };
        const Vec2f a = uv_at({0, 0, 0}), b = uv_at({1, 0, 0}), c = uv_at({0, 1, 0});
        area = abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    }
    for (const Texture* texture : {&material.emission_texture, &material.albedo_texture, &material.opacity_texture}) {
        if (*texture)
            texels = max(texels, square<double>(max(texture->bitmap->width, texture->bitmap->height)) *
                                     abs(texture->scale.x * texture->scale.y - texture->skew.x * texture->skew.y));
    }
    return area * texels;
}

/// Subdivides `whole` into patches by its textures, adds them as emitters, and returns the root of their quadtree.
std::uint32_t add_patches(const Emitter& whole, const Material& material, const InstanceGeometry& geometry,
                          PatchTrees::Effort effort, GraphSurvey& graphs, EmitterTable& lamps) {
    constexpr double reads_per_texel = 64;
    const bool is_triangle = geometry.is_mesh();
    // A graph has detail at any scale, and costs more to read than a texture.
    constexpr int fewer_for_graphs = 2, most_for_graphs = 6;
    effort.probing_cuts =
        glows_by_graph(material)
            ? std::clamp(effort.probing_cuts - fewer_for_graphs, 1, most_for_graphs)
            : min(effort.probing_cuts,
                  max(1, cuts_within(reads_per_texel * texels_on(material, geometry, whole.triangle))));
    // Such a sphere stays whole: patches are also sampled on its far side, where they show their non-emitting back.
    if (!is_triangle && material.one_sided &&
        (material.has_cutouts() || material.is_driven(SurfaceChannel::opacity) ||
         min_of(material.opacity.range(all_time).low) < 1))
        effort.cuts = 0;
    const auto brightness = [&](const std::array<Vec2f, 4>& places) {
        const Mask8 lanes = first_lanes(places.size());
        const ShadingPoints8 points = ShadingPoints8::gather(lanes, [&](int lane) {
            const Vec2f place = places[lane];
            return is_triangle ? geometry.coordinates_at(whole.triangle, {place.x, place.y, 0})
                               : Vec2f{place.x, std::acos(1 - 2 * place.y) / pi_f};
        });
        Shader shader(material, points, lanes);
        Float8 factor = mean_of(shader.emission(Rgb8::all(1.0F)) * shader.opacity(Rgb8::all(1.0F)));
        if (material.graph && material.graph->glow)
            factor = factor * graphs.on_shape(*material.graph->glow, whole, places);
        return std::array{factor[0], factor[1], factor[2], factor[3]};
    };
    return lamps.trees.add(is_triangle, effort, brightness, [&](const Patch& patch, float factor) {
        Emitter part = whole;
        part.radiance = Rgb::all(factor);
        if (is_triangle) {
            part.corner += whole.first_edge * patch.corner.x + whole.second_edge * patch.corner.y;
            part.first_edge = whole.first_edge * patch.size;
            part.second_edge = whole.second_edge * patch.size;
        } else if (patch.size < 1) {
            part.shape = EmitterShape::sphere_patch;
            part.corner = {patch.corner.x, patch.corner.y, patch.size};
        }
        lamps.patches.resize(lamps.emitters.size());
        lamps.patches.push_back(patch);
        lamps.emitters.push_back(part);
        return static_cast<std::uint32_t>(lamps.emitters.size() - 1);
    });
}

/// Adds an instance's emitters, and returns whether the radiance of any of them is animated.
bool add_emitters(const Instance& instance, std::uint32_t id, PatchTrees::Effort effort, GraphSurvey& graphs,
                  EmitterTable& lamps) {
    const InstanceGeometry& geometry = lamps.geometries[id];
    const std::uint16_t winding = (geometry.flags & InstanceGeometry::inside_out) != 0 ? Emitter::reversed : 0;
    const std::size_t first = lamps.emitters.size();
    const bool deforms = (geometry.flags & InstanceGeometry::deforms) != 0;
    bool any_varies = false;
    for (std::uint32_t triangle = 0; triangle < triangle_count(geometry); ++triangle) {
        const Material& material = lamps.materials[geometry.material_of(triangle)];
        if (!material.ever_emits()) {
            lamps.of_triangle.push_back(no_index);
            continue;
        }
        const bool varies = material.emission.motion || material.opacity.motion;
        any_varies |= varies;
        Emitter emitter{
            .radiance = varies ? Rgb::all(1) : (material.emission.fixed * material.opacity.fixed).as<float>(),
            .shape = geometry.is_mesh() ? EmitterShape::triangle : EmitterShape::sphere,
            .flags = static_cast<std::uint16_t>(winding | (material.one_sided ? Emitter::one_sided : 0) |
                                                (glows_by_graph(material) ? Emitter::has_graph : 0)),
            // An instance that is not baked is transformed as it is for rays, so that both round alike.
            .placed_by = instance.baked ? baked_instance : id,
            .shaded_by = is_textured(material) || varies ? id : no_index,
            .triangle = triangle};
        if (deforms) emitter.flags |= Emitter::deforms;
        const auto number = static_cast<std::uint32_t>(lamps.emitters.size());
        if (geometry.is_mesh()) {
            std::array<Vec3f, 3> corners = geometry.corners_of(triangle);
            if (!deforms && !is_textured(material) && starts_parallelogram(geometry, triangle)) {
                emitter.shape = EmitterShape::parallelogram;
                corners[2] = geometry.corners_of(++triangle)[2];
                lamps.of_triangle.push_back(number);
            }
            emitter.corner = corners[0];
            emitter.first_edge = corners[1] - corners[0];
            emitter.second_edge = corners[2] - corners[0];
        }
        lamps.of_triangle.push_back(
            is_textured(material) ? add_patches(emitter, material, geometry, effort, graphs, lamps) : number);
        if (!is_textured(material)) lamps.emitters.push_back(emitter);
    }
    graphs.keep_all_findable(std::span(lamps.emitters).subspan(first));
    return any_varies;
}

Emitter emitter_of(const Light& light, std::uint32_t number, std::uint32_t instance) {
    const bool is_area = light.kind == LightKind::area;
    const std::uint16_t flags = Emitter::is_light | (is_area ? Emitter::one_sided : 0) |
                                (light.kind == LightKind::spot ? Emitter::is_spot : 0) |
                                (light.soft_falloff && !is_area ? Emitter::soft_falloff : 0) |
                                (light.has_smooth_rim ? Emitter::has_smooth_rim : 0) |
                                (light.graph ? Emitter::has_graph : 0) | (light.is_ellipse ? Emitter::is_ellipse : 0) |
                                (is_area && light.spread.range(all_time).low.x < 180 ? Emitter::has_spread : 0) |
                                (light.kind == LightKind::sun ? Emitter::is_sun : 0);
    return {.corner = {0, 0, 1},
            .radiance = Rgb::all(1),
            .shape = is_area ? EmitterShape::parallelogram : EmitterShape::sphere,
            .flags = flags,
            .placed_by = instance,
            .shaded_by = no_index,
            .triangle = number};
}

/// A rectangular light with a graph is cut into patches, and any other light is one emitter.
void add_light_emitters(Emitter whole, GraphSurvey& graphs, EmitterTable& lamps) {
    const Light& light = lamps.lights[whole.triangle];
    if (!light.graph) return lamps.emitters.push_back(whole);
    const std::size_t first = lamps.emitters.size();
    const auto brightness = [&](const std::array<Vec2f, 4>& places) {
        const Float8 factor = graphs.on_light(light, whole.placed_by, places);
        return std::array{factor[0], factor[1], factor[2], factor[3]};
    };
    lamps.trees.add(false, {light.kind == LightKind::area && !light.is_ellipse ? 4 : 0, 5}, brightness,
                    [&](const Patch& patch, float factor) {
                        whole.corner = {patch.corner.x, patch.corner.y, patch.size};
                        whole.radiance = Rgb::all(factor);
                        lamps.patches.resize(lamps.emitters.size());
                        lamps.patches.push_back(patch);
                        lamps.emitters.push_back(whole);
                        return static_cast<std::uint32_t>(lamps.emitters.size() - 1);
                    });
    graphs.keep_all_findable(std::span(lamps.emitters).subspan(first));
}

}  // namespace

std::uint32_t EmitterTable::emitter_at(std::uint32_t geometry, std::uint32_t triangle, const Vec3f& local) const {
    const std::uint32_t root = of_triangle[geometries[geometry].first_emitter + triangle];
    if (geometries[geometry].is_mesh()) return trees.lamp_at(root, true, {local.x, local.y});
    return trees.lamp_at(root, false, {geometries[geometry].coordinates_at(0, local).uv.x, (local.y + 1) / 2});
}

EmitterTable collect_emitters(std::span<const Material> materials, std::span<const Light> lights,
                              std::span<const std::uint32_t> light_instances, const StaticTlas& tlas,
                              std::span<InstanceGeometry> geometries, const GraphScene& scene,
                              const RuleSource& rules) {
    EmitterTable lamps{materials, lights, geometries};
    if (rules.linking != nullptr && !rules.linking->empty()) lamps.linking = rules.linking;
    std::map<const LightLink*, std::uint32_t> receivers;
    // Gives those rules to the emitters that have none yet.
    bool has_rules = false;
    const auto give = [&](const RayRules& own, std::uint32_t usual) {
        EmitterRules made{own.unseen_by};
        if (own.link && lamps.linking != nullptr) {
            made.link = lamps.linking->number_of(own.link.get());
            const auto [known, is_new] = receivers.try_emplace(own.link.get());
            made.receivers = is_new ? known->second = lamps.linking->receiver_bits(made.link) : known->second;
        }
        has_rules |= made.unseen_by != usual || made.link != no_index;
        lamps.rules.resize(lamps.emitters.size(), made);
    };
    GraphSurvey graphs(scene);
    bool any_changes = false;
    for (std::uint32_t number = 0; number < lights.size(); ++number) {
        if (light_instances[number] == no_index) continue;
        add_light_emitters(emitter_of(lights[number], number, light_instances[number]), graphs, lamps);
        give(lights[number].rules, RayKind::camera);
        lamps.owners.resize(lamps.emitters.size(), number);
        any_changes |= any_property_varies(lights[number], light_properties(lights[number].kind));
    }
    lamps.light_count = static_cast<std::uint32_t>(lamps.emitters.size());
    const PatchTrees::Effort effort = effort_for_each(materials, geometries);
    for (std::uint32_t id = 0; id < geometries.size(); ++id) {
        if (geometries[id].first_emitter == no_index) continue;
        geometries[id].first_emitter = static_cast<std::uint32_t>(lamps.of_triangle.size());
        any_changes |= add_emitters(tlas.instances[id], id, effort, graphs, lamps);
        // A shape's own visibility decides whether camera rays and shadow rays meet it.
        RayRules own = rules.of_shape ? rules.of_shape(geometries[id]) : RayRules{};
        own.unseen_by &= RayRules::scattered;
        give(own, 0);
        lamps.owners.resize(lamps.emitters.size(), geometries[id].object);
    }
    if (!has_rules) lamps.rules = {};
    lamps.patches.resize(lamps.emitters.size());
    std::vector<LightBounds> bounds;
    for (const Emitter& emitter : lamps.emitters) {
        LightBounds& own = bounds.emplace_back();
        if (lamps.group_of(emitter) != EmitterGroup::near) continue;
        const Instance& instance = tlas.instances[emitter.placed_by];
        if (any_changes || instance.mover != no_index || instance.deformer != no_index) return lamps;
        own = EmitterUpperBound(lamps, emitter, {}).bounds(instance.placement);
        own.receivers = lamps.rules_of(bounds.size() - 1).receivers;
    }
    lamps.still_tree.emplace(bounds);
    return lamps;
}

}  // namespace smear
