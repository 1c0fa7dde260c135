#include "integrator/pass_recorder.hpp"

#include "integrator/spawn_ray.hpp"
#include "integrator/visibility.hpp"
#include "integrator/wavefront.hpp"

namespace smear {
namespace {

SMEAR_INLINE void add_color(float* red, const Rgb& color) {
    for (int c = 0; c < 3; ++c) red[c] += color[c];
}

float mist_at(const Mist& mist, float distance) {
    const double share = mist.depth > 0 ? (distance - mist.start) / mist.depth : 0;
    return static_cast<float>(std::pow(std::clamp(share, 0.0, 1.0), mist.falloff));
}

/// U, V, and 1 if it has any.
Rgb uv_sample(const InstanceGeometry& geometry, std::uint32_t triangle, const Vec3f& local) {
    const bool has_uvs =
        geometry.is_mesh() ? !geometry.mesh->uv_corners.empty() : (geometry.flags & InstanceGeometry::is_sphere) != 0;
    if (!has_uvs) return {};
    const Vec2f uv = geometry.coordinates_at(triangle, local).uv;
    return {uv.x, uv.y, 1};
}

}  // namespace

void PassRecorder::start(const PassSamples& samples, std::size_t count) {
    ray_route_ = 0;
    layout_ = samples.layout;
    values_ = samples.values.data();
    std::fill_n(values_, count * layout_->width(), 0.0F);
    for (std::size_t i = 0; i < layout_->width(); ++i) {
        for (std::uint32_t slot = 0; layout_->blank[i] != 0 && slot < count; ++slot)
            sample(slot)[i] = layout_->blank[i];
    }
}

Uint8 PassRecorder::classify(std::size_t route, Uint8 slot, const Bsdf8& bsdf, const Vec3x8& direction, Uint8 kinds,
                             Mask8 active) {
    const Mask8 mixed = active & bsdf.is_mixed();
    if (!layout_->has(PassLayout::light_row) || !any(mixed)) return LobeKind::diffuse;
    std::array<Rgb8, 3> values = bsdf.evaluate_by_pass(direction, kinds);
    // Where there is no light, a third each keeps the sum of the shares.
    for (Rgb8& value : values) value = value + Rgb8::all(1e-30F);
    const Rgb8 per_total = Rgb8::all(1.0F) / (values[0] + values[1] + values[2]);
    for (Rgb8& value : values) value = value * per_total;
    for_each_lane(mixed, [&](int lane) {
        shares_[route][slot[lane]] = {lane_of(values[0], lane), lane_of(values[1], lane), lane_of(values[2], lane)};
    });
    return select(mixed, Uint8(LobeKind::all), LobeKind::diffuse);
}

SMEAR_INLINE std::uint32_t PassRecorder::group_of(const Frame& frame, const LightTag& tag) const {
    if (tag.object != no_index) return layout_->object_groups[tag.object];
    const EmitterTable& table = frame.lights().emitters();
    if (tag.emitter >= table.owners.size())
        return tag.emitter == EmitterId::sun ? layout_->sun_group : layout_->environment_group;
    return (tag.emitter < table.light_count ? layout_->light_groups
                                            : layout_->object_groups)[table.owners[tag.emitter]];
}

void PassRecorder::add_light(const Frame& frame, std::uint32_t slot, const Rgb& color, const LightTag& tag) const {
    float* own = sample(slot);
    if (layout_->has(PassLayout::groups_row)) add_color(own + group_of(frame, tag), color);
    if (!layout_->has(PassLayout::light_row)) return;
    own += layout_->starts[PassLayout::light_row];
    if (tag.scatterings == 0)
        return add_color(own + (tag.emitter == EmitterId::environment ? PassLayout::environment : PassLayout::emission),
                         color);
    own += tag.scatterings > 1 ? 3 : 0;
    constexpr std::ptrdiff_t per_kind = 6;
    if (tag.first_lobes != LobeKind::all) return add_color(own + per_kind * std::countr_zero(tag.first_lobes), color);
    for (int kind = 0; kind < 3; ++kind)
        add_color(own + per_kind * kind, color * shares_[tag.route == 0 ? ray_route_ : tag.route][slot][kind]);
}

void PassRecorder::give_to_sun(std::uint32_t slot, const Rgb& color) const {
    if (layout_->sun_group == layout_->environment_group) return;
    add_color(sample(slot) + layout_->sun_group, color);
    add_color(sample(slot) + layout_->environment_group, -color);
}

void PassRecorder::replace_light(std::uint32_t slot, const Rgb& color) const {
    for (const std::size_t row : {PassLayout::light_row, PassLayout::groups_row})
        std::fill(sample(slot) + layout_->starts[row], sample(slot) + layout_->starts[row + 1], 0.0F);
    layout_->add_backdrop(sample(slot), color);
}

void PassRecorder::note_surfaces(const Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first,
                                 Mask8 active) {
    const PathBatch& paths = wavefront.paths;
    const auto fill = [&](std::size_t row, const auto& put) {
        if (layout_->has(row))
            for_each_lane(active,
                          [&](int lane) { put(sample(paths.slot[first + lane]) + layout_->starts[row], lane); });
    };
    fill(row_of_pass("mist"), [&](float* mist, int lane) {
        *mist =
            mist_at(wavefront.settings.mist, length(lane_of(surface.position, lane) - paths.rays.origin[first + lane]));
    });
    fill(row_of_pass("uv"), [&](float* uv, int lane) {
        add_color(uv, uv_sample(wavefront.frame.prepared().geometries()[surface.geometry[lane]], surface.triangle[lane],
                                lane_of(surface.local, lane)));
    });
    fill(row_of_pass("roughness"), [&](float* roughness, int lane) {
        const bool is_matte = surface.params.kind[lane] == static_cast<std::uint32_t>(MaterialKind::lambertian);
        *roughness = is_matte ? 1 : surface.params.roughness[lane];
    });
    if (layout_->has(row_of_pass("ambient_occlusion"))) queue_occlusion(wavefront, surface, first, active);
}

void PassRecorder::note_colors(const Wavefront& wavefront, const SurfaceInteraction8& surface, const Bsdf8& bsdf,
                               std::size_t first, Mask8 active) const {
    constexpr std::size_t row = row_of_pass("colors");
    if (!layout_->has(row)) return;
    const std::array<Rgb8, 3> colors = bsdf.colors_by_pass(surface.params);
    for_each_lane(active, [&](int lane) {
        float* own = sample(wavefront.paths.slot[first + lane]) + layout_->starts[row];
        for (std::ptrdiff_t kind = 0; kind < 3; ++kind)
            add_color(own + 3 * kind, lane_of(colors[kind], lane) * wavefront.paths.throughput[first + lane]);
    });
}

void PassRecorder::queue_occlusion(const Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first,
                                   Mask8 active) {
    const PathBatch& paths = wavefront.paths;
    const Point8 u =
        paths.sampler(first).joint_pair(dimension_index(SampleDimension::direction, 0), generators::first_way);
    const Vec3x8 direction = basis_around(surface.facing.shading_normal).to_world(sample_cosine_hemisphere(u));
    const Float8 time = paths.rays.time.load(first);
    const SpawnedRay8 start = spawn_ray(wavefront.frame, surface, direction, time, active);
    const Packing pack(active, occlusion_.light.size);
    RayBatch& rays = occlusion_.rays;
    pack(rays.origin, start.origin);
    pack(rays.direction, direction * static_cast<float>(wavefront.settings.occlusion_distance));
    pack(rays.time, time);
    pack(rays.from_instance, start.from_instance);
    pack(rays.from_primitive, surface.from_primitive);
    pack(occlusion_.light.color, Rgb8::all(1.0F));
    pack(occlusion_.light.slot, paths.slot.load(first));
}

void PassRecorder::trace_occlusion(Wavefront& wavefront) {
    LightBatch& light = occlusion_.light;
    if (light.size == 0) return;
    wavefront.counts.shadow += occlusion_.rays.size = light.size;
    const HitBatch& blockers = wavefront.visibility.cast_shadows(wavefront.frame, 0, occlusion_, {});
    for (std::size_t i = 0, count = std::exchange(light.size, 0); i < count; ++i) {
        if (blockers.instance[i] == no_index)
            sample(light.slot[i])[layout_->starts[row_of_pass("ambient_occlusion")]] = mean_of(light.color[i]);
    }
}

}  // namespace smear
