#include "formats/grid_file.hpp"

#include <fmt/format.h>

#include "formats/grid_process.hpp"
#include "formats/grid_protocol.hpp"
#include "media/brick_grid.hpp"
#include "media/grid_editor.hpp"
#include "smear/error.hpp"

#include "formats/dense_grids.hpp"

namespace smear {
namespace {

bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }

/// The names that Blender and Houdini give to a velocity grid.
constexpr std::array<std::string_view, 3> velocity_names{"velocity", "vel", "v"};

/// The naming schemes for a velocity that is stored as three scalar grids, one for each axis.
std::vector<std::array<std::string, 3>> split_velocity_names() {
    std::vector<std::array<std::string, 3>> all;
    for (const std::string_view name : velocity_names) {
        for (const std::string_view mark : {".", "_", ""}) {
            const std::string stem = std::string(name).append(mark);
            for (const char* axes : {"xyz", "XYZ"}) all.push_back({stem + axes[0], stem + axes[1], stem + axes[2]});
        }
    }
    return all;
}

RawGrid checked(RawGrid grid, int channels) {
    try {
        if (grid.channels != channels)
            throw InputError(channels == 1 ? "must hold one float in each voxel"
                                           : "must hold three floats in each voxel");
        if (grid.is_level_set) throw InputError("is a level set, which is a surface; convert it to a fog volume");
        check_grid(grid);
    } catch (const InputError& error) {
        throw InputError(fmt::format(R"(the grid "{}" {})", grid.name, error.what()));
    }
    return grid;
}

/// Those of a staggered grid lie on the faces of the same voxels, and so are up to half a voxel apart.
bool share_voxels(const RawGrid& a, const RawGrid& b) {
    constexpr double rounding = 1e-5;
    const Affine a_from_b = a.own_from_index.inverse() * b.own_from_index;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(length(a_from_b.columns[axis] - Affine{}.columns[axis]) < rounding)) return false;
    }
    return max_of(abs_each(a_from_b.translation)) < 1 - rounding;
}

RawGrid joined_velocity(const std::array<RawGrid, 3>& parts) {
    RawGrid joined{.name = parts[0].name, .channels = 3, .own_from_index = parts[0].own_from_index};
    // A grid with the blocks of all three parts and no voxels, to check the size limits before allocating.
    RawGrid outline = joined;
    for (int axis = 0; axis < 3; ++axis) {
        const RawGrid& part = parts[axis];
        if (!share_voxels(parts[0], part)) {
            throw InputError(fmt::format(R"(the grids "{}" and "{}" must have the same voxels; resample one of them)",
                                         parts[0].name, part.name));
        }
        joined.background[axis] = part.background.x;
        outline.blocks.insert(outline.blocks.end(), part.blocks.begin(), part.blocks.end());
    }
    check_grid_spread(outline);
    GridEditor editor(joined, cells_reached(outline));
    for (int axis = 0; axis < 3; ++axis) {
        for (const RawGrid::Block& block : parts[axis].blocks) {
            std::size_t next = block.first;
            for_each_in_cube(block.side, [&](const Vec3i& step) {
                Vec3f value = editor.at(block.corner + step);
                value[axis] = parts[axis].values[block.is_even ? next : next++];
                editor.set(block.corner + step, value);
            });
        }
    }
    return joined;
}

std::optional<RawGrid> pick_velocity(std::vector<RawGrid>& grids) {
    const auto find = [&](std::string_view name) { return std::ranges::find(grids, name, &RawGrid::name); };
    for (const std::string_view name : velocity_names) {
        // A scalar may well be named "v".
        if (const auto grid = find(name); grid != grids.end() && (name != "v" || grid->channels == 3))
            return checked(std::move(*grid), 3);
    }
    for (const std::array<std::string, 3>& names : split_velocity_names()) {
        if (std::ranges::any_of(names, [&](const std::string& name) { return find(name) == grids.end(); })) continue;
        std::array<RawGrid, 3> parts;
        for (int axis = 0; axis < 3; ++axis) parts[axis] = checked(std::move(*find(names[axis])), 1);
        return joined_velocity(parts);
    }
    return std::nullopt;
}

RawGrid take_numbers(std::vector<RawGrid>& grids, const std::string& name) {
    const auto found = std::ranges::find(grids, name, &RawGrid::name);
    if (found == grids.end()) {
        std::vector<std::string> quoted;
        quoted.reserve(grids.size());
        for (const RawGrid& grid : grids) quoted.push_back('"' + grid.name + '"');
        throw InputError(fmt::format(R"(has no grid named "{}"; {})", name,
                                     grids.empty()
                                         ? "it has no grids at all"
                                         : fmt::format(R"(set "grid" to one of {})", fmt::join(quoted, ", "))));
    }
    RawGrid density = checked(std::move(*found), 1);
    grids.erase(found);
    return density;
}

GridFile take_named(std::vector<RawGrid>& grids, const GridNames& names) {
    GridFile found;
    const auto is_taken = [&](const std::string& name) {
        return std::ranges::count(found.others, name, &RawGrid::name) > 0;
    };
    for (const std::string& name : names.needed) {
        if (!is_taken(name)) found.others.push_back(take_numbers(grids, name));
    }
    for (const std::string& name : names.wanted) {
        const auto grid = std::ranges::find(grids, name, &RawGrid::name);
        if (grid == grids.end() || grid->channels == 0 || is_taken(name)) continue;
        // A graph may read a level set's distances, and the velocity that also moves the rest.
        grid->is_level_set = false;
        const bool is_velocity = std::ranges::count(velocity_names, name) > 0;
        found.others.push_back(checked(is_velocity ? RawGrid(*grid) : std::move(*grid), grid->channels));
    }
    if (names.needed.empty()) {
        found.density = {.channels = 1,
                         .own_from_index = found.others.empty() ? Affine{} : found.others.front().own_from_index};
    } else {
        found.density = std::move(found.others.front());
        found.others.erase(found.others.begin());
    }
    return found;
}

}  // namespace

void check_grid_file_start(std::string_view bytes, const std::filesystem::path& file) {
    if (bytes.starts_with(openvdb_magic) || bytes.starts_with(nanovdb_magic) || is_zip(bytes)) return;
    throw InputError(file.string() +
                     (bytes.empty() ? ": is empty"
                                    : ": is not an OpenVDB (.vdb) or NanoVDB (.nvdb) file, nor NumPy's arrays (.npz)"));
}

GridFile read_grid_file(std::string bytes, const std::filesystem::path& file, const GridNames& names) {
    check_grid_file_start(bytes, file);
    std::vector<std::string> wanted = names.needed;
    wanted.insert(wanted.end(), names.wanted.begin(), names.wanted.end());
    if (names.wants_velocity) {
        wanted.insert(wanted.end(), velocity_names.begin(), velocity_names.end());
        for (const auto& three : split_velocity_names()) wanted.insert(wanted.end(), three.begin(), three.end());
    }
    std::vector<RawGrid> grids = is_zip(bytes) ? read_dense_grids(file, wanted) : std::vector<RawGrid>{};
    try {
        if (!is_zip(bytes)) grids = read_grids_in_child(std::move(bytes), std::move(wanted));
        GridFile found = take_named(grids, names);
        if (names.wants_velocity) found.velocity = pick_velocity(grids);
        return found;
    } catch (const std::bad_alloc&) {
        throw OutputError(file.string() + ": out of memory while reading its grids");
    } catch (const std::length_error&) {
        throw InputError(file.string() + ": " + grid_is_cut_off);
    } catch (const InputError& error) {
        throw InputError(file.string() + ": " + error.what());
    } catch (const OutputError& error) {
        throw OutputError(file.string() + ": " + error.what());
    }
}

}  // namespace smear
