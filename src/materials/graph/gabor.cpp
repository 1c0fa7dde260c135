#include "materials/graph/arithmetic.hpp"
#include "materials/graph/hashes.hpp"
#include "materials/graph/patterns.hpp"

namespace smear {
namespace {

/// The kernels in each cell. Each has three seeds in a row: of its direction, its centre and its sign.
constexpr int gabor_impulses = 8;

struct GaborWaves {
    bool is_flat;
    Float8 frequency;
    Float8 isotropy;
    /// In turns.
    Float8 azimuth;
    Float8 inclination;

    [[nodiscard]] Vec3x8 centre(const Vec3x8& cell, float seed) const {
        const auto& [x, y, z] = cell;
        if (is_flat) return {unit_hash(x, y, seed), unit_hash(seed, x, y), 0.0F};
        return {unit_hash(x, y, z, seed), unit_hash(z, x, seed, y), unit_hash(seed, z, y, x)};
    }

    [[nodiscard]] Float8 random(const Vec3x8& cell, float seed) const {
        return is_flat ? unit_hash(cell.x, cell.y, seed) : unit_hash(cell.x, cell.y, cell.z, seed);
    }

    [[nodiscard]] Vec3x8 direction(const Vec3x8& cell, float seed) const {
        const Float8 spread = isotropy * 0.5F, first = random(cell, seed);
        if (is_flat) {
            const auto [sine, cosine] = sine_cosine_of_turns(mul_add(first - 0.5F, spread, azimuth));
            return {cosine, sine, 0.0F};
        }
        const SineCosine down = sine_cosine_of_turns(mul_add(first, spread, inclination)),
                         around =
                             sine_cosine_of_turns(mul_add(unit_hash(cell.z, cell.x, seed, cell.y), spread, azimuth));
        return {down.sine * around.cosine, down.sine * around.sine, down.cosine};
    }

    /// Adds the kernels of a cell. `place` is measured from its corner.
    void add_cell(const Vec3x8& cell, const Vec3x8& place, SineCosine& sum) const {
        for (int impulse = 0; impulse < gabor_impulses; ++impulse) {
            const auto seed = static_cast<float>(3 * impulse);
            const Vec3x8 offset = place - centre(cell, seed + 1);
            const Float8 squared = dot(offset, offset);
            if (!any(squared < 1.0F)) continue;
            // A Gaussian under a Hann window.
            const Float8 envelope =
                decay(squared * pi_f) * mul_add(sine_cosine_of_turns(squared * 0.5F).cosine, 0.5F, 0.5F);
            const Float8 weight = flip_sign(envelope, random(cell, seed + 2) - 0.5F);
            const auto [sine, cosine] = sine_cosine_of_turns(dot(offset, direction(cell, seed)) * frequency);
            sum = {select(squared < 1.0F, mul_add(sine, weight, sum.sine), sum.sine),
                   select(squared < 1.0F, mul_add(cosine, weight, sum.cosine), sum.cosine)};
        }
    }
};

}  // namespace

void run_gabor(const Columns& columns) {
    const bool is_flat = columns.modes.dimensions == 2;
    columns.for_each_eight([&](std::size_t first) {
        const auto operand = [&](std::size_t i) { return columns[i].eight(first); };
        const GaborWaves waves{is_flat, operand(3), operand(4), operand(5) * (1 / (2 * pi_f)),
                               operand(6) * (1 / (2 * pi_f))};
        const Vec3x8 point{operand(0), operand(1), is_flat ? 0.0F : operand(2)},
            cell{floor(point.x), floor(point.y), floor(point.z)};
        SineCosine sum{0.0F, 0.0F};
        for (int number = is_flat ? 9 : 0; number < (is_flat ? 18 : 27); ++number) {
            const Vec3x8 offset = broadcast(Vec3<int>{number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1}.as<float>());
            waves.add_cell(cell + offset, point - cell - offset, sum);
        }
        columns.put(0, first, sum.cosine);
        columns.put(1, first, sum.sine);
    });
}

}  // namespace smear
