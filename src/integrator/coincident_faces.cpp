#include "integrator/coincident_faces.hpp"

#include <utility>

namespace smear {
namespace {

SMEAR_INLINE Face face_of(const SurfaceInteraction8& surface, int lane) {
    return {surface.geometry[lane], surface.material[lane], (lanes_of(surface.facing.outside) >> lane & 1) != 0};
}

}  // namespace

void CoincidentFaces::search(const Frame& frame, const RayBatch& rays, const SurfaceBatch& surfaces, std::size_t count,
                             Traversal& traversal) {
    // The tolerance covers the error bounds of both faces. For a face through the origin, whose own bound is tiny, it
    // also covers the rounding of the ray that hit it.
    constexpr float reach_in_clearances = 4, reach_in_roundings = 32 * float_rounding;
    probes_.size = 0;
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Mask8 solid = first_lanes(count - first) & has_bits(surfaces.flags(first), MaterialRow::solid);
        if (!any(solid)) continue;
        const SurfaceInteraction8 surface = surfaces.locate(frame, rays, first);
        const Vec3x8& normal = surface.facing.geometric_normal;
        const Float8 reach =
            mul_add(surface.clearance, reach_in_clearances,
                    max_of(abs_each(surface.position) + abs_each(rays.origin.load(first))) * reach_in_roundings);
        for_each_lane(solid, [&](int lane) {
            found_[first + lane] = {face_of(surface, lane), lane_of(normal, lane), reach[lane]};
        });
        const Packing pack(solid, probes_.size);
        pack(probes_.origin, mul_add(normal, reach, surface.position));
        pack(probes_.direction, normal * (reach * -2.0F));
        pack(probes_.time, rays.time.load(first));
        pack(probes_.from_instance, surface.from_instance);
        pack(probes_.from_primitive, surface.from_primitive);
        pack(places_, lane_numbers() + static_cast<std::uint32_t>(first));
    }

    traversal.trace(frame.tlas(), Query::closest, probes_, 1, others_.hits);
    const std::size_t probes = std::exchange(probes_.size, 0);
    for (std::size_t first = 0; first < probes; first += lane_count) {
        const Packing pack(first_lanes(probes - first) & ~equal(others_.hits.instance.load(first), no_index),
                           probes_.size);
        pack_rays(pack, probes_, first, probes_);
        pack(places_, places_.load(first));
        others_.hits.pack(pack, first);
    }

    others_.fetch(frame, probes_, probes_.size);
    for (std::size_t first = 0; first < probes_.size; first += lane_count) {
        const SurfaceInteraction8 other = others_.locate(frame, probes_, first);
        for_each_lane(first_lanes(probes_.size - first), [&](int lane) {
            Found& found = found_[places_[first + lane]];
            const Face face = face_of(other, lane);
            // Ignore an adjacent triangle of the same surface.
            if (face.geometry == found.own.geometry && face.material == found.own.material &&
                face.entering == found.own.entering)
                return;
            found.other = face;
            found.hit = others_.hits[first + lane];
            found.flags = other.flags[lane];
        });
    }
}

}  // namespace smear
