#include "integrator/shading.hpp"

#include "integrator/curvature.hpp"
#include "integrator/graph_stage.hpp"
#include "integrator/normal_mapping.hpp"
#include "materials/microfacet.hpp"

namespace smear {
namespace {

/// A shading normal is bent until its cosine with the view direction, and with `horizon`, is at least this.
constexpr float least_facing = 0.01F;
constexpr float least_bump_alpha = 1e-6F;

SMEAR_INLINE Vec3x8 leant_toward(const Vec3x8& direction, const Vec3x8& normal) {
    return normalize(mul_add(direction, max(least_facing - dot(normal, direction), 0.0F), normal));
}

SMEAR_INLINE Vec2<Float8> uv_of(const SurfaceInteraction8& surface, bool second) {
    const Vec3x8& local = surface.local;
    const Vec2<Float8> uv = surface.corners->uv_at(surface.first, surface.flags, second, {local.x, local.y});
    const Mask8 sphere = has_bits(surface.flags, InstanceGeometry::is_sphere);
    if (!any(sphere)) return uv;
    const Float8 ring = sqrt(square(local.x) + square(local.z));
    return {select(sphere, mul_add(arc_tangent(-local.z, local.x), 1 / (2 * pi_f), 0.5F), uv.x),
            select(sphere, arc_tangent(ring, -local.y) * (1 / pi_f), uv.y)};
}

void read_vertices(const Frame& frame, const SurfaceInteraction8& surface, Mask8 lanes, ShadingPoints8& points) {
    for_each_lane(lanes & has_bits(surface.flags, InstanceGeometry::has_triangles), [&](int lane) {
        const InstanceGeometry& geometry = frame.prepared().geometries()[surface.geometry[lane]];
        const Mesh& mesh = *geometry.mesh;
        const Vec3f local = lane_of(surface.local, lane);
        if (!mesh.alphas.empty()) points.alpha.set(lane, geometry.coordinates_at(surface.triangle[lane], local).alpha);
        if (mesh.colors.empty()) return;
        const auto [a, b, c] = mesh.triangles[surface.triangle[lane]];
        // A hit may lie a rounding error outside its triangle.
        set_lane(
            points.color, lane,
            max_each(mesh.colors[a] * (1 - local.x - local.y) + mesh.colors[b] * local.x + mesh.colors[c] * local.y,
                     {}));
    });
}

/// Returns `TexturePoints8::footprint`. A sphere's leaves out what stretches it.
SMEAR_INLINE std::array<Vec2<Float8>, 2> footprint_in_uv(const SurfaceInteraction8& surface,
                                                         const Transform8* placement) {
    const auto [a, b, c] = surface.corners->triangles(surface.first);
    const std::array<Vec2<Float8>, 3> uvs = surface.corners->uvs_of(surface.first, surface.flags, false);
    const Basis8 view = basis_around(surface.facing.view);
    const auto as_seen = [&](const Vec3x8& own) __attribute__((always_inline)) {
        return view.to_local(placement != nullptr ? placement->world_vector(own) : own);
    };
    const Vec3x8 first = as_seen(b - a), second = as_seen(c - a);
    const Float8 scale = surface.cone_width / (first.x * second.y - first.y * second.x);
    const auto step = [&](Float8 along_first, Float8 along_second) __attribute__((always_inline)) {
        return Vec2<Float8>{((uvs[1].x - uvs[0].x) * along_first + (uvs[2].x - uvs[0].x) * along_second) * scale,
                            ((uvs[1].y - uvs[0].y) * along_first + (uvs[2].y - uvs[0].y) * along_second) * scale};
    };
    const Vec2<Float8> across = step(second.y, -first.y), up = step(-second.x, first.x);
    const Mask8 sphere = has_bits(surface.flags, InstanceGeometry::is_sphere);
    if (!any(sphere) || placement == nullptr) return {across, up};
    const Float8 half_turns = surface.cone_width / (pi_f * max_of(abs_each(placement->scale)));
    return {{{select(sphere, half_turns * 0.5F, across.x), select(sphere, 0.0F, across.y)},
             {select(sphere, 0.0F, up.x), select(sphere, half_turns, up.y)}}};
}

Float8 bump_height(const Frame& frame, std::uint32_t material, Float8 time) {
    Float8 height = frame.materials().at(material, 0).bump_height;
    for (int lane = 0; (frame.materials().flags(material) & MaterialRow::varies) != 0 && lane < lane_count; ++lane)
        height.set(lane, frame.materials().at(material, time[lane]).bump_height);
    return height;
}

/// Gives the `mapped` lanes those normals, which face the viewer's side of the surface.
SMEAR_INLINE void bend_normals(Mask8 mapped, const Vec3x8& normals, const Vec3x8& coat_normals,
                               SurfaceInteraction8& surface) {
    ShadingFrame8& facing = surface.facing;
    facing.shading_normal = select(mapped, leant_toward(facing.horizon, normals), facing.shading_normal);
    facing.diffuse_normal = select(mapped, facing.shading_normal, facing.diffuse_normal);
    if (const Mask8 coated = mapped & has_bits(surface.flags, MaterialRow::layered); any(coated))
        facing.coat_normal =
            select(coated, leant_toward(facing.view, leant_toward(facing.horizon, coat_normals)), facing.coat_normal);
    facing.bent = facing.bent | mapped;
}

/// Turns a normal toward `up` until it mirrors the view to just above that plane (Keller et al. 2017, "The Iray Light
/// Transport Simulation and Rendering System", A.3).
SMEAR_INLINE Vec3x8 mirroring_above(const Vec3x8& up, const Vec3x8& view, const Vec3x8& normal) {
    const Float8 height = dot(view, up), least = min(height * 0.9F, least_facing);
    const Mask8 is_low = dot(mirror(view, normal), up) < least;
    if (!any(is_low)) return normal;
    // At a tilt t toward `outward`, the mirrored view has the height lean sin 2t + height cos 2t.
    const Vec3x8 outward = normalize(mul_add(up, -dot(normal, up), normal));
    const Float8 lean = dot(view, outward), squared = square(lean) + square(height),
                 rest = sqrt(squared - square(least));
    const Vec3x8 turned =
        normalize(up * (squared + height * least - lean * rest) + outward * (lean * least + height * rest));
    return select(is_low & (dot(turned, up) > 0.0F), turned, normal);
}

void apply_graphs(const Frame& frame, const GraphStage& graphs, Mask8 lanes, SurfaceInteraction8& surface) {
    graphs.apply(frame, lanes, surface);
    constexpr std::uint32_t normals =
        channel_bit(SurfaceChannel::normal) | channel_bit(SurfaceChannel::clearcoat_normal);
    const Mask8 mapped = lanes & has_bits(frame.materials().driven(surface.material), normals);
    if (!any(mapped)) return;
    const Vec3x8 plain = surface.facing.shading_normal;
    const auto unit = [&](SurfaceChannel channel) {
        const Vec3x8 own = normalize(graphs.read(frame, surface, mapped, channel, plain));
        return select(is_finite(own.x + own.y + own.z) & (dot(own, surface.horizon()) > -0.999F), own, plain);
    };
    ShadingFrame8& facing = surface.facing;
    const Vec3x8 normal = unit(SurfaceChannel::normal);
    Vec3x8 coat_normal = unit(SurfaceChannel::clearcoat_normal);
    const Float8 squared_slope = 1.0F / square(dot(normal, plain)) - 1.0F;
    facing.bump_alpha = select(mapped, sqrt(min(max(squared_slope * 0.125F, square(least_bump_alpha)), 1.0F)), 0.0F);
    const Mask8 shiny = mapped & surface.params.has_facets();
    if (!any(shiny)) return bend_normals(mapped, normal, coat_normal, surface);
    const Vec3x8 up = select(~surface.params.lets_light_through() & (dot(facing.view, facing.horizon) > 0.0F),
                             facing.horizon, facing.geometric_normal);
    if (any(shiny & has_bits(surface.flags, MaterialRow::layered)))
        coat_normal = mirroring_above(up, facing.view, coat_normal);
    bend_normals(mapped, select(shiny, mirroring_above(up, facing.view, normal), normal), coat_normal, surface);
    facing.diffuse_normal = leant_toward(facing.horizon, normal);
}

/// As in Cycles, a smooth normal that mirrors the view into its triangle is turned, and light that it sends there is
/// lost.
SMEAR_INLINE void treat_as_bumps(Mask8 lanes, const BsdfParams8& params, ShadingFrame8& facing) {
    const Vec3x8 plain = facing.shading_normal, turned = mirroring_above(facing.geometric_normal, facing.view, plain);
    Mask8 turns = lanes & (dot(turned, plain) < ShadingFrame8::same_normal_cosine);
    if (any(turns)) turns = turns & params.has_facets();
    lanes = (lanes & facing.bent) | turns;
    if (!any(lanes)) return;
    facing.bump_alpha = select(lanes, least_bump_alpha, facing.bump_alpha);
    facing.diffuse_normal = select(lanes, plain, facing.diffuse_normal);
    facing.shading_normal = select(turns, turned, plain);
}

/// Evaluates textured materials and their normal and bump maps. `outward` is the outward normal before mapping.
void apply_maps(const Frame& frame, const Transform8* placement, Float8 time, Mask8 textured, const Vec3x8& outward,
                SurfaceInteraction8& surface) {
    ShadingPoints8 points = shading_points(frame, surface, textured);
    points.footprint = footprint_in_uv(surface, placement);
    points.is_indirect = surface.is_indirect;
    points.is_diffused = surface.is_diffused;
    Vec3x8 normals = outward, coat_normals = outward;
    Mask8 mapped{};
    for_each_distinct(surface.material, textured, [&](std::uint32_t number, Mask8 lanes) {
        const Material& material = frame.materials()[number];
        Shader shader(material, points, lanes);
        shader.scattering(surface.params);
        const NormalMapping8 mapping{surface, placement, outward, shader.textures()};
        if (!material.normal_texture && !material.bump_texture && !material.clearcoat_normal_texture) return;
        mapped = mapped | lanes;
        if (const Texture& map = material.clearcoat_normal_texture)
            coat_normals = select(lanes, mapping.mapped(map, material.clearcoat_normal_strength), coat_normals);
        if (const Texture& map = material.normal_texture)
            normals = select(lanes, mapping.mapped(map, material.normal_strength), normals);
        if (const Texture& map = material.bump_texture)
            normals = select(lanes, mapping.bumped(normals, map, bump_height(frame, number, time)), normals);
    });

    if (!any(mapped)) return;
    const Float8 side = flip_sign(1.0F, dot(outward, surface.facing.geometric_normal));
    bend_normals(mapped, normals * side, coat_normals * side, surface);
}

/// Turns each anisotropic lane's tangent, or else its tangent along u, by its rotation.
void orient_anisotropy(const Transform8* placement, const Vec3x8& outward, Mask8 active, SurfaceInteraction8& surface) {
    ExtendedParams8& own = *surface.params.extended;
    const Mask8 lanes = active & (own.anisotropy > 0.0F);
    if (!any(lanes)) return;
    Vec3x8 axis = surface.facing.shading_normal;
    if (const Mask8 along_u =
            lanes & ~(dot(own.tangent, own.tangent) > 0.0F) & has_bits(surface.flags, MaterialRow::textured);
        any(along_u)) {
        const auto [tangent, sign] = tangent_at(surface, placement, outward);
        own.tangent = select(along_u, tangent, own.tangent);
        axis = select(along_u, outward * sign, axis);
    }
    const auto [sine, cosine] = sine_cosine_of_turns(own.anisotropy_rotation * (1.0F / 360));
    own.tangent = mul_add(own.tangent, cosine, cross(axis, own.tangent) * sine);
}

/// Applies vertex normals, graphs and textures.
SMEAR_INLINE void apply_details(const Frame& frame, const GraphStage* graphs, Float8 time, Mask8 active,
                                SurfaceInteraction8& surface) {
    const std::optional<Transform8> transforms = placement_at(frame, surface, time, active);
    const Transform8* placement = transforms ? &*transforms : nullptr;
    ShadingFrame8& facing = surface.facing;
    const Vec3x8 outward = outward_shading_normal(placement, active, surface);
    if (const Mask8 graphed = active & has_bits(surface.flags, MaterialRow::has_graph); any(graphed))
        apply_graphs(frame, *graphs, graphed, surface);
    if (const Mask8 textured = active & has_bits(surface.flags, MaterialRow::textured); any(textured))
        apply_maps(frame, placement, time, textured, outward, surface);

    if (const Mask8 lanes = active & (facing.bent | surface.lifted) & ~(facing.bump_alpha > 0.0F) &
                            surface.params.has(MaterialRow::as_blender);
        any(lanes))
        treat_as_bumps(lanes, surface.params, facing);
    if (surface.params.extended != nullptr) orient_anisotropy(placement, outward, active, surface);
    Mask8 averted = (facing.bent | surface.lifted) & (dot(facing.shading_normal, facing.view) < least_facing);
    if (!any(averted)) return;
    averted = averted & (~(facing.bump_alpha > 0.0F) | surface.params.has_facets());
    facing.shading_normal = select(averted, leant_toward(facing.view, facing.shading_normal), facing.shading_normal);
    facing.bent = facing.bent | averted;
}

/// Hair with no tangent of its own runs along the first edge. No light walks below curves and points.
void adapt_to_fibres(const Frame& frame, Float8 time, Mask8 active, SurfaceInteraction8& surface) {
    ExtendedParams8& own = *surface.params.extended;
    own.subsurface = select(InstanceGeometry::are_curves(surface.flags), 0.0F, own.subsurface);
    const Mask8 lanes = active & surface.params.is(MaterialKind::hair) & ~(dot(own.tangent, own.tangent) > 0.0F);
    if (!any(lanes)) return;
    const Triangle8 triangles = surface.corners->triangles(surface.first);
    const std::optional<Transform8> placement = placement_at(frame, surface, time, lanes);
    const Vec3x8 edge = triangles.b - triangles.a;
    own.tangent = select(lanes, placement ? placement->world_vector(edge) : edge, own.tangent);
    // The far field moves a highlight by up to half the strand's width, which is then a quarter of a pixel.
    const Mask8 strands = lanes & InstanceGeometry::are_curves(surface.flags) &
                          has_bits(surface.flags, InstanceGeometry::has_no_inside) & ~surface.facing.bent;
    own.is_unresolved = select(
        strands & (surface.corners->strand_width.load(surface.first) * 2.0F < surface.cone_width), Float8(1.0F), 0.0F);
}

}  // namespace

ShadingPoints8 shading_points(const Frame& frame, const SurfaceInteraction8& surface, Mask8 lanes) {
    const Vec2<Float8> uv = uv_of(surface, false);
    ShadingPoints8 points{
        {uv, any(has_bits(surface.flags, InstanceGeometry::has_second_uvs)) ? uv_of(surface, true) : uv}};
    read_vertices(frame, surface, lanes & has_bits(surface.flags, MaterialRow::reads_vertices), points);
    return points;
}

Rgb8 evaluate_materials(const Frame& frame, ShaderOutput output, const SurfaceInteraction8& surface, Float8 time,
                        Mask8 active) {
    return evaluate_materials(frame.materials(), output, surface.material, time, active, [&](Mask8 lanes) {
        ShadingPoints8 points = shading_points(frame, surface, lanes);
        if (output != ShaderOutput::emission || surface.is_indirect) return points;
        const std::optional<Transform8> placement = placement_at(frame, surface, time, lanes);
        points.footprint = footprint_in_uv(surface, placement ? &*placement : nullptr);
        return points;
    });
}

void prefetch_maps(const Frame& frame, const SurfaceBatch& surfaces, std::size_t first, Mask8 active) {
    const Uint8 flags = surfaces.flags(first);
    active = active & has_bits(flags, MaterialRow::textured) & ~has_bits(flags, InstanceGeometry::is_sphere);
    if (!any(active)) return;
    const Vec2<Float8> uv = surfaces.uv(first, false),
                       second_uv =
                           any(has_bits(flags, InstanceGeometry::has_second_uvs)) ? surfaces.uv(first, true) : uv;
    for_each_distinct(surfaces.materials(first), active, [&](std::uint32_t number, Mask8 lanes) {
        const Material& material = frame.materials()[number];
        TextureReader reader({uv, second_uv}, lanes);
        for (const Texture* texture : {&material.albedo_texture, &material.roughness_texture,
                                       &material.metallic_texture, &material.normal_texture, &material.bump_texture}) {
            if (*texture) reader.prefetch(*texture);
        }
    });
}

void evaluate_surface(const Frame& frame, const GraphStage* graphs, Float8 time, Mask8 active,
                      SurfaceInteraction8& surface) {
    if (any(active & has_bits(surface.flags, MaterialRow::extended))) [[unlikely]] {
        thread_local const auto extended = std::make_unique<ExtendedParams8>();
        frame.materials().gather_extended(surface.material, time, *(surface.params.extended = extended.get()));
    }
    if (any(active &
            has_bits(surface.flags, MaterialRow::textured | MaterialRow::has_graph | InstanceGeometry::has_normals)))
        apply_details(frame, graphs, time, active, surface);
    if (surface.params.extended != nullptr) adapt_to_fibres(frame, time, active, surface);
}

}  // namespace smear
