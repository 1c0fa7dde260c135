#include "lights/emitter_bounds.hpp"

#include "image/color.hpp"

namespace smear {
namespace {

Vec3f most_of(const AnimatedValue& animated, TimeSpan span, double limit = max_magnitude) {
    return min_each(max_each(animated.range(span).high, {}), Vec3d::all(limit)).as<float>();
}

}  // namespace

EmitterUpperBound::EmitterUpperBound(const EmitterTable& lamps, const Emitter& emitter, TimeSpan span)
    : emitter_(emitter), share_(square(lamps.patches[&emitter - lamps.emitters.data()].size)) {
    if (emitter.shaded_by != no_index) {
        const Material& material = lamps.material_of(emitter);
        emitter_.radiance = emitter.radiance * most_of(material.emission, span) * most_of(material.opacity, span, 1);
    }
    if ((emitter.flags & Emitter::is_light) == 0) return;
    const Light& light = lamps.lights[emitter.triangle];
    const Vec3f size = most_of(light.size, span);
    const auto [left, bottom, share] = emitter.corner;
    emitter_.radiance = emitter.radiance * most_of(light.color, span);
    // A patch of a light that grows sweeps the way from its centre, so it is bounded as the whole light is.
    const bool is_whole = light.size.motion != nullptr;
    emitter_.corner = is_whole ? size * -0.5F : size * Vec3f{left - 0.5F, bottom - 0.5F, 0};
    emitter_.first_edge = {size.x * (is_whole ? 1 : share), 0, 0};
    emitter_.second_edge = {0, size.y * (is_whole ? 1 : share), 0};
    radius_ = most_of(light.radius, span).x;
    if (light.kind == LightKind::sun) radius_ = std::sin(radius_ * (pi_f / 360));
    if (light.kind == LightKind::spot) {
        const float angle = most_of(light.outer_angle, span, 180).x * (pi_f / 180);
        const Vec3f least = max_each(light.size.range(span).low, {}).as<float>();
        const float stretch = angle < pi_f / 2 ? max(size.x, size.y) : min(least.x, least.y);
        beam_ = stretch == 1 ? angle : std::atan2(stretch * abs(std::sin(angle)), std::cos(angle));
    }
    if (light.is_portal) emitter_.radiance = Rgb::all(1);
    if (light.is_ellipse) emitter_.radiance = emitter_.radiance * (pi_f / 4);
    if (light.kind == LightKind::area) {
        beam_ = most_of(light.spread, span, 180).x * (pi_f / 360);
        emitter_.radiance = emitter_.radiance / square(std::sin(max(beam_, 1e-3F)));
    }
}

BoxHull EmitterUpperBound::hull() const {
    Box3f box;
    if (emitter_.shape == EmitterShape::sphere) {
        if ((emitter_.flags & Emitter::is_light) == 0) return {};
        box = Box3f{{}, {}}.padded(radius_);
    } else if (emitter_.shape == EmitterShape::sphere_patch) {
        // The patch's edges span at most a quarter turn between these samples, and bulge by no more than the padding.
        const auto [u, height, size] = emitter_.corner;
        for (int step = 0; step <= 2; ++step) {
            const Float8 up = to_float(lane_numbers()) * (size / (lane_count - 1)) + height;
            const Vec3x8 points = on_unit_sphere({u + size * static_cast<float>(step) / 2, up});
            for (int lane = 0; lane < lane_count; ++lane) box.grow(lane_of(points, lane));
        }
        box = box.padded(1 - std::cos(pi_f * size / 2) + size / lane_count);
    } else {
        for (const Vec3f& offset : {Vec3f{}, emitter_.first_edge, emitter_.second_edge})
            box.grow(emitter_.corner + offset);
        if (emitter_.shape == EmitterShape::parallelogram)
            box.grow(emitter_.corner + emitter_.first_edge + emitter_.second_edge);
    }
    return BoxHull(std::array{box});
}

float EmitterUpperBound::brightness() const { return (luminance(emitter_.radiance) + max_of(emitter_.radiance)) / 2; }

LightBounds EmitterUpperBound::posed(const Placement16& placement) const {
    const Transform1 pose = transform_of(placement);
    const Vec3f s = abs_each(pose.scale);
    if (!(min_of(s) > 0)) return {};
    const float brightness = this->brightness();
    const float stretch = mean_of(Vec3f{s.x * s.y, s.y * s.z, s.z * s.x});
    if (emitter_.shape == EmitterShape::sphere_patch)
        return {.power = brightness * pi_f * stretch * square(emitter_.corner.z)};
    if (emitter_.shape == EmitterShape::sphere) {
        if ((emitter_.flags & Emitter::is_light) == 0) return {.power = brightness * pi_f * stretch};
        if (beam_ == pi_f) return {.power = brightness};
        // `beam` is capped at a hemisphere and the rest goes in `spread`, since a cluster with two-sided emitters
        // ignores `beam`.
        return {.axis = pose.axes.normal * (pose.scale.z < 0 ? -1.0F : 1.0F),
                .spread = max(beam_ - pi_f / 2, 0.0F),
                .power = brightness,
                .two_sided = false,
                .beam = min(beam_, pi_f / 2)};
    }
    const Vec3d span = cross(pose.world_vector(emitter_.first_edge).as<double>(),
                             pose.world_vector(emitter_.second_edge).as<double>());
    const double area = length(span) * (emitter_.shape == EmitterShape::triangle ? 0.5 : 1);
    if (!(area > 0)) return {};
    const bool mirrored = double{pose.axes_volume()} * pose.scale.x * pose.scale.y * pose.scale.z < 0;
    const bool reversed = mirrored != ((emitter_.flags & Emitter::reversed) != 0);
    return {.axis = normalize(reversed ? -span : span).as<float>(),
            .spread = 0,
            .power = brightness * static_cast<float>(area),
            .two_sided = (emitter_.flags & Emitter::one_sided) == 0,
            .beam = min(beam_, pi_f / 2)};
}

LightBounds EmitterUpperBound::bounds(const Placement16& placement) const {
    LightBounds light = posed(placement);
    light.box = hull().bounds(placement);
    return light;
}

LightBounds EmitterUpperBound::bounds(const Tlas& tlas, float start, float end) const {
    if (const DeformingShape* shape = tlas.deforming(emitter_.placed_by)) {
        const auto [box, area] = shape->bounds(emitter_.triangle, start, end);
        return {.box = box, .power = brightness() * area * share_};
    }
    const PosePath* path = tlas.path(emitter_.placed_by);
    if (path == nullptr) return bounds(tlas.instance(emitter_.placed_by).placement);
    LightBounds light = posed(path->at((start + end) / 2));
    light.spread += static_cast<float>(min(path->tilt(start, end), pi));
    // A smooth piece of the path has at most one swing, so its ends and middle come close to the peak power.
    std::vector<float> times = path->piece_starts();
    std::erase_if(times, [&](float time) { return time <= start || time >= end; });
    times.push_back(end);
    float from = start;
    for (const float to : times) {
        for (const float time : {from, (from + to) / 2, std::nextafter(to, from)})
            light.power = max(light.power, posed(path->at(time)).power);
        from = to;
    }
    light.box = path->bounds(hull(), start, end);
    return light;
}

}  // namespace smear
