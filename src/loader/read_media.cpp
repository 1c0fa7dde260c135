#include "loader/read_media.hpp"

#include "base/cancel.hpp"
#include "formats/grid_file.hpp"
#include "loader/numbered_files.hpp"
#include "loader/read_properties.hpp"
#include "loader/read_shader_nodes.hpp"
#include "media/grid_sequence.hpp"
#include "nodes/medium_graph.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// The grids that a graph reads as attributes.
std::vector<std::string> grids_read_by(const Program& program) {
    std::vector<std::string> names;
    for (const GraphSource& source : program.sources) {
        if (source.kind == SourceKind::attribute) names.push_back(program.names[source.index]);
    }
    return names;
}

std::shared_ptr<const GridSequence> read_grids(const JsonCursor& json, GridNames names, const ReadContext& reading) {
    const JsonCursor file = json.at("file");
    if (!json.has("frames") && file.string().find("##") != std::string_view::npos)
        file.fail(R"(names a sequence, which needs "frames" too, such as "1-48")");
    NumberedFiles files =
        json.has("frames") ? list_numbered_files(json, reading)
                           : NumberedFiles{{file.path()}, {reading.timeline.frame_start(reading.timeline.first_frame)}};

    const double velocity_scale = json.number("velocity_scale", 1);
    names.wants_velocity = velocity_scale != 0;
    const bool is_centered = json.boolean("center", true);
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
                GridFile grids = read_grid_file(read_again(paths[number], digests[number]), paths[number], names);
                return DensityGrid(std::move(grids.density), std::move(grids.velocity), velocity_scale, most_lag,
                                   grids.others);
            },
            digests, is_centered);
    });
}

/// The name under that key, or nothing for null.
std::optional<std::string> grid_name(const JsonCursor& json, std::string_view key,
                                     std::optional<std::string> fallback) {
    const std::optional<JsonCursor> name = json.find(key);
    if (!name) return fallback;
    return name->is_null() ? std::nullopt : std::optional<std::string>(name->string());
}

std::optional<MediumInputs::Fire> read_fire(const JsonCursor& json, ShaderNodeReader& nodes) {
    const std::optional<std::string> grid = grid_name(json, "temperature_grid", std::nullopt);
    if (!grid && !json.has("temperature")) {
        if (json.has("blackbody_intensity"))
            json.at("blackbody_intensity").warn(R"(has no effect without a "temperature")");
        return std::nullopt;
    }
    const auto input = [&](std::string_view key) {
        return json.has(key) ? nodes.input(json.at(key), SocketType::number) : NodeInput{.value = 1.0};
    };
    return MediumInputs::Fire{input("temperature"), input("blackbody_intensity"), grid};
}

}  // namespace

Medium read_medium(const JsonCursor& json, const ReadContext& reading) {
    static constexpr auto keys =
        std::to_array<std::string_view>({"type", "sigma_a", "sigma_s", "g", "emission", "density_multiplier",
                                         "temperature", "blackbody_intensity", "nodes"});
    const bool has_file =
        json.choice("type", json.is_object() && json.has("file"), {{"homogeneous", false}, {"nanovdb", true}});
    if (has_file) {
        json.allow_keys(
            {"file", "frames", "grid", "temperature_grid", "velocity_scale", "center", "scale", "rotate", "translate"},
            keys);
    } else {
        json.allow_keys(keys);
    }

    Medium medium;
    ShaderNodeReader nodes(json, reading);
    nodes.read_properties(json, medium_properties, medium, [](std::string_view) { return true; });
    MediumInputs inputs{.density_grid = has_file ? grid_name(json, "grid", "density") : std::nullopt,
                        .fire = read_fire(json, nodes)};
    for (std::size_t i = 0; i < inputs.nodes.size(); ++i)
        inputs.nodes[i] = nodes.node_at(json, medium_properties[i].field.name);
    const bool is_plain =
        !inputs.fire && std::ranges::none_of(inputs.nodes, [](const auto& node) { return node.has_value(); });
    if (!is_plain) json.blaming([&] { compile_medium(inputs, reading.assets.skies(), medium); });
    if (!has_file) return medium;

    GridNames names;
    if (inputs.density_grid) names.needed.push_back(*inputs.density_grid);
    if (inputs.fire && inputs.fire->grid) names.needed.push_back(*inputs.fire->grid);
    if (medium.graph) names.wanted = grids_read_by(medium.graph->whole);
    if (!inputs.density_grid && names.wanted.empty())
        json.at("grid").fail(
            "is null, and nothing else reads the file; name a grid, or read one with an attribute node");
    for (std::size_t i = 0; i < pose_fields.size(); ++i) {
        if (const std::optional<JsonCursor> value = json.find(pose_fields[i].name))
            medium.pose[i] = read_property(*value, pose_fields[i], reading);
    }
    medium.grid = read_grids(json, std::move(names), reading);
    return medium;
}

std::optional<JsonCursor> find_medium_name(const JsonCursor& object, std::string_view key) {
    const std::optional<JsonCursor> name = object.find(key);
    return name && !name->is_null() && (name->is_object() || !name->string().empty()) ? name : std::nullopt;
}

Sphere ball_around_grid(const Medium& medium) {
    const auto& [translate, rotate, scale] = medium.pose;
    const double radius = length(medium.grid->bounds().size() * scale.fixed) / 2;
    const Vec3d offset = (medium.grid->bounds().center() - medium.grid->center()) * scale.fixed;
    if (rotate.fixed != Vec3d{} && offset != Vec3d{}) return {translate.fixed, length(offset) + radius};
    return {translate.fixed + offset, radius > 0 ? radius : 1};
}

}  // namespace smear
