#include "film/undersampled_regions.hpp"

#include "animation/motion_bounds.hpp"
#include "lights/emitter_bounds.hpp"
#include "sampling/sampler.hpp"
#include "scene/view.hpp"

namespace smear {
namespace {

/// The shutter interval is divided into this many steps for a moving camera.
constexpr int camera_steps = 16;
/// A box is clipped by a near plane at this fraction of its greatest depth.
constexpr double nearest_share = 1e-6;
/// An object counts as a speck if it is thinner than this many pixels, or than its circle of confusion's radius.
constexpr double thinnest_found = 2;
/// A surface that is smoother than this shows a small light as a small spot.
constexpr float roughest_mirror = 0.1F;
/// The environment is probed with this many light samples. One whose pdf exceeds `hot_density`, 16 times the uniform
/// pdf, marks a hot spot.
constexpr std::uint32_t sky_probes = 256;
constexpr float hot_density = 16 / (4 * pi_f);

const Box3d whole_screen{-Vec3d::all(infinity), Vec3d::all(infinity)};

/// The radius of the circle of confusion at that depth, in half image heights.
double defocus(const View& view, double depth) {
    const double spread =
        view.orthographic ? abs(depth / view.focus_distance - 1) : abs(1 / view.focus_distance - 1 / depth);
    const double widening = max(1 / (view.optics.aperture_ratio * view.optics.pixel_aspect), 1.0);
    return bound_product(view.aperture_radius, spread) * widening / view.half_height;
}

/// Grows `screen`, in half heights, by the part of `box` that is in front of the camera, with its defocus.
void project_box(const View& view, const Box3d& box, Box3d& screen) {
    const auto depth_of = [&](int corner) { return dot(box.corner(corner) - view.origin, view.forward); };
    double near = 0;
    for (int corner = 0; corner < 8; ++corner) near = max(near, depth_of(corner) * nearest_share);
    const auto include = [&](const Vec3d& point) {
        const Vec3d seen = view.project(point - view.origin);
        screen.grow(Box3d{seen, seen}.padded(defocus(view, seen.z)));
    };
    for (int corner = 0; near > 0 && corner < 8; ++corner) {
        if (depth_of(corner) < near) continue;
        include(box.corner(corner));
        for (const int other : {corner ^ 1, corner ^ 2, corner ^ 4}) {
            if (depth_of(other) >= near) continue;
            include(lerp(box.corner(corner), box.corner(other),
                         (depth_of(corner) - near) / (depth_of(corner) - depth_of(other))));
        }
    }
}

class UndersampledRegionSearch {
public:
    UndersampledRegionSearch(const Frame& frame, double pixel)
        : frame_(frame), prepared_(frame.prepared()), pixel_(pixel) {
        const TimeSpan shutter = frame.shutter().span();
        const int steps = frame.camera().is_still() && frame.lens().is_still() ? 0 : camera_steps;
        for (int i = 0; i <= steps; ++i) {
            View view = make_view(prepared_.scene().rig->camera(shutter.at(double(i) / camera_steps)));
            view.origin -= prepared_.origin().point;
            if (views_.empty() || view != views_.back()) views_.push_back(view);
        }
    }

    UndersampledRegions run() && {
        const Tlas& tlas = frame_.tlas();
        add_hot_spots_of_sky();
        add_small_lamps();
        // A light that changes may flash on anything, and a medium may have a faint wisp or a thin beam anywhere.
        const bool is_anywhere = frame_.volumes() != nullptr || (frame_.flags() & MaterialRow::varies) != 0 ||
                                 frame_.sky().varies() || frame_.lights().vary();
        // To a moving camera, everything moves.
        const bool camera_moves = views_.size() > 1;
        if (is_anywhere || (camera_moves && (frame_.sky().has_map() || prepared_.scene().skybox))) {
            found_.doubtful = {whole_screen};
        } else if (camera_moves) {
            for (const Box3f& box : {tlas.moving_bounds(), tlas.still_bounds()}) add(box, found_.doubtful);
        } else {
            for (const Box3f& box : tlas.swept_boxes()) add(box, found_.doubtful);
            add_specks_and_mirrors();
        }
        return std::move(found_);
    }

private:
    void add(const Box3f& box, std::vector<Box3d>& regions) const {
        if (box.empty()) return;
        Box3d screen;
        for (const View& view : views_) project_box(view, {box.low.as<double>(), box.high.as<double>()}, screen);
        keep(screen, regions);
    }

    void keep(const Box3d& screen, std::vector<Box3d>& regions) const {
        // A panorama bends the edges of boxes, so their corners do not bound them.
        if (views_.front().optics.panorama) {
            regions = {whole_screen};
        } else if (!screen.empty()) {
            regions.push_back(screen);
        }
    }

    /// Whether an object of that width within `box` is small enough for samples to miss.
    [[nodiscard]] bool is_speck(const Box3f& box, double width) const {
        const View& view = views_.front();
        const Vec3d offset = box.center().as<double>() - view.origin;
        const double distance = length(offset);
        return width / view.half_height_at(distance) <
               max(thinnest_found * pixel_, defocus(view, abs(dot(offset, view.forward))));
    }

    /// Where a direction shows during the shutter.
    [[nodiscard]] Box3d path_of(const Vec3d& direction) const {
        Box3d screen;
        for (const View& view : views_) {
            // Every pixel of an orthographic camera sees the same patch of the environment, which its aperture may
            // widen and its motion may sweep.
            if (view.orthographic && (view.aperture_radius > 0 || views_.size() > 1)) return whole_screen;
            if (const Vec3d seen = view.project(direction); seen.z > 0 && !view.orthographic)
                screen.grow(Box3d{seen, seen}.padded(defocus(view, infinity) + pixel_));
        }
        return screen;
    }

    void add_hot_spots_of_sky() {
        const EnvironmentLight& sky = frame_.sky();
        const auto note = [&](const EnvironmentSample& light) {
            for_each_lane((light.pdf > hot_density) & (max_of(light.radiance) > 0.0F), [&](int lane) {
                has_small_light_ = true;
                keep(path_of(lane_of(light.direction, lane).as<double>()), found_.specks);
            });
        };
        for (std::uint32_t first = 0; first < sky_probes; first += lane_count) {
            const Sampler sampler(1U, reverse_bits(lane_numbers() + first));
            const Point8 u = sampler.pair(0U);
            const Float8 time = sampler.single(1U);
            if (sky.has_map()) note(sky.sample_map(EnvironmentPart::dome, u, {}, time));
            if (sky.has_sun_in_map()) note(sky.sample_map(EnvironmentPart::sun, u, {}, time));
            if (sky.has_sky_sun()) note(sky.sky_sun_at(time).sample(u));
            if (sky.has_sun()) note(sky.sun_at(time).sample(u));
        }
    }

    void add_small_lamps() {
        const EmitterTable& lamps = prepared_.lamps();
        // The camera does not see lights, but mirrors do.
        has_small_light_ |= frame_.lights().can_be_crossed();
        for (const Emitter& emitter : std::span(lamps.emitters).subspan(lamps.light_count)) {
            const Box3f box =
                EmitterUpperBound(lamps, emitter, frame_.shutter().span()).bounds(frame_.tlas(), 0, 1).box;
            const Transform1 pose = transform_of(frame_.tlas().placement(emitter.placed_by, 0));
            double width = 2 * min_of(abs_each(pose.scale));
            if (emitter.shape != EmitterShape::sphere) {
                // Use the projected width, since a wide emitter is thin when seen edge-on.
                const Vec3d first = pose.world_vector(emitter.first_edge).as<double>(),
                            second = pose.world_vector(emitter.second_edge).as<double>();
                const View& view = views_.front();
                const Vec3d sight =
                    view.orthographic ? view.forward : normalize(box.center().as<double>() - view.origin);
                width = abs(dot(cross(first, second), sight)) /
                        max(length(cross(first, sight)), length(cross(second, sight)));
            }
            // A texture may be bright in one spot.
            const bool is_small = is_speck(box, width);
            if (box.empty() || (emitter.shaded_by == no_index && !is_small)) continue;
            has_small_light_ = true;
            add(box, is_small ? found_.specks : found_.doubtful);
        }
    }

    void add_specks_and_mirrors() {
        for (std::uint32_t id = baked_instance + 1; id < prepared_.geometries().size(); ++id) {
            const Box3f box = prepared_.bounds_of(id, frame_.tlas());
            const Vec3f size = box.size();
            const float middle_side = size.x + size.y + size.z - min_of(size) - max_of(size);
            if (is_speck(box, middle_side)) {
                add(box, found_.specks);
            } else if (has_small_light_ && has_mirror(prepared_.geometries()[id])) {
                add(box, found_.doubtful);
            }
        }
    }

    [[nodiscard]] bool has_mirror(const InstanceGeometry& geometry) const {
        for (std::uint32_t material = geometry.material; material <= geometry.material + geometry.last_slot;
             ++material) {
            const MaterialRow row = frame_.materials().at(material, 0);
            if (row.kind != MaterialKind::lambertian && row.roughness < roughest_mirror) return true;
        }
        return false;
    }

    const Frame& frame_;
    const PreparedScene& prepared_;
    double pixel_;
    /// The camera at each step, relative to the frame's origin.
    std::vector<View> views_;
    UndersampledRegions found_;
    bool has_small_light_ = false;
};

}  // namespace

UndersampledRegions undersampled_regions(const Frame& frame, double pixel) {
    return UndersampledRegionSearch(frame, pixel).run();
}

}  // namespace smear
