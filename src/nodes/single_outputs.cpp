#include "nodes/single_outputs.hpp"

#include <tbb/parallel_for.h>

#include "animation/product.hpp"
#include "base/cancel.hpp"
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
    if (is_constant(value)) light.color = product(light.color, folded(value));
    if (!is_constant(value)) light.graph = std::make_shared<const Program>(color_program(graph, value));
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

Program compile_density(const NodeInput& density, SkyCache& skies) {
    Expansion graph(GraphDomain::medium, skies);
    return graph.builder.compile(std::array{clamp(graph.number(density), 0, max_magnitude)});
}

DensityGrid bake_density(const Program& density, double time, const Vec3d& size, int resolution) {
    const auto cells_along = [&](double side) {
        return max(static_cast<int>(std::ceil(side / max_of(size) * resolution / cell_side)), 1);
    };
    const Vec3i cells{cells_along(size.x), cells_along(size.y), cells_along(size.z)};
    const Vec3d last = (cells * cell_side - Vec3i::all(1)).as<double>();
    RawGrid grid{.channels = 1, .own_from_index = Affine::of({size * -0.5, {}, size / last}), .used = {{}, last}};
    for (int number = 0; number < cells.x * cells.y * cells.z; ++number) {
        grid.add_block(Vec3i{number % cells.x, number / cells.x % cells.y, number / cells.x / cells.y} * cell_side,
                       cell_side, false);
        grid.values.resize(grid.values.size() + cell_voxels);
    }
    const BoundProgram bound(density, {time, time});
    const GraphScene scene;
    static_assert(cell_side == lane_count && cell_voxels % column_length == 0);
    tbb::parallel_for(std::size_t{0}, grid.values.size() / column_length, [&](std::size_t part) {
        throw_if_cancelled();
        const std::size_t first = part * column_length;
        GraphRun run(bound, scene);
        for (std::size_t voxel = first; voxel < first + column_length; voxel += lane_count) {
            const auto row = static_cast<int>(voxel % cell_voxels / cell_side);
            const Vec3i start = grid.blocks[voxel / cell_voxels].corner + Vec3i{row / cell_side, row % cell_side, 0};
            GraphPoints8 points;
            points.local = (broadcast(start.as<float>()) + Vec3x8{0.0F, 0.0F, to_float(lane_numbers())}) /
                           broadcast(last.as<float>());
            points.position = (points.local - Vec3x8::all(0.5F)) * broadcast(size.as<float>());
            run.add(points);
        }
        run.run();
        for (std::size_t i = 0; i < column_length; i += lane_count) run.output(0, i).store(&grid.values[first + i]);
    });
    return {std::move(grid), std::nullopt, 0};
}

std::optional<Vec3d> constant_of(const NodeInput& input, bool is_number, SkyCache& skies) {
    Expansion graph(GraphDomain::surface, skies);
    const Triple value = is_number ? Triple{graph.number(input)} : graph.read(input).value;
    return is_constant(value) ? std::optional(folded(value)) : std::nullopt;
}

}  // namespace smear
