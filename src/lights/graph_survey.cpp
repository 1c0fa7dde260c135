#include "lights/graph_survey.hpp"

#include "materials/graph/shape_reader.hpp"

namespace smear {
namespace {

Point8 places_in_lanes(const std::array<Vec2f, 4>& places) {
    return {lane_by_lane<Float8>([&](int lane) { return places[lane % 4].x; }),
            lane_by_lane<Float8>([&](int lane) { return places[lane % 4].y; })};
}

}  // namespace

Float8 GraphSurvey::brightness(const Program& program, const GraphScene& scene, GraphPoints8 points) {
    points.true_normal = points.incoming = points.normal = normalize(points.normal);
    points.ray_length = 1.0F;
    is_unsure_ |= !program.is_steady();
    const Float8 mean =
        mean_of(evaluate_color(bound_.try_emplace(&program, program, all_time).first->second, scene, points));
    return select(is_finite(mean), mean, 0.0F);
}

Float8 GraphSurvey::on_shape(const Program& glow, const Emitter& whole, const std::array<Vec2f, 4>& places) {
    const Point8 place = places_in_lanes(places);
    GraphPoints8 points{.local = {place.x, place.y, 0.0F}, .geometry = whole.shaded_by, .triangle = whole.triangle};
    const Instance& placer = scene_.still->instances[whole.placed_by];
    const Transform8 pose = broadcast(
        transform_of((placer.mover == no_index ? placer : scene_.still->instances[baked_instance]).placement));
    if (whole.shape == EmitterShape::triangle) {
        points.edges = {pose.world_vector(broadcast(whole.first_edge)),
                        pose.world_vector(broadcast(whole.second_edge))};
        points.position =
            pose.world_point(broadcast(whole.corner)) + points.edges[0] * place.x + points.edges[1] * place.y;
        points.normal = cross(points.edges[0], points.edges[1]);
    } else {
        points.local = on_unit_sphere(place);
        points.position = pose.world_point(points.local);
        points.normal = pose.world_vector(points.local);
    }
    return brightness(glow, scene_, points);
}

Float8 GraphSurvey::on_light(const Light& light, std::uint32_t instance, const std::array<Vec2f, 4>& places) {
    const Point8 place = places_in_lanes(places);
    const GraphScene scene = scene_.without_shapes();
    GraphPoints8 points{.local = {place.x, place.y, 0.0F}, .geometry = instance};
    const Transform8 pose = ShapeReader(scene, points).transform();
    const bool is_area = light.kind == LightKind::area;
    const Vec3x8 on_area = (points.local - Vec3x8{0.5F, 0.5F, 0.0F}) * broadcast(light.size.fixed.as<float>());
    points.position = is_area ? pose.world_point(on_area) : pose.translation;
    points.normal = is_area ? pose.axes.normal : pose.axes.to_world(on_unit_sphere(place));
    // No ray can find a light that has no size, so only light samples do.
    is_unsure_ |= !is_area;
    return brightness(*light.graph, scene, points);
}

void GraphSurvey::keep_all_findable(std::span<Emitter> emitters) {
    if (!std::exchange(is_unsure_, false)) return;
    float brightest = 0;
    for (const Emitter& emitter : emitters)
        brightest = max(brightest, (emitter.flags & Emitter::has_graph) != 0 ? emitter.radiance.x : 0);
    const Rgb least = Rgb::all(brightest > 0 ? brightest / 64 : 1);
    for (Emitter& emitter : emitters) {
        if ((emitter.flags & Emitter::has_graph) != 0) emitter.radiance = max_each(emitter.radiance, least);
    }
}

}  // namespace smear
