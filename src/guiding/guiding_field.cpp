#include "guiding/guiding_field.hpp"

#include <tbb/parallel_for.h>

namespace smear {
namespace {

/// The parts of a path's time: its start, each ray, each hit, and each hit's light samples.
constexpr double start_cost = 0.3, plain_ray_cost = 0.25, hit_cost = 0.35, plain_direct_cost = 0.4;

/// A ray that starts among curves takes many times as long.
double ray_cost(const PathVertex& vertex) { return plain_ray_cost * (vertex.is_on_curve ? 10 : 1); }
double direct_cost(const PathVertex& vertex) { return plain_direct_cost + (ray_cost(vertex) - plain_ray_cost); }

double cost_at(const PathVertex& vertex) {
    return hit_cost + direct_cost(vertex) * vertex.direct_chance + (vertex.leaving > 0 ? ray_cost(vertex) : 0);
}

/// How some light is spread over the vertices.
struct Spread {
    double sum = 0;
    double squares = 0;

    void add(double light) {
        sum += light;
        squares += square(light);
    }
    /// The size of the values that hold most of it, and how many of those it would make.
    [[nodiscard]] double typical() const { return sum > 0 ? squares / sum : 0; }
    [[nodiscard]] double count() const { return sum > 0 ? square(sum) / squares : 1; }
};

PointTree tree_over(std::span<const PathVertex> vertices, bool guides) {
    // Lobes need a few rays in each cell that found light. The tree itself needs only some of each cell's vertices.
    constexpr std::size_t least_vertices = 600, most_cells = 2048, kept = 16;
    constexpr double least_finds = 3;
    Spread onward;
    for (const PathVertex& vertex : vertices) onward.add(vertex.onward);
    const auto cells =
        static_cast<std::size_t>(guides ? std::clamp<double>(onward.count() / least_finds, 1, most_cells) : most_cells);
    const std::size_t stride = max(least_vertices, vertices.size() / cells) / kept;
    std::vector<OrientedPoint> points;
    for (std::size_t i = 0; i < vertices.size(); i += stride)
        points.push_back({vertices[i].position, vertices[i].normal});
    return {std::move(points), kept};
}

std::vector<std::uint32_t> cells_of(const PointTree& tree, std::span<const PathVertex> vertices) {
    std::vector<std::uint32_t> cells(vertices.size() + lane_count);
    tbb::parallel_for(std::size_t{0}, vertices.size(), std::size_t{lane_count}, [&](std::size_t first) {
        const auto c = gather_columns([&](int lane) { return &vertices[min(first + lane, vertices.size() - 1)]; });
        tree.cell_of({c[0], c[1], c[2]}, {c[3], c[4], c[5]}, ~Mask8{}).store(&cells[first]);
    });
    return cells;
}

struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += value;
        ++count;
    }
    /// With one more value, which is `prior`.
    [[nodiscard]] double with(double prior) const { return (sum + prior) / (count + 1); }
};

}  // namespace

double cost_of(const PilotPaths& pilot) {
    double sum = 0;
    for (const PathVertex& vertex : pilot.vertices) sum += cost_at(vertex);
    return start_cost + plain_ray_cost + sum / pilot.path_count();
}

GuidingField::GuidingField(const PilotPaths& pilot, bool guides)
    : tree_(tree_over(pilot.vertices, guides)), weights_(pilot.weights), advice_(tree_.cells().size()) {
    const std::vector<std::uint32_t> cells = cells_of(tree_, pilot.vertices);
    weigh_cells(pilot, cells, guides);
    if (guides) {
        fit_cells(pilot, cells);
    } else {
        predict_gain(pilot, cells);
    }
}

void GuidingField::weigh_cells(const PilotPaths& pilot, std::span<const std::uint32_t> cells, bool guides) {
    struct Moments {
        Mean direct, onward, cost, light_cost;
    };
    std::vector<Moments> moments(advice_.size());
    Spread all_direct, all_onward;
    std::vector<float> costs(pilot.vertices.size());
    for (std::size_t i = pilot.vertices.size(); i-- > 0;) {
        const PathVertex& vertex = pilot.vertices[i];
        const double later = vertex.next != no_index ? costs[vertex.next] : 0;
        costs[i] = static_cast<float>(cost_at(vertex) + later);
        Moments& own = moments[cells[i]];
        own.light_cost.add(direct_cost(vertex));
        all_direct.add(vertex.direct);
        all_onward.add(vertex.onward);
        if (vertex.arriving > 0) own.direct.add(square<double>(vertex.direct / vertex.arriving) * vertex.direct_chance);
        if (!(vertex.leaving > 0)) continue;
        own.onward.add(square<double>(guides ? vertex.onward * vertex.onward_chance / vertex.arriving
                                             : vertex.onward / vertex.leaving));
        own.cost.add(ray_cost(vertex) + later);
    }
    // A guiding pilot follows the lobes of a smaller one and never splits, so it has more variance than the frame will.
    const double cost_per_variance = cost_of(pilot) / max(pilot.variance * (guides ? 0.5 : 1), 1e-20);
    // What other cells found by luck this one may have missed, so each is credited with one typical find.
    const auto worth = [&](const Mean& moment, const Spread& all, double cost) {
        constexpr double fewest = 16, greatest = 1e15;
        const double own = sqrt(moment.with(square(all.typical())) / cost * cost_per_variance);
        return static_cast<float>(min(moment.count < fewest ? max<double>(own, heaviest) : own, greatest));
    };
    for (std::size_t cell = 0; cell < moments.size(); ++cell) {
        const auto& [direct, onward, cost, light_cost] = moments[cell];
        advice_[cell] = {worth(direct, all_direct, light_cost.with(plain_direct_cost)),
                         worth(onward, all_onward, cost.with(1))};
    }
}

// What a ray found at its own hit counts as it was. What came after is replaced by its cell's mean, which is far less
// noisy.
void GuidingField::fit_cells(const PilotPaths& pilot, std::span<const std::uint32_t> cells) {
    constexpr float most_guided = 0.5F;
    const std::vector<PathVertex>& vertices = pilot.vertices;
    std::vector<Mean> onward(advice_.size()), arriving(advice_.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        onward[cells[i]].add(vertices[i].onward);
        arriving[cells[i]].add(vertices[i].arriving);
    }
    std::vector<std::vector<DirectionSample>> samples(advice_.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const PathVertex& vertex = vertices[i];
        if (!vertex.is_broad || !(vertex.leaving > 0)) continue;
        double light = vertex.onward;
        if (const std::uint32_t next = vertex.next; next != no_index)
            light += vertices[next].arriving * onward[cells[next]].sum / max(arriving[cells[next]].sum, 1e-30) -
                     vertices[next].onward;
        const auto weight = static_cast<float>(light * vertex.onward_chance / vertex.arriving);
        if (weight > 0 && weight < infinity_f && vertex.distance > 0)
            samples[cells[i]].push_back({vertex.position, vertex.direction, 1 / vertex.distance, vertex.bsdf_pdf,
                                         weight, weight / vertex.correction});
    }
    lobes_.resize(advice_.size());
    tbb::parallel_for(std::size_t{0}, lobes_.size(), [&](std::size_t cell) {
        const FittedLobes fit = fit_lobes(samples[cell], tree_.cells()[cell].bounds.center());
        lobes_[cell] = fit.lobes;
        advice_[cell].guided_share = min(fit.share, most_guided);
    });
}

void GuidingField::predict_gain(const PilotPaths& pilot, std::span<const std::uint32_t> cells) {
    // For each vertex, how many paths would reach it for each that did.
    std::vector<float> reached(pilot.vertices.size(), 1);
    double cost = 0, variance = 0;
    for (std::size_t i = 0; i < pilot.vertices.size(); ++i) {
        const PathVertex& vertex = pilot.vertices[i];
        const float weight = pilot.weight_of(vertex), here = reached[i];
        const Advice& own = advice_[cells[i]];
        const float lit = vertex.direct_chance > 0
                              ? here * chance_for(vertex.arriving / here, own.direct_worth * weight)
                              : 0,
                    chance = vertex.leaving > 0 ? vertex.onward_chance : 1,
                    left = here * chance_for(vertex.leaving * chance / here, own.onward_worth * weight) / chance;
        cost += here * hit_cost + lit * direct_cost(vertex) + left * ray_cost(vertex);
        if (lit > 0) variance += square<double>(vertex.direct * weight) * (1 / lit - 1 / here);
        if (left > 0) variance += square<double>(vertex.onward * weight) * (1 / left - 1 / here);
        if (vertex.next != no_index) reached[vertex.next] = max(left, 1e-6F);
    }
    const double paths = pilot.path_count();
    roulette_gain_ =
        pilot.variance * cost_of(pilot) /
        max(max(pilot.variance + variance / paths, pilot.variance / 4) * (start_cost + plain_ray_cost + cost / paths),
            1e-30);
}

}  // namespace smear
