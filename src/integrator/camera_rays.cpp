#include "integrator/camera_rays.hpp"

#include <algorithm>

#include "accel/packet.hpp"
#include "integrator/projection.hpp"

namespace smear {
namespace {

/// Evaluates `LensSignal`.
std::array<Float8, 7> lens_at(const FittedPath& lens, Float8 time) {
    if (!lens.is_still()) return lens.columns_at<7>(time);
    const Float8 row = lens.at(0)[0];
    return {row[0], row[1], row[2], row[3], row[4], row[5], row[6]};
}

/// Maps `u` to a time, as a fraction of the frame's shutter interval, with the delay of a rolling shutter. `height`
/// runs from 0 at the top of the image to 1 at the bottom.
Float8 shutter_fraction(const Shutter& shutter, Float8 u, Float8 height) {
    const double whole = shutter.exposure.duration() + shutter.rolling;
    const auto rolling = static_cast<float>(whole > 0 ? shutter.rolling / whole : 0);
    const Float8 row = min(max(height, 0.0F), 1.0F);
    return min(mul_add(sample_shutter(u, static_cast<float>(shutter.ramp)), 1 - rolling, row * rolling), 1.0F);
}

SMEAR_INLINE Uint8 pixel_seed(Uint8 place, std::uint32_t seed_of_frame) {
    return mix_bits(mix_bits(place) + seed_of_frame);
}

SMEAR_INLINE Point8 pixel_offset(const RenderSettings& settings, Point8 u) {
    const Point8 offset = settings.filter == PixelFilter::box
                              ? Point8{u.x - 0.5F, u.y - 0.5F}
                              : Point8{sample_blackman_harris(u.x), sample_blackman_harris(u.y)};
    const auto scale = static_cast<float>(settings.filter_scale);
    return {offset.x * scale, offset.y * scale};
}

/// Sorts a run of one pixel's samples into eight bins of time, so that neighbouring rays of a packet see nearly the
/// same poses.
void order_by_time(Uint8 seed, std::size_t first, std::size_t count, UintColumn& numbers, UintColumn& slots) {
    std::array<std::uint32_t, packet_size> old_numbers, eighths;
    for (std::size_t i = 0; i < count; i += lane_count) {
        const Uint8 eight = select(first_lanes(count - i), numbers.load(first + i), 0U);
        eight.store(&old_numbers[i]);
        // The bin is the three leading bits of the mantissa.
        (bits_of(camera_sample(seed, eight).time * 0.999F + 1.0F) >> 20 & 7U).store(&eighths[i]);
    }
    // A counting sort, with a byte for each count.
    std::uint64_t counts = 0;
    for (std::size_t i = 0; i < count; ++i) counts += std::uint64_t{1} << 8 * eighths[i];
    std::uint64_t starts = counts * 0x0101010101010100U;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t to = first + (starts >> 8 * eighths[i] & 0xFF);
        starts += std::uint64_t{1} << 8 * eighths[i];
        numbers[to] = old_numbers[i];
        slots[to] = static_cast<std::uint32_t>(first + i);
    }
}

/// Generates the camera rays of the eight paths from `first` on, for a thin lens. `place` is the film position, as in
/// `PinholeRay`. `lens` is the lens sample, or null for the centre of the lens.
SMEAR_INLINE void generate_camera_rays(const Frame& frame, const RenderSettings& settings, Point8 place, Float8 time,
                                       const Point8* lens, std::size_t first, PathBatch& paths,
                                       std::span<FirstHit> first_hits) {
    const auto height = static_cast<float>(settings.height);
    const Transform8 camera = frame.camera().at(time);
    const auto [half_height, aperture_radius, focus_distance, clip_start, clip_end, shift_x, shift_y] =
        lens_at(frame.lens(), time);
    const CameraSetup& setup = frame.prepared().scene().rig->camera_setup();
    const Optics& optics = setup.optics;
    place = {mul_add(place.x, static_cast<float>(optics.pixel_aspect), shift_x * height), place.y - shift_y * height};
    // In the camera's space. Its length is the distance for each unit of depth.
    Vec3x8 camera_direction{place.x * half_height * (2 / height), place.y * half_height * (-2 / height), 1.0F},
        origin = camera.translation;
    const bool is_orthographic = setup.orthographic;
    Mask8 is_dark{};
    if (is_orthographic) {
        origin = origin + camera.axes.to_world(Vec3x8{camera_direction.x, camera_direction.y, 0.0F});
        camera_direction = {0.0F, 0.0F, 1.0F};
    } else if (optics.panorama) {
        const PanoramaRay8 ray = panorama_ray(*optics.panorama, {camera_direction.x, camera_direction.y});
        camera_direction = ray.direction;
        is_dark = ray.is_dark;
    }
    if (const Mask8 has_lens = aperture_radius > 0.0F; lens != nullptr && any(has_lens)) {
        const Point8 point = sample_aperture(optics, *lens);
        Vec3x8 on_lens{point.x * aperture_radius, point.y * aperture_radius, 0.0F};
        if (optics.panorama) on_lens = lens_facing(camera_direction, on_lens);
        camera_direction = select(has_lens, camera_direction * focus_distance - on_lens, camera_direction);
        origin = select(has_lens, origin + camera.axes.to_world(on_lens), origin);
    }
    const Vec3x8 direction = camera.axes.to_world(camera_direction);
    const Float8 depth = optics.panorama ? length(camera_direction) : camera_direction.z;
    if (const Mask8 clips = (clip_start > 0.0F) & (depth > 0.0F); any(clips))
        origin = select(clips, mul_add(direction, clip_start / depth, origin), origin);
    if (frame.clips_camera_rays())
        paths.far.store(first, select(is_dark, 0.0F, (clip_end - clip_start) * length(camera_direction) / depth));
    paths.rays.origin.store(first, origin);
    paths.rays.direction.store(first, safe_normalize(direction));
    paths.rays.time.store(first, time);
    paths.rays.from_instance.store(first, no_index);
    paths.throughput.store(first, Rgb8::all(select(is_dark, Float8(0.0F), 1.0F)));
    const auto store = [first](auto& column, const auto& lanes) { column.store(first, lanes); };
    paths.put_state(store, {});
    // The ray cone starts from a pixel's height: on the plane one unit ahead, or on any plane if orthographic.
    const Float8 pixel = half_height * (2 / height);
    paths.put_cone(store, is_orthographic ? RayCone8{pixel, 0.0F} : RayCone8{pixel * clip_start, pixel});
    if (first_hits.empty()) return;
    for_each_lane(first_lanes(paths.rays.size - first), [&](int lane) {
        first_hits[paths.slot[first + lane]] = {{.time = frame.shutter().span().at(time[lane])}};
    });
}

}  // namespace

std::uint32_t frame_seed(const RenderSettings& settings, int frame_number) {
    const std::uint32_t low = mix_bits(static_cast<std::uint32_t>(settings.seed) ^ 0x5BD1E995U);
    const std::uint32_t seed = mix_bits(low + static_cast<std::uint32_t>(settings.seed >> 32));
    return mix_bits(seed + (settings.lock_noise ? 0 : static_cast<std::uint32_t>(frame_number)));
}

void start_paths(const Frame& frame, const RenderSettings& settings, int frame_number,
                 std::span<const PixelSamples> pixels, PathBatch& paths, std::span<FirstHit> first_hits) {
    // These two columns hold each sample's pixel and index until the loop below overwrites them.
    UintColumn &places = paths.seed, &numbers = paths.reversed_index;
    RayBatch& rays = paths.rays;
    const std::uint32_t seed_of_frame = frame_seed(settings, frame_number);
    const bool time_matters = frame.tlas().slices().size() > 1 || !frame.tlas().deforming().empty();
    rays.size = 0;
    paths.are_pinhole_rays = false;
    for (const PixelSamples& pixel : pixels) {
        for (std::uint32_t i = 0; i < pixel.count; i += lane_count) {
            places.store(rays.size + i, pixel.y << 16 | pixel.x);
            numbers.store(rays.size + i, lane_numbers() + (pixel.first + i));
            paths.slot.store(rays.size + i, lane_numbers() + static_cast<std::uint32_t>(rays.size + i));
        }
        for (std::size_t i = 0; time_matters && i + lane_count < pixel.count; i += packet_size) {
            order_by_time(pixel_seed(places[rays.size], seed_of_frame), rays.size + i,
                          min(packet_size, pixel.count - i), numbers, paths.slot);
        }
        rays.size += pixel.count;
    }

    constexpr std::size_t least_samples_for_packets = 8;
    rays.is_coherent = rays.size >= least_samples_for_packets * pixels.size();

    const auto width = static_cast<float>(settings.width), height = static_cast<float>(settings.height);
    for (std::size_t first = 0; first < rays.size; first += lane_count) {
        const Mask8 active = first_lanes(rays.size - first);
        const Uint8 place = places.load(first), number = select(active, numbers.load(first), 0U);
        const Uint8 seed = pixel_seed(place, seed_of_frame);
        const CameraSample sample = camera_sample(seed, number);
        const Point8 offset = pixel_offset(settings, sample.pixel);
        // In pixels from the centre of the image, right and down.
        const Float8 x = to_float(place & 0xFFFFU) + (0.5F - width / 2) + offset.x,
                     y = to_float(place >> 16) + (0.5F - height / 2) + offset.y;
        const Float8 time = shutter_fraction(frame.shutter(), sample.time, mul_add(y, 1 / height, 0.5F));

        generate_camera_rays(frame, settings, {x, y}, time, &sample.lens, first, paths, first_hits);
        paths.seed.store(first, seed);
        paths.reversed_index.store(first, reverse_bits(number));
    }
}

void start_pinhole_rays(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                        PathBatch& paths, std::span<FirstHit> first_hits) {
    paths.rays.size = pinhole_rays.size();
    paths.rays.is_coherent = false;
    paths.are_pinhole_rays = true;
    for (std::size_t first = 0; first < pinhole_rays.size(); first += lane_count) {
        const auto column = [&](float PinholeRay::*member) {
            return lane_by_lane<Float8>(
                [&](int lane) { return pinhole_rays[min(first + lane, pinhole_rays.size() - 1)].*member; });
        };
        paths.slot.store(first, lane_numbers() + static_cast<std::uint32_t>(first));
        paths.seed.store(first, 0U);
        paths.reversed_index.store(first, 0U);
        generate_camera_rays(frame, settings, {column(&PinholeRay::x), column(&PinholeRay::y)},
                             column(&PinholeRay::time), nullptr, first, paths, first_hits);
    }
}

void clip_camera_rays(const PathBatch& paths, HitBatch& hits) {
    for (std::size_t first = 0; first < paths.rays.size; first += lane_count) hits.clip(first, paths.far.load(first));
}

std::uint32_t central_sample(const RenderSettings& settings, int frame_number, int x, int y) {
    constexpr std::uint32_t candidates = 16;
    const Uint8 seed = pixel_seed(static_cast<std::uint32_t>(y << 16 | x), frame_seed(settings, frame_number));
    std::array<float, candidates> distances;
    for (std::uint32_t first = 0; first < candidates; first += lane_count) {
        const Point8 offset = pixel_offset(settings, camera_sample(seed, lane_numbers() + first).pixel);
        (square(offset.x) + square(offset.y)).store(&distances[first]);
    }
    return static_cast<std::uint32_t>(std::ranges::min_element(distances) - distances.begin());
}

}  // namespace smear
