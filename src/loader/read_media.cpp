#include "loader/read_media.hpp"

#include "base/cancel.hpp"
#include "formats/grid_file.hpp"
#include "loader/numbered_files.hpp"
#include "loader/read_properties.hpp"
#include "media/grid_sequence.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

std::shared_ptr<const GridSequence> read_grids(const JsonCursor& json, const ReadContext& reading) {
    const JsonCursor file = json.at("file");
    if (!json.has("frames") && file.string().find("##") != std::string_view::npos)
        file.fail(R"(names a sequence, which needs "frames" too, such as "1-48")");
    NumberedFiles files =
        json.has("frames") ? list_numbered_files(json, reading)
                           : NumberedFiles{{file.path()}, {reading.timeline.frame_start(reading.timeline.first_frame)}};
    const std::string name(json.has("grid") ? json.at("grid").string() : "density");
    const double velocity_scale = json.number("velocity_scale", 1);
    // A grid that stays the same over several frames still gets motion blur from its velocities.
    const double period = reading.timeline.frame_start(1) - reading.timeline.frame_start(0);
    return file.blaming([&] {
        std::vector<std::uint64_t> digests;
        for (const std::filesystem::path& path : files.paths) {
            throw_if_cancelled();
            const std::string bytes = reading.assets.read_grid(path);
            check_grid_file_start(bytes, path);
            digests.push_back(digest_of(bytes));
        }
        const double most_lag = GridSequence::longest_lag(files.times, period);
        return std::make_shared<const GridSequence>(
            std::move(files.times), period,
            [=, paths = std::move(files.paths)](std::size_t number) {
                GridFile grids = read_grid_file(read_again(paths[number], digests[number]), paths[number], name,
                                                velocity_scale != 0);
                return DensityGrid(std::move(grids.density), std::move(grids.velocity), velocity_scale, most_lag);
            },
            digests);
    });
}

}  // namespace

Medium read_medium(const JsonCursor& json, const ReadContext& reading) {
    static constexpr std::array<std::string_view, 6> keys{"type", "sigma_a",  "sigma_s",
                                                          "g",    "emission", "density_multiplier"};
    const bool has_grid =
        json.choice("type", json.is_object() && json.has("file"), {{"homogeneous", false}, {"nanovdb", true}});
    if (has_grid) {
        json.allow_keys({"file", "frames", "grid", "velocity_scale", "scale", "rotate", "translate"}, keys);
    } else {
        json.allow_keys(keys);
    }
    Medium medium;
    read_properties(json, medium_properties, reading, medium);
    if (!has_grid) return medium;
    for (std::size_t i = 0; i < pose_fields.size(); ++i) {
        if (const std::optional<JsonCursor> value = json.find(pose_fields[i].name))
            medium.pose[i] = read_property(*value, pose_fields[i], reading);
    }
    medium.grid = read_grids(json, reading);
    return medium;
}

std::optional<JsonCursor> find_medium_name(const JsonCursor& object, std::string_view key) {
    const std::optional<JsonCursor> name = object.find(key);
    return name && !name->is_null() && !name->string().empty() ? name : std::nullopt;
}

Sphere ball_around_grid(const Medium& medium) {
    const auto& [translate, rotate, scale] = medium.pose;
    const double radius = length(medium.grid->bounds().size() * scale.fixed) / 2;
    return {translate.fixed, radius > 0 ? radius : 1};
}

}  // namespace smear
