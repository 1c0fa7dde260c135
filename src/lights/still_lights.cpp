#include "lights/still_lights.hpp"

#include "lights/posed_emitters.hpp"

namespace smear {

StillLights::StillLights(const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas)
    : emitters_(lamps.emitters.begin(), lamps.emitters.begin() + lamps.light_count) {
    for (std::uint32_t i = 0; i < emitters_.size(); ++i) {
        Emitter& emitter = emitters_[i];
        const PosePath* path = tlas.path(emitter.placed_by);
        if ((emitter.flags & (Emitter::is_spot | Emitter::has_graph | Emitter::has_spread)) != 0 ||
            rows[emitter.triangle].varies() || (path != nullptr && !path->is_still()))
            continue;
        const PosedEmitters posed(Emitter8::all(emitter), lamps, rows, tlas, i, {{}, {}, 0.5F});
        const Transform8* pose = posed.pose();
        if (pose == nullptr || any(posed.is_absent())) continue;
        const Emitter8& own = posed.emitters();
        emitter.radiance = lane_of(own.radiance, 0);
        if (emitter.shape == EmitterShape::sphere) {
            spheres_.resize(emitters_.size() + 1);
            spheres_[i] = {lane_of(pose->translation, 0), any(posed.is_point()) ? 0 : posed.radius()[0],
                           emitter.radiance, any(posed.is_disc()) ? 1.0F : 0.0F};
            continue;
        }
        emitter.corner = lane_of(pose->world_point(own.corner), 0);
        emitter.first_edge = lane_of(pose->world_vector(own.first_edge), 0);
        emitter.second_edge = lane_of(pose->world_vector(own.second_edge), 0);
        const Vec3f scale = lane_of(pose->scale, 0);
        if (double{pose->axes_volume()[0]} * scale.x * scale.y * scale.z < 0) emitter.flags ^= Emitter::reversed;
        emitter.flags ^= Emitter::is_light;
        emitter.placed_by = baked_instance;
    }
}

Mask8 StillLights::sample_spheres(Uint8 emitters, const Vec3x8& from, Point8 u, LampSample8& lamp) const {
    if (spheres_.empty()) return {};
    static_assert(sizeof(Sphere) == row_bytes);
    const auto last = static_cast<std::uint32_t>(spheres_.size() - 1);
    const auto [x, y, z, radius, red, green, blue, flatness] =
        gather_columns([&](int lane) { return &spheres_[min(emitters[lane], last)]; });
    const Vec3x8 center{x, y, z}, gap = center - from;
    // A disc of radius r at a distance d fills the cone whose squared sine is r² / (d² + r²).
    const Float8 squared = dot(gap, gap), slant = mul_add(flatness, square(radius), squared);
    const Mask8 done = (radius >= 0.0F) & (slant > square(radius) * clear_of_sphere);
    if (!any(done)) return done;

    const Mask8 is_point = equal(radius, 0.0F), faces = is_point | (flatness > 0.0F);
    const Float8 distance = sqrt(squared), sine_squared = square(radius) / slant,
                 height = sine_squared / (1.0F + sqrt(1.0F - sine_squared));
    const Vec3x8 own = sample_cap(u, height), direction = basis_around(gap * (1.0F / distance)).to_world(own);
    const Float8 half_chord = safe_sqrt(square(radius) - squared * mul_add(own.x, own.x, own.y * own.y));
    const Vec3x8 position = select(
        is_point, center, mul_add(direction, select(faces, distance / own.z, distance * own.z - half_chord), from));
    lamp = {position,
            any(done & ~faces) ? select(faces, direction, safe_normalize(position - center)) : direction,
            direction,
            {red, green, blue},
            select(is_point, squared, 1.0F / (2 * pi_f * height)),
            radius,
            is_point};
    return done;
}

}  // namespace smear
