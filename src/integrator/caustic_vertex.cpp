#include "integrator/caustic_vertex.hpp"

#include "guiding/caster_boxes.hpp"
#include "integrator/vertex.hpp"

namespace smear {
namespace {

/// What to add to a photon's `bounces`, so that a top bit of a byte is set if the whole path breaks a limit on depth.
SMEAR_INLINE Uint8 depth_spent(const Wavefront& wavefront, const PathState8& path) {
    constexpr std::uint32_t most = 63, top = 128;
    const RenderSettings& settings = wavefront.settings;
    Uint8 spent = (top - 1 - min<std::uint32_t>(settings.max_depth - wavefront.depth - 1, most)) << 24;
    for (std::uint32_t i = 0; i < 3; ++i) {
        const auto limit = static_cast<std::uint32_t>(settings.max_depths[i]);
        if (limit == 0) continue;
        const Uint8 used = min(path.bounces_of(1U << i) + (1U << i == LobeKind::diffuse ? 1U : 0U), limit);
        spent = spent | (Uint8(top) - min(Uint8(limit) - used, most)) << 8 * i;
    }
    return spent;
}

constexpr Photon no_photon{Rgb::all(1)};

struct ChosenPhoton {
    const Photon* photon = &no_photon;
    /// Of all that it stands for.
    float brightness = 0;
};

/// One of the photons near a point, chosen in proportion to its flux to stand for them all. So the BSDF is evaluated
/// once, and the light has one emitter. It is only prefetched, so that the lanes' cache misses overlap.
ChosenPhoton choose_photon(const PhotonMap& map, const PhotonMap::Search& search, int lane, bool two_sided,
                           std::uint32_t spent, float pick) {
    thread_local std::vector<PhotonMap::Found> scratch;
    const std::span<PhotonMap::Found> found = map.find(search, lane, two_sided, spent, scratch);
    float sum = 0;
    for (PhotonMap::Found& own : found) own.brightness = sum += own.brightness;
    if (!(sum > 0)) return {};
    std::size_t chosen = 0;
    for (const PhotonMap::Found& own : found) chosen += own.brightness < pick * sum ? 1 : 0;
    const Photon* photon = &map[found[min(chosen, found.size() - 1)].index];
    prefetch_line(photon);
    return {photon, sum};
}

}  // namespace

CausticVertex8::CausticVertex8(const RenderSettings& settings, const SurfaceInteraction8& surface, const Bsdf8& bsdf,
                               Mask8 active) {
    const auto has = [&](std::uint32_t flags) { return has_bits(surface.flags, flags); };
    active = active & ~has(MaterialRow::clear) & ~InstanceGeometry::are_curves(surface.flags);
    // After a broad scattering, `filter_glossy` leaves only solid glass sharp.
    casts = settings.filter_glossy > 0 ? active & has_bits(surface.params.flags, MaterialRow::solid) : active;
    const Mask8 is_narrow = bsdf.is_narrow(sharpest_broad_alpha);
    sharp = casts & is_narrow;
    receives = active & ~is_narrow & bsdf.has_non_delta_lobes() & ~has(MaterialRow::sheer);
}

SlicePoints8 at_slice_times(const Frame& frame, const SurfaceInteraction8& surface, Float8 time, std::uint32_t slices) {
    SlicePoints8 points{surface.position, surface.facing.geometric_normal,
                        min(to_whole(time * static_cast<float>(slices)), slices - 1)};
    const Mask8 placed = ~equal(surface.from_instance, baked_instance);
    if (!any(placed) || frame.tlas().moving_bounds().empty()) return points;
    const InverseTransform<Float8> now = frame.tlas().transforms(surface.from_instance, time).inverse();
    const Transform8 then =
        frame.tlas().transforms(surface.from_instance, (to_float(points.slice) + 0.5F) / static_cast<float>(slices));
    const Vec3x8 moved = then.world_point(now.object_point(points.position));
    points.position = select(placed & is_finite(moved.x + moved.y + moved.z), moved, points.position);
    return points;
}

void gather_photons(Wavefront& wavefront, const Vertex8& vertex, const CausticVertex8& parts, Float8 pick) {
    const PhotonMap& map = *wavefront.guidance.photons;
    const SlicePoints8 points = at_slice_times(wavefront.frame, vertex.surface, vertex.time, map.slice_count());
    const Mask8 near = parts.receives & vertex.takes_direct &
                       is_within(broadcast(map.reach().low), broadcast(map.reach().high), points.position);
    if (!any(near)) return;
    const PhotonMap::Search search = map.search(points, near);
    const Uint8 spent = depth_spent(wavefront, wavefront.paths.state(vertex.first));
    std::array<ChosenPhoton, lane_count> chosen{};
    for_each_lane(near, [&](int lane) {
        chosen[lane] = choose_photon(map, search, lane, (lanes_of(vertex.bsdf.transmits()) >> lane & 1) != 0,
                                     spent[lane], pick[lane]);
    });
    const auto c = gather_columns([&](int lane) { return chosen[lane].photon; });
    const Rgb8 flux{c[0], c[1], c[2]},
        irradiance = flux * (lane_by_lane<Float8>([&](int lane) { return chosen[lane].brightness; }) / mean_of(flux));
    if (!any(max_of(irradiance) > 0.0F)) return;

    constexpr float least_cosine = 0.02F;
    const Vec3x8 direction{c[4], c[5], c[6]};
    const BsdfValue response = vertex.bsdf.evaluate(direction);
    const Uint8 slot = wavefront.paths.slot.load(vertex.first) & bits_of(near);
    const Rgb8 carried = wavefront.paths.throughput.load(vertex.first) * response.value;
    // It is clamped as the path that found its light by chance would have been.
    const Float8 kept =
        wavefront.settings.clamps_caustics
            ? wavefront.unclamped_share(carried * (c[3] * wavefront.clamp_scale(slot, false) / response.pdf), 2)
            : 1.0F;
    const Rgb8 color =
        carried * irradiance *
        (kept * static_cast<float>(wavefront.settings.gain) /
         (vertex.direct_chance * max(abs(dot(direction, vertex.surface.facing.geometric_normal)), least_cosine)));
    const Mask8 lit = near & parts.is_broad(response.pdf) & (max_of(color) > 0.0F);
    Uint8 lobes = wavefront.paths.flags.load(vertex.first) >> PathFlags::first_lobe_shift & LobeKind::all;
    if (wavefront.depth == 0 && wavefront.tags_light())
        lobes = wavefront.passes->classify(0, slot, vertex.bsdf, direction, LobeKind::all, lit);
    for_each_lane(lit, [&](int lane) {
        wavefront.add_limited_light(slot[lane], lane_of(color, lane),
                                    {chosen[lane].photon->emitter, lobes[lane], wavefront.depth + 2});
    });
}

}  // namespace smear
