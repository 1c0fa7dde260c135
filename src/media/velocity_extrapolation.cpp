#include "media/velocity_extrapolation.hpp"

#include "base/cancel.hpp"
#include "media/grid_editor.hpp"

namespace smear {
namespace {

/// In voxels. It bounds the memory where a velocity grid is much finer than its density.
constexpr double longest_path = 512;
/// The limit on dilation layers. With the final layer and the rounding of a path, they stay within one cell.
constexpr double most_layers = cell_side - 3;

class Extrapolation {
public:
    Extrapolation(RawGrid& velocity, const Box3d& cells, const std::function<bool(const Vec3i&)>& is_occupied)
        : background_(velocity.background), editor_(velocity, cells), is_occupied_(is_occupied) {
        find_rim(velocity);
    }

    /// Adds a layer of one voxel, which interpolation reads.
    void dilate(bool enters_smoke) {
        for (int axis = 0; axis < 3; ++axis) {
            Vec3i step;
            step[axis] = 1;
            // NOLINTNEXTLINE(modernize-loop-convert): the rim grows meanwhile.
            for (std::size_t i = 0, count = rim_.size(); i < count; ++i) {
                const Vec3i voxel = rim_[i];
                for (const Vec3i& next : {voxel - step, voxel + step}) fill(next, voxel, enters_smoke);
            }
        }
    }

    /// All paths advance together, so that a voxel takes the velocity of the nearest that crosses it.
    void sweep(const Affine& travel_from_values) {
        struct Path {
            Vec3i source;
            Vec3f step;
            float length;

            [[nodiscard]] Vec3i voxel_at(int steps) const {
                const Vec3f way = step * static_cast<float>(steps);
                return source + Vec3f{std::round(way.x), std::round(way.y), std::round(way.z)}.as<int>();
            }
        };
        std::vector<Path> paths;
        for (const Vec3i& voxel : rim_) {
            const Vec3d travel = travel_from_values.apply_linear(editor_.at(voxel).as<double>());
            const double length = max_of(abs_each(travel));
            if (!std::isnormal(length)) continue;
            for (const double sign : {1, -1}) {
                const Path path{voxel, (travel * sign / length).as<float>(),
                                static_cast<float>(min(length, longest_path))};
                if (!has_velocity(path.voxel_at(1))) paths.push_back(path);
            }
        }
        for (int steps = 1; !paths.empty(); ++steps) {
            throw_if_cancelled();
            for (const Path& path : paths) fill(path.voxel_at(steps), path.source, false);
            std::erase_if(paths, [&](const Path& path) { return path.length <= static_cast<float>(steps); });
        }
    }

private:
    [[nodiscard]] bool has_velocity(const Vec3i& voxel) const { return editor_.at(voxel) != background_; }

    void fill(const Vec3i& voxel, const Vec3i& source, bool enters_smoke) {
        if (has_velocity(voxel) || (!enters_smoke && is_occupied_(voxel))) return;
        editor_.set(voxel, editor_.at(source));
        rim_.push_back(voxel);
    }

    template <class Test>
    static bool all_neighbours(const Vec3i& place, Test test) {
        return std::ranges::all_of(std::array<Vec3i, 3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                   [&](const Vec3i& step) { return test(place - step) && test(place + step); });
    }

    void find_rim(const RawGrid& velocity) {
        const Cells<std::uint32_t>& blocks = editor_.blocks();
        std::vector<bool> is_full(velocity.blocks.size(), true);
        for (std::size_t number = 0; number < is_full.size(); ++number) {
            const RawGrid::Block& block = velocity.blocks[number];
            for_each_in_cube(block.is_even ? 1 : cell_side, [&](const Vec3i& voxel) {
                if (!has_velocity(block.corner + voxel)) is_full[number] = false;
            });
        }
        const auto is_full_cell = [&](const Vec3i& cell) {
            const std::uint32_t number = blocks.at(cell, no_block);
            return number != no_block && is_full[number];
        };
        for (std::size_t index = 0; index < blocks.items.size(); ++index) {
            if (blocks.items[index] == no_block) continue;
            const Vec3i cell = blocks.cell_of(index);
            if (is_full_cell(cell) && all_neighbours(cell, is_full_cell)) continue;
            throw_if_cancelled();
            for_each_in_cube(cell_side, [&](const Vec3i& within) {
                const Vec3i voxel = (blocks.first + cell) * cell_side + within;
                if (has_velocity(voxel) &&
                    !all_neighbours(voxel, [&](const Vec3i& other) { return has_velocity(other); }))
                    rim_.push_back(voxel);
            });
        }
    }

    Vec3f background_;
    GridEditor editor_;
    const std::function<bool(const Vec3i&)>& is_occupied_;
    /// Voxels that have a velocity, including all those with a neighbour that has none.
    std::vector<Vec3i> rim_;
};

}  // namespace

void extrapolate_velocity(RawGrid& velocity, const Affine& voxels_from_values, double seconds,
                          const std::function<bool(const Vec3i&)>& is_occupied) {
    const Affine travel_from_values = Affine::of({{}, {}, Vec3d::all(seconds)}) * voxels_from_values;
    Vec3d farthest;
    for (std::size_t first = 0; first < velocity.values.size(); first += 3) {
        const float* value = &velocity.values[first];
        farthest = max_each(farthest, abs_each(travel_from_values.apply_linear({value[0], value[1], value[2]})));
    }
    Box3d cells = cells_reached(velocity);
    for (int axis = 0; axis < 3; ++axis) {
        // One more cell holds the dilations and the rounding.
        const double margin = std::ceil(min(farthest[axis], longest_path) / cell_side) + 1;
        cells.low[axis] -= margin;
        cells.high[axis] += margin;
    }
    Extrapolation extrapolation(velocity, cells, is_occupied);
    // Interpolation spreads density by one density voxel beyond the region that has velocities.
    double spread = 0;
    for (const Vec3d& column : voxels_from_values.columns) spread = max(spread, max_of(abs_each(column)));
    const long layers = std::lround(std::clamp(spread, 1.0, most_layers));
    for (long layer = 0; layer < layers; ++layer) extrapolation.dilate(true);
    extrapolation.sweep(travel_from_values);
    extrapolation.dilate(false);
}

}  // namespace smear
