#include "media/brick_grid.hpp"

#include <tbb/parallel_for.h>

#include "media/grid_editor.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

bool is_well_formed(const RawGrid::Block& block, const RawGrid& raw) {
    const std::size_t count = static_cast<std::size_t>(raw.channels) * (block.is_even ? 1 : cell_voxels);
    return block.corner / cell_side * cell_side == block.corner && block.side > 0 && block.side % cell_side == 0 &&
           (block.is_even || block.side == cell_side) && block.first <= raw.values.size() &&
           count <= raw.values.size() - block.first;
}

}  // namespace

Float8 BrickGrid::at(const Vec3x8& points) const {
    const Vec3x8 own = points - broadcast(box_.low);
    const Mask8 inside =
        (own.x >= 0.0F) & (own.y >= 0.0F) & (own.z >= 0.0F) & (min_of(broadcast(box_.size()) - own) > 0.0F);
    if (bricks_.empty() || !any(inside)) return background_;
    const Vec3x8 whole = select(inside, Vec3x8{floor(own.x), floor(own.y), floor(own.z)}, Vec3x8{});
    const Uint8 x = to_whole(whole.x), y = to_whole(whole.y), z = to_whole(whole.z);
    static_assert(cell_side == 8);
    const Vec3<std::uint32_t> cells = ranges_.size.as<std::uint32_t>();
    const Uint8 cell = ((x >> 3) * cells.y + (y >> 3)) * cells.z + (z >> 3),
                brick = gather_words<4>(bricks_.data(), cell);
    const Float8 even =
        select(inside, float_from_bits(gather_words<sizeof(ValueRange)>(ranges_.items.data(), cell)), background_);
    const Mask8 varies = inside & ~equal(brick, no_brick);
    if (!any(varies)) return even;

    // Each row is a voxel's eight corners, as four pairs along z.
    const Uint8 within = (x & 7U) * x_step + (y & 7U) * y_step + (z & 7U), safe = brick & bits_of(varies);
    std::array<std::array<std::uint64_t, 4>, lane_count> rows;
    for (int lane = 0; lane < lane_count; ++lane) {
        const float* corner = &values_[std::size_t{safe[lane]} * brick_values + within[lane]];
        for (std::size_t pair = 0; pair < 4; ++pair)
            std::memcpy(&rows[lane][pair], corner + pair / 2 * x_step + pair % 2 * y_step, sizeof(std::uint64_t));
    }
    const auto c = gather_columns([&](int lane) { return &rows[lane]; });
    const Vec3x8 share = own - whole;
    const auto mix = [](Float8 a, Float8 b, Float8 s) { return mul_add(b - a, s, a); };
    const auto on_face = [&](int k) {
        return mix(mix(c[k], c[k + 1], share.z), mix(c[k + 2], c[k + 3], share.z), share.y);
    };
    return select(varies, mix(on_face(0), on_face(4), share.x), even);
}

void check_grid_spread(const RawGrid& raw) {
    // Floats still resolve single voxels out to `farthest_voxel`.
    constexpr double most_cells = 0x1p27, farthest_voxel = 0x1p22;
    const Box3d cells = cells_reached(raw);
    if (cells.size().x * cells.size().y * cells.size().z > most_cells)
        throw InputError("is spread over a box of more than the limit of 2^36 voxels");
    if (cells.magnitude() * cell_side > farthest_voxel)
        throw InputError("has voxels farther from its origin than the limit of 2^22");
}

void check_grid(const RawGrid& raw) {
    if (!std::ranges::all_of(raw.blocks, [&](const RawGrid::Block& block) { return is_well_formed(block, raw); }) ||
        raw.values.size() % raw.channels != 0)
        throw InputError("is damaged; copy or export it again");
    constexpr double most_voxels = 0x1p31;
    double voxels = 0;
    for (const RawGrid::Block& block : raw.blocks) voxels += square<double>(block.side) * block.side;
    if (voxels > most_voxels) throw InputError("has more than the limit of 2^31 voxels in use");
    check_grid_spread(raw);
    if (!is_finite(raw.background) ||
        !std::ranges::all_of(raw.values, [](float value) { return std::isfinite(value); }))
        throw InputError("has a value that is not finite");
    if (!std::isnormal(raw.own_from_index.determinant()) || !is_finite(raw.own_from_index.translation))
        throw InputError("has a transform that is flat or not finite");
}

BrickGrid::BrickGrid(const RawGrid& raw, int channel) : background_(raw.background[channel]) {
    const Cells<std::uint32_t> blocks = block_of_each_cell(raw, cells_reached(raw));
    ranges_ = {blocks.first, blocks.size, {}};
    box_ = ranges_.box();
    bricks_.resize(blocks.items.size(), no_brick);
    const auto value_in = [&](std::uint32_t number, int voxel) {
        if (number == no_block) return background_;
        const RawGrid::Block& block = raw.blocks[number];
        return raw.values[block.first + (block.is_even ? 0 : voxel * raw.channels) + channel];
    };

    std::vector<std::size_t> uneven;
    for (std::size_t cell = 0; cell < bricks_.size(); ++cell) {
        const float value = value_in(blocks.items[cell], 0);
        bool is_even = true;
        for_each_in_cube(2, [&, own = blocks.cell_of(cell)](const Vec3i& step) {
            const std::uint32_t number = blocks.at(own + step, no_block);
            is_even &= (number == no_block || raw.blocks[number].is_even) && value_in(number, 0) == value;
        });
        ranges_.items[cell] = {value, value};
        if (is_even) continue;
        bricks_[cell] = static_cast<std::uint32_t>(uneven.size());
        uneven.push_back(cell);
    }

    values_.resize(uneven.size() * brick_values);
    tbb::parallel_for(std::size_t{0}, uneven.size(), [&](std::size_t brick) {
        const Vec3i cell = blocks.cell_of(uneven[brick]);
        ValueRange& range = ranges_.items[uneven[brick]];
        float* value = &values_[brick * brick_values];
        for_each_in_cube(cell_side + 1, [&](const Vec3i& voxel) {
            const Vec3i step = voxel / cell_side, own = voxel - step * cell_side;
            *value = value_in(blocks.at(cell + step, no_block), (own.x * cell_side + own.y) * cell_side + own.z);
            range = {min(range.low, *value), max(range.high, *value)};
            ++value;
        });
    });
}

Cells<ValueRange> widened(const Cells<ValueRange>& ranges, const Vec3f& reach, float background) {
    Cells<ValueRange> result = ranges;
    for (int axis = 0; axis < 3; ++axis) {
        const int cells = static_cast<int>(std::ceil(reach[axis] / cell_side));
        Vec3i step;
        step[axis] = 1;
        Cells<ValueRange> wider(result.first - step * cells, result.size + step * (2 * cells), {infinity_f, 0});
        tbb::parallel_for(std::size_t{0}, wider.items.size(), [&](std::size_t index) {
            const Vec3i cell = wider.cell_of(index);
            ValueRange& range = wider.items[index];
            for (int back = 0; back <= 2 * cells; ++back) {
                const ValueRange other = result.at(cell - step * back, {background, background});
                range = {min(range.low, other.low), max(range.high, other.high)};
            }
        });
        result = std::move(wider);
    }
    return result;
}

}  // namespace smear
