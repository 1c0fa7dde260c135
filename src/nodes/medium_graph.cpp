#include "nodes/medium_graph.hpp"

#include "nodes/functions.hpp"

namespace smear {
namespace {

/// The Stefan-Boltzmann constant over pi, times the millionth by which Blender dims it.
constexpr double glow_per_fourth_power = 5.670373e-8 * 1e-6 / pi;

Triple within_range(const Triple& value, NumberRange range) {
    return each([&](Value part) { return clamp(part, range.low, range.high); }, value);
}

}  // namespace

void compile_medium(const MediumInputs& inputs, SkyCache& skies, Medium& medium) {
    Expansion graph(GraphDomain::medium, skies);
    const auto grid = [&](const std::optional<std::string>& name) {
        return name ? max(graph.point().attribute(*name, false)[0], 0) : 1;
    };
    std::array<Triple, medium_properties.size()> values;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto& [field, animated, offset] = medium_properties[i];
        const std::optional<NodeInput>& node = inputs.nodes[i];
        values[i] = within_range(!node               ? graph.builder.animated(medium.*animated)
                                 : field.count() > 1 ? graph.read(*node).value
                                                     : Triple{graph.number(*node)},
                                 field.range);
    }
    const auto& [absorption, scattering, g, emission, multiplier] = values;
    const Value density = multiplier.x * grid(inputs.density_grid);
    const NumberRange light{0, max_magnitude};
    Triple glow = emission * density;
    if (const std::optional<MediumInputs::Fire>& fire = inputs.fire) {
        const Value kelvins = clamp(graph.number(fire->temperature) * grid(fire->grid), 0, 1e6F);
        glow += blackbody_color(kelvins) *
                (square(square(kelvins)) * glow_per_fourth_power * graph.number(fire->intensity));
    }
    const Triple sigma_t = within_range((absorption + scattering) * density, light),
                 sigma_s = within_range(scattering * density, light);
    glow = within_range(glow, light);

    const bool folds = is_constant(sigma_t) && is_constant(sigma_s) && is_constant(glow) && g.x.is_constant();
    const auto folded = [&](const Triple& value) {
        return folds ? max_each(Vec3d{value.x.constant, value.y.constant, value.z.constant}, {}) : Vec3d{};
    };
    medium.sigma_s = folded(sigma_s);
    medium.sigma_a = max_each(folded(sigma_t) - folded(sigma_s), {});
    medium.emission = folded(glow);
    medium.g = folds ? std::clamp<double>(g.x.constant, -0.99, 0.99) : 0;
    medium.density = 1.0;
    if (folds) return;
    medium.graph = std::make_shared<const MediumGraph>(
        MediumGraph{graph.builder.compile(std::array{sigma_t.x, sigma_t.y, sigma_t.z, sigma_s.x, sigma_s.y, sigma_s.z,
                                                     glow.x, glow.y, glow.z, g.x}),
                    graph.builder.compile(std::array{sigma_t.x, sigma_t.y, sigma_t.z}), glow != Triple{}});
}

}  // namespace smear
