#include "loader/read_media.hpp"

#include "base/cancel.hpp"
#include "formats/grid_file.hpp"
#include "loader/numbered_files.hpp"
#include "loader/read_properties.hpp"
#include "loader/read_shader_nodes.hpp"
#include "media/grid_sequence.hpp"
#include "nodes/single_outputs.hpp"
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
            const std::string bytes = reading.assets.read_for_some_frames(path);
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

/// A graph that varies is sampled anew for each frame.
std::shared_ptr<const GridSequence> bake_grids(const JsonCursor& json, const NodeInput& density,
                                               const ReadContext& reading) {
    constexpr int usual_resolution = 128, most_resolution = 512;
    const Vec3d size = json.has("size") ? json.at("size").number_or_vec3(NumberRange::positive()) : Vec3d::all(2);
    const int resolution = json.integer("resolution", usual_resolution, cell_side, most_resolution);
    const auto program =
        std::make_shared<const Program>(json.blaming([&] { return compile_density(density, reading.assets.skies()); }));
    const Timeline& timeline = reading.timeline;
    std::vector<double> times(program->varies ? timeline.frame_count : 1);
    for (std::size_t i = 0; i < times.size(); ++i)
        times[i] = timeline.shutter(timeline.first_frame + static_cast<int>(i)).span().at(0.5);
    // The digest of motions does not see the graph's keys, so each grid's digest is of their values then.
    std::vector<std::uint64_t> digests;
    for (const double time : times) {
        Fingerprint digest;
        for (const AnimatedValue& keyed : program->keyed) {
            for (const auto word : std::bit_cast<std::array<std::uint64_t, 3>>(keyed.at(time))) digest.add_word(word);
        }
        for (const GraphImage& image : program->images) {
            if (image.sequence) digest.add_word(image.sequence->digests[image.sequence->number_at(time)]);
        }
        digests.push_back(digest.value());
    }
    return std::make_shared<const GridSequence>(
        times, infinity, [=](std::size_t number) { return bake_density(*program, times[number], size, resolution); },
        digests);
}

}  // namespace

Medium read_medium(const JsonCursor& json, const ReadContext& reading) {
    static constexpr std::string_view density_key = "density_multiplier";
    static constexpr std::array<std::string_view, 7> keys{"type",     "sigma_a",   "sigma_s", "g",
                                                          "emission", density_key, "nodes"};
    const bool has_file =
        json.choice("type", json.is_object() && json.has("file"), {{"homogeneous", false}, {"nanovdb", true}});
    ShaderNodeReader nodes(json, reading);
    const std::optional<NodeInput> density = has_file ? std::nullopt : nodes.node_at(json, density_key);
    if (has_file) {
        json.allow_keys({"file", "frames", "grid", "velocity_scale", "scale", "rotate", "translate"}, keys);
    } else if (density) {
        json.allow_keys({"size", "resolution", "scale", "rotate", "translate"}, keys);
    } else {
        json.allow_keys(keys);
    }
    Medium medium;
    nodes.read_properties(json, medium_properties, medium,
                          [&](std::string_view name) { return density && name == density_key; });
    if (!has_file && !density) return medium;
    for (std::size_t i = 0; i < pose_fields.size(); ++i) {
        if (const std::optional<JsonCursor> value = json.find(pose_fields[i].name))
            medium.pose[i] = read_property(*value, pose_fields[i], reading);
    }
    medium.grid = density ? bake_grids(json, *density, reading) : read_grids(json, reading);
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
