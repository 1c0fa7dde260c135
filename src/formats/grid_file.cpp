#include "formats/grid_file.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "formats/grid_plugin.hpp"
#include "media/brick_grid.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::vector<RawGrid> read_by_plugin(std::string bytes, std::span<const std::string> wanted) {
    void* library = dlopen("libsmear_grids.so", RTLD_NOW);
    void* entry = library != nullptr ? dlsym(library, "smear_read_grids") : nullptr;
    if (entry == nullptr) {
        throw InputError(
            fmt::format("cannot be read, since this smear has no reader of grids ({}); install OpenVDB and "
                        "NanoVDB, and build smear again",
                        dlerror()));
    }
    std::vector<RawGrid> grids;
    reinterpret_cast<decltype(&smear_read_grids)>(entry)(std::move(bytes), wanted, grids);
    return grids;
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

GridFile pick_grids(std::vector<RawGrid> grids, std::span<const std::string> wanted) {
    std::vector<std::string> quoted;
    quoted.reserve(grids.size());
    for (const RawGrid& grid : grids) quoted.push_back('"' + grid.name + '"');
    const auto density = std::ranges::find(grids, wanted.front(), &RawGrid::name);
    if (density == grids.end()) {
        throw InputError(fmt::format(R"(has no grid named "{}"; {})", wanted.front(),
                                     grids.empty()
                                         ? "it has no grids at all"
                                         : fmt::format(R"(set "grid" to one of {})", fmt::join(quoted, ", "))));
    }
    GridFile found{checked(std::move(*density), 1)};
    const auto velocity = std::ranges::find_first_of(grids, wanted.subspan(1), {}, &RawGrid::name);
    if (velocity != grids.end()) found.velocity = checked(std::move(*velocity), 3);
    return found;
}

}  // namespace

void check_grid_file_start(std::string_view bytes, const std::filesystem::path& file) {
    if (bytes.starts_with(openvdb_magic) || bytes.starts_with(nanovdb_magic)) return;
    throw InputError(file.string() +
                     (bytes.empty() ? ": is empty" : ": is not an OpenVDB (.vdb) or NanoVDB (.nvdb) file"));
}

GridFile read_grid_file(std::string bytes, const std::filesystem::path& file, const std::string& name,
                        bool wants_velocity) {
    check_grid_file_start(bytes, file);
    std::vector<std::string> wanted{name};
    // Blender's name for it, and Houdini's.
    if (wants_velocity) wanted.insert(wanted.end(), {"velocity", "vel"});
    try {
        return pick_grids(read_by_plugin(std::move(bytes), wanted), wanted);
    } catch (const std::bad_alloc&) {
        throw InputError(file.string() + ": is damaged, or too large for the memory");
    } catch (const std::exception& error) {
        throw InputError(file.string() + ": " + error.what());
    }
}

}  // namespace smear
