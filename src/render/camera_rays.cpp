#include "render/camera_rays.hpp"

#include "sampling/warps.hpp"

namespace smear {
namespace {

std::uint32_t frame_seed(const RenderSettings& settings, int frame_number) {
    const std::uint32_t low = mix_bits(static_cast<std::uint32_t>(settings.seed) ^ 0x5BD1E995U);
    const std::uint32_t seed = mix_bits(low + static_cast<std::uint32_t>(settings.seed >> 32));
    return mix_bits(seed + (settings.lock_noise ? 0 : static_cast<std::uint32_t>(frame_number)));
}

Transform8 camera_at(const PosePath& camera, Float8 time) {
    if (camera.is_still()) return spread(transform_of(camera.at(0)));
    std::array<Placement16, lane_count> placements;
    for (int i = 0; i < lane_count; ++i) placements[i] = camera.at(time[i]);
    return gather_transforms(placements.data());
}

/// `height` runs from 0 at the top of the image to 1 at the bottom.
Float8 shutter_fraction(const Shutter& shutter, Float8 u, Float8 height) {
    const double whole = shutter.exposure.duration() + shutter.rolling;
    const auto rolling = static_cast<float>(whole > 0 ? shutter.rolling / whole : 0);
    const Float8 row = min(max(height, 0.0F), 1.0F);
    return min(mul_add(sample_shutter(u, static_cast<float>(shutter.ramp)), 1 - rolling, row * rolling), 1.0F);
}

}  // namespace

void start_paths(const Frame& frame, const RenderSettings& settings, int frame_number,
                 std::span<const PixelSamples> pixels, PathBatch& paths, std::span<FirstHit> first_hits) {
    // Two columns hold each sample's place and number, until their own values replace them.
    UintColumn &places = paths.seed, &numbers = paths.reversed_index;
    RayBatch& rays = paths.rays;
    rays.size = 0;
    for (const PixelSamples& pixel : pixels) {
        for (std::uint32_t i = 0; i < pixel.count; i += lane_count) {
            places.store(rays.size + i, pixel.y << 16 | pixel.x);
            numbers.store(rays.size + i, lane_numbers() + (pixel.first + i));
        }
        rays.size += pixel.count;
    }

    constexpr std::size_t least_samples_for_bundles = 8;
    rays.side_by_side = rays.size >= least_samples_for_bundles * pixels.size();

    const std::uint32_t seed_of_frame = frame_seed(settings, frame_number);
    const auto width = static_cast<float>(settings.width), height = static_cast<float>(settings.height);
    for (std::size_t first = 0; first < rays.size; first += lane_count) {
        const Mask8 active = first_lanes(rays.size - first);
        const Uint8 place = places.load(first), number = select(active, numbers.load(first), 0U);
        const Uint8 seed = mix_bits(mix_bits(place) + seed_of_frame);
        const CameraSample sample = camera_sample(seed, number);
        const Point8 offset = settings.filter == PixelFilter::box ? Point8{sample.pixel.x - 0.5F, sample.pixel.y - 0.5F}
                                                                  : Point8{sample_blackman_harris(sample.pixel.x),
                                                                           sample_blackman_harris(sample.pixel.y)};
        // In pixels from the centre of the image, right and down.
        const Float8 x = to_float(place & 0xFFFFU) + (0.5F - width / 2) + offset.x,
                     y = to_float(place >> 16) + (0.5F - height / 2) + offset.y;
        const Float8 time = shutter_fraction(frame.shutter(), sample.time, mul_add(y, 1 / height, 0.5F));

        const Transform8 camera = camera_at(frame.camera(), time);
        const auto [half_height, aperture_radius, focus_distance] = camera.scale;
        Vec3x8 sight{x * half_height * (2 / height), y * half_height * (-2 / height), 1.0F},
            origin = camera.translation;
        if (const Mask8 has_lens = aperture_radius > 0.0F; any(has_lens)) {
            const Point8 disc = sample_disc(sample.lens);
            const Vec3x8 on_lens{disc.x * aperture_radius, disc.y * aperture_radius, 0.0F};
            sight = select(has_lens, sight * focus_distance - on_lens, sight);
            origin = select(has_lens, origin + camera.axes.to_world(on_lens), origin);
        }
        rays.origin.store(first, origin);
        rays.direction.store(first, safe_normalize(camera.axes.to_world(sight)));
        rays.time.store(first, time);
        rays.from_instance.store(first, no_index);
        paths.throughput.store(first, Rgb8::all(1.0F));
        paths.pdf.store(first, infinity_f);
        paths.slot.store(first, lane_numbers() + static_cast<std::uint32_t>(first));
        paths.seed.store(first, seed);
        paths.reversed_index.store(first, reverse_bits(number));
        if (first_hits.empty()) continue;
        for_each_lane(active, [&](int lane) {
            first_hits[first + lane] = {.time = frame.shutter().span().at(time[lane]),
                                        .offset = {offset.x[lane], offset.y[lane]}};
        });
    }
}

}  // namespace smear
