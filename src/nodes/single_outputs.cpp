#include "nodes/single_outputs.hpp"

#include "animation/product.hpp"

#include "materials/graph/evaluator.hpp"

namespace smear {
namespace {

Triple as_light(const Triple& color) {
    return each([](Value part) { return clamp(part, 0, max_magnitude); }, color);
}

Vec3d folded(const Triple& value) { return {value.x.constant, value.y.constant, value.z.constant}; }

Program color_program(const Expansion& graph, const Triple& color) {
    return graph.builder.compile(std::array{color.x, color.y, color.z});
}

}  // namespace

void compile_light(std::span<const NodeInput> factors, SkyCache& skies, Light& light) {
    Expansion graph(GraphDomain::light, skies);
    Triple value = Triple::all(1);
    for (const NodeInput& factor : factors) value = value * graph.read(factor).value;
    value = as_light(value);
    if (!is_constant(value)) {
        light.graph = std::make_shared<const Program>(color_program(graph, value));
    } else if (light.color.motion) {
        // The only factor beside a track is a profile, which is grey.
        light.color = product(light.color, folded(value));
    } else {
        light.color = light.color.fixed * folded(value);
    }
}

void compile_environment(const NodeInput& color, const std::optional<NodeInput>& intensity, SkyCache& skies,
                         Environment& environment) {
    Expansion graph(GraphDomain::environment, skies);
    const auto radiance = [&](Expansion::SunDisc disc) {
        graph.set_sun_disc(disc);
        const Triple own = graph.read(color).value;
        return as_light(own * (intensity ? graph.number(*intensity) : 1));
    };
    const Triple dome = radiance(Expansion::SunDisc::for_camera);
    environment.color = is_constant(dome) ? folded(dome) : Vec3d::all(1);
    if (is_constant(dome)) return;
    EnvironmentGraph result{color_program(graph, dome)};
    if (const std::optional<Expansion::Sun> sun = graph.sun) {
        const Triple with = radiance(Expansion::SunDisc::all);
        result.sun = {color_program(graph, as_light(with - radiance(Expansion::SunDisc::none))), sun->direction,
                      sun->size};
    }
    environment.graph = std::make_shared<const EnvironmentGraph>(std::move(result));
}

std::optional<Vec3d> constant_of(const NodeInput& input, bool is_number, SkyCache& skies) {
    Expansion graph(GraphDomain::surface, skies);
    const Triple value = is_number ? Triple{graph.number(input)} : graph.read(input).value;
    return is_constant(value) ? std::optional(folded(value)) : std::nullopt;
}

}  // namespace smear
