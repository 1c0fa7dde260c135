#include "film/motion_vector.hpp"

#include "scene/cuts.hpp"

namespace smear {

namespace {

bool weight_jumps(const AnimatedValue& weight, TimeSpan span) {
    // A smaller step is rounding error at a continuous key. Only this many breakpoints in a span are checked.
    constexpr double least_jump = 1e-6;
    constexpr int most_breaks = 64;
    double time = span.start;
    for (int i = 0; i < most_breaks && (time = weight.next_break(time)) <= span.end; ++i) {
        if (abs(weight.at(time).x - weight.at(std::nextafter(time, -infinity)).x) > least_jump) return true;
    }
    return false;
}

}  // namespace

MotionVectors::MotionVectors(const Scene& scene, const RenderSettings& settings, int frame, Toward toward)
    : scene_(scene),
      image_height_(settings.height),
      frame_seconds_(static_cast<int>(toward) / scene.timeline.fps),
      shutter_(label_shutter(scene, settings.labels, frame)),
      arrivals_(shutter_.span().shifted(frame_seconds_)) {
    const Timeline& timeline = scene.timeline;
    if (timeline.is_sequence) {
        // The other frame's own times are free of the rounding of a sum, and lie on its side of a cut.
        const TimeSpan other = label_shutter(scene, settings.labels, frame + static_cast<int>(toward)).span();
        if (toward == Toward::previous)
            arrivals_ = {max(arrivals_.start, other.start), max(arrivals_.end, other.start)};
        if (arrivals_.duration() == 0 && other.duration() == 0) arrivals_ = other;
        if (toward == Toward::next) next_frame_time_ = timeline.frame_start(frame + 1.0 + cut_slack_frames);
    }
    watched_ = {min(shutter_.span().start, arrivals_.start),
                max(max(shutter_.span().end, arrivals_.end), next_frame_time_)};
}

void MotionVectors::set_time(Moment& moment, double time) const {
    if (moment.time == time) return;
    moment.time = time;
    moment.view = make_view(scene_.rig->camera(time));
    moment.matrices.clear();
    moment.meshes.clear();
}

bool MotionVectors::jumps(NodeId node, TimeSpan between) {
    const auto [entry, is_new] = jumps_.try_emplace(node);
    if (is_new)
        entry->second = node == no_node ? camera_jumps(*scene_.rig, watched_) : node_jumps(*scene_.rig, node, watched_);
    const auto next = std::ranges::upper_bound(entry->second, between.start);
    return next != entry->second.end() && *next <= between.end;
}

std::optional<Vec3d> MotionVectors::deformed_point(const Label& hit, TimeSpan between) {
    const Object& object = scene_.objects[hit.object];
    const auto [meshes, is_new] = meshes_.try_emplace(hit.object);
    if (is_new) meshes->second = meshes_within(object, watched_);
    const auto shape =
        std::ranges::find_if(meshes->second, [&](const MeshInMotion& own) { return between.start < own.during.end; });
    if (shape == meshes->second.end() || shape->during.end <= between.end ||
        hit.triangle >= shape->mesh->triangles.size())
        return std::nullopt;

    const Deformation& deformation = *shape->deformation;
    if (deformation.joints.empty() && jumps(object.node, between)) return std::nullopt;
    const Corners& corners = shape->mesh->triangles[hit.triangle];
    for (std::size_t k = 0; !deformation.joints.empty() && k < corners.size(); ++k) {
        for (const auto& [joint, weight] : shape->mesh->influences_on(corners[k])) {
            if (weight != 0 && jumps(deformation.joints[joint].node, between)) return std::nullopt;
        }
    }
    for (std::size_t i = 0; i < deformation.weights.size(); ++i) {
        const std::vector<Vec3f>& offsets = shape->mesh->morphs[i].positions;
        if (!offsets.empty() &&
            std::ranges::any_of(corners, [&](std::uint32_t corner) { return offsets[corner] != Vec3f{}; }) &&
            weight_jumps(delayed(deformation.weights[i], deformation.delay), between))
            return std::nullopt;
    }
    // `hit.position` has rounding error, so add to it the displacement of the exactly posed point.
    const auto point_at = [&](Moment& moment) {
        return moment.meshes.try_emplace(&*shape, *scene_.rig, object.node, *shape, moment.time)
            .first->second.point(hit.triangle, hit.local);
    };
    return hit.position + (point_at(then_) - point_at(now_));
}

std::optional<Vec3d> MotionVectors::moved_point(const Label& hit, TimeSpan between) {
    const Rig& rig = *scene_.rig;
    const Object& object = scene_.objects[hit.object];
    if (!object.uses_material_slots && !(max_of(scene_.materials[object.material].opacity.at(then_.time)) > 0))
        return std::nullopt;
    if (!rig.is_present(object.node, then_.time) || !rig.is_present(object.node, between.end)) return std::nullopt;
    if (object.deformation) return deformed_point(hit, between);
    std::optional<Vec3d> shift = Vec3d{};
    if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape))
        shift = curves_.try_emplace(hit.object, *curves)
                    .first->second.shift(hit.triangle, hit.local.x, now_.time, then_.time);
    if (!shift) return std::nullopt;
    if (!rig.is_animated(object.node) && *shift == Vec3d{}) return hit.position;
    const auto matrix_at = [&](Moment& moment) -> const Affine& {
        const auto [entry, is_new] = moment.matrices.try_emplace(object.node);
        if (is_new) entry->second = rig.world_matrix(object.node, moment.time);
        return entry->second;
    };
    if (matrix_at(then_).determinant() == 0 || jumps(object.node, between)) return std::nullopt;
    return matrix_at(then_).apply(matrix_at(now_).unapply(hit.position) + *shift);
}

std::optional<MotionVectors::Arrival> MotionVectors::arrival_at(double time, const Label& hit) {
    const TimeSpan between{min(hit.time, time), max(max(hit.time, time), next_frame_time_)};
    if (jumps(no_node, between)) return std::nullopt;
    set_time(now_, hit.time);
    set_time(then_, time);
    // A miss is a direction, which the camera's translation does not shift. An orthographic camera sees only one.
    Vec3d seen = hit.position, seen_then = hit.position;
    if (hit.object == no_index && now_.view.orthographic) return Arrival{.time = time};
    if (hit.object != no_index) {
        const std::optional<Vec3d> moved = moved_point(hit, between);
        if (!moved) return std::nullopt;
        seen -= now_.view.origin;
        seen_then = *moved - then_.view.origin;
    }
    const Vec3d from = now_.view.project(seen), to = then_.view.project(seen_then);
    const double half_height = image_height_ / 2.0;
    const Vec3d shift = (to - from) * half_height;
    if (!(from.z > 0 && to.z > 0 && is_finite(shift.as<float>()))) return std::nullopt;
    return Arrival{{shift.x, shift.y}, {to.x * half_height, -to.y * half_height}, to.z, time};
}

std::optional<MotionVectors::Arrival> MotionVectors::of(const Label& hit) {
    const auto time_after = [&](double pixels_up) {
        return std::clamp(hit.time + frame_seconds_ - shutter_.rolling * pixels_up / image_height_, arrivals_.start,
                          arrivals_.end);
    };
    std::optional<Arrival> arrival = arrival_at(time_after(0), hit);
    // A rolling shutter sees the point at the time of the row that it has moved to, so solve by fixed-point iteration.
    // Each round multiplies the error by the point's speed over the shutter's.
    constexpr int most_rounds = 8;
    constexpr double close_enough = 1e-3;
    for (int round = 0; arrival && shutter_.rolling > 0 && round < most_rounds; ++round) {
        const double guess = arrival->shift.y;
        arrival = arrival_at(time_after(guess), hit);
        if (arrival && abs(arrival->shift.y - guess) < close_enough) break;
    }
    return arrival;
}

}  // namespace smear
