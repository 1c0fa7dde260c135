#include "loader/read_shader_nodes.hpp"

#include <fmt/core.h>

#include "base/cancel.hpp"
#include "image/image_file.hpp"
#include "image/view_transform.hpp"
#include "loader/numbered_files.hpp"
#include "loader/read_properties.hpp"
#include "nodes/single_outputs.hpp"

namespace smear {
namespace {

const NodeKind& read_kind(const JsonCursor& json) {
    static const auto all = [] {
        std::pair<std::vector<std::string_view>, std::vector<const NodeKind*>> lists;
        for (const NodeFamily& family : node_families()) {
            for (const NodeKind& kind : family.kinds) {
                lists.first.push_back(kind.name);
                lists.second.push_back(&kind);
            }
        }
        return lists;
    }();
    return *all.second[json.choice_index(all.first)];
}

std::vector<Vec2f> read_curve_points(const JsonCursor& json) {
    if (json.size() > ShaderNodeReader::most_points)
        json.fail(fmt::format("has more than the limit of {} points", ShaderNodeReader::most_points));
    std::vector<Vec2f> points;
    for (const JsonCursor& item : json.items()) {
        const std::vector<JsonCursor> two = item.items(2, "numbers");
        points.push_back({static_cast<float>(two[0].number()), static_cast<float>(two[1].number())});
    }
    std::ranges::stable_sort(points, {}, &Vec2f::x);
    if (points.empty() || points.front().x == points.back().x) json.fail("needs at least two points that differ in x");
    return points;
}

/// An image node's `color_space` if only an OpenColorIO config knows it, or else nothing.
std::string foreign_space_of(const JsonCursor& node, const ReadContext& reading) {
    const std::optional<JsonCursor> space = node.find("color_space");
    if (!space || same_word(space->string(), "srgb") || same_word(space->string(), "linear")) return {};
    if (!reading.color_spaces || !reading.color_spaces->has_config() || space->string().empty())
        space->fail(R"(expected "srgb" or "linear"; any other space must be in the config that render.display names)");
    return std::string(space->string());
}

ImageTile read_image_sequence(const JsonCursor& node, const ReadContext& reading) {
    NumberedFiles files = list_numbered_files(node, reading);
    const std::string space = foreign_space_of(node, reading);
    return node.at("file").blaming([&] {
        std::vector<std::uint64_t> digests;
        for (const std::filesystem::path& path : files.paths) {
            throw_if_cancelled();
            digests.push_back(digest_of(reading.assets.read_for_some_frames(path)));
        }
        // An image holds from half a frame before its own, wherever in the frame the shutter is.
        for (double& time : files.times)
            time += reading.timeline.shutter(reading.timeline.first_frame).span().at(0.5) -
                    reading.timeline.frame_start(reading.timeline.first_frame + 0.5);
        const auto sequence = std::make_shared<const ImageSequence>(
            std::move(files.times), digests,
            [digests, paths = std::move(files.paths), space, config = reading.color_spaces](std::size_t number) {
                Bitmap bitmap = decode_bitmap(read_again(paths[number], digests[number]), paths[number].string());
                return space.empty() ? std::move(bitmap) : config->in_working_space(bitmap, space);
            });
        return ImageTile{0, sequence->bitmaps[0], sequence};
    });
}

std::vector<ImageTile> read_stored_tiles(const JsonCursor& node, const ReadContext& reading) {
    constexpr int first_tile = 1001, last_tile = 1100;
    constexpr std::string_view mark = "<UDIM>";
    const JsonCursor file = node.at("file");
    std::vector<ImageTile> tiles;
    if (file.is_object()) {
        for (const JsonCursor& tile : file.members()) {
            const std::string key(tile.key());
            if (key.size() != 4 || key.find_first_not_of("0123456789") != std::string::npos || key < "1001")
                tile.fail("a tile's number must have four digits, from 1001 on");
            tiles.push_back({std::stoi(key), reading.assets.bitmap(tile)});
        }
        if (tiles.empty()) file.fail("needs at least one tile");
        return tiles;
    }
    if (node.has("frames")) return {read_image_sequence(node, reading)};
    const std::string pattern = file.path().string();
    const std::size_t at = pattern.rfind(mark);
    if (at == std::string::npos) return {{0, reading.assets.bitmap(file)}};
    for (int number = first_tile; number <= last_tile; ++number) {
        const std::string path = std::string(pattern).replace(at, mark.size(), std::to_string(number));
        if (std::error_code ignored; !std::filesystem::exists(path, ignored)) continue;
        reading.assets.hash_binding(std::to_string(number));
        tiles.push_back({number, file.blaming([&] { return reading.assets.bitmap_at(path); })});
    }
    if (tiles.empty())
        file.fail(fmt::format("{}: there is no such tile from {} to {}", pattern, first_tile, last_tile));
    return tiles;
}

std::vector<ImageTile> read_tiles(const JsonCursor& node, const ReadContext& reading) {
    const std::string space = foreign_space_of(node, reading);
    std::vector<ImageTile> tiles = read_stored_tiles(node, reading);
    for (ImageTile& tile : tiles) {
        if (space.empty() || tile.sequence) continue;
        tile.bitmap = node.at("color_space").blaming([&] {
            return reading.assets.converted(tile.bitmap, *reading.color_spaces, space);
        });
    }
    return tiles;
}

}  // namespace

ShaderNodeReader::ShaderNodeReader(const JsonCursor& owner, const ReadContext& reading) : reading_(reading) {
    const std::optional<JsonCursor> nodes = owner.find("nodes");
    if (!nodes) return;
    if (nodes->size() > most_nodes) nodes->fail(fmt::format("has more than the limit of {} nodes", most_nodes));
    for (const JsonCursor& json : nodes->members()) named_.emplace(json.key(), Named{json});
    for (auto& [name, named] : named_) read_named(named, named.json);
}

NodeInput ShaderNodeReader::input(const JsonCursor& json, SocketType type) {
    if (is_node(json)) {
        const Read read = json.has("use") ? read_use(json) : read_node(json);
        deepest_input_ = max(deepest_input_, read.depth);
        return {read.node, read.output};
    }
    Field field = number_field("value", {});
    if (type != SocketType::number) {
        // Only a colour that is written in hexadecimal needs that form, which has no negative numbers.
        const bool has_values = !json.is_object() || json.has("keyframes") || json.has("gate");
        const bool is_text = has_values && std::ranges::any_of(written_values(json), &JsonCursor::is_string);
        field.form = is_text ? Field::Form::color : Field::Form::triple_or_number;
    }
    return {.value = read_property(json, field, reading_), .type = type};
}

std::optional<NodeInput> ShaderNodeReader::node_at(const JsonCursor& object, std::string_view key) {
    const std::optional<JsonCursor> json = object.find(key);
    return json && is_node(*json) ? std::optional(input(*json, SocketType::color)) : std::nullopt;
}

NodeInput ShaderNodeReader::profile(const JsonCursor& file) {
    for (const NodeFamily& family : node_families()) {
        const auto kind = std::ranges::find(family.kinds, "ies", &NodeKind::name);
        if (kind == family.kinds.end()) continue;
        ShaderNode& node = nodes_.emplace_back(ShaderNode{&*kind});
        for (const NodeKey& key : kind->keys) node.settings.push_back({.input = {.value = key.fallback}});
        node.settings.front().tiles = {{0, reading_.assets.light_profile(file)}};
    }
    return {&nodes_.back()};
}

AnimatedValue ShaderNodeReader::plain_property(const JsonCursor& json, const Field& field) {
    if (!is_node(json)) return read_property(json, field, reading_);
    const NodeInput node = input(json, SocketType::color);
    std::optional<Vec3d> value =
        json.blaming([&] { return constant_of(node, field.count() == 1, reading_.assets.skies()); });
    if (!value) json.fail("must be the same everywhere, so it takes a value or a track, and no node that varies");
    if (field.count() == 2) value->z = 0;
    return *value;
}

ShaderNodeReader::Read ShaderNodeReader::read_named(Named& named, const JsonCursor& use) {
    if (named.read) return *named.read;
    if (std::exchange(named.is_open, true))
        use.fail(fmt::format(R"(the node "{}" is part of a cycle: it would need its own output)", named.json.key()));
    return named.read.emplace(read_node(named.json));
}

ShaderNodeReader::Read ShaderNodeReader::read_use(const JsonCursor& json) {
    json.allow_keys({"use", "output"});
    const JsonCursor use = json.at("use");
    const auto found = named_.find(use.string());
    if (found == named_.end()) {
        std::vector<std::string_view> known;
        for (const auto& entry : named_) known.push_back(entry.first);
        use.fail(fmt::format(R"(no node is named "{}"; {})", use.string(),
                             known.empty() ? R"(add it under "nodes")" : suggest(use.string(), known)));
    }
    Read read = read_named(found->second, use);
    if (const std::optional<JsonCursor> output = json.find("output"))
        read.output = output->choice_index(read.node->kind->outputs);
    return read;
}

ShaderNodeReader::Read ShaderNodeReader::read_node(const JsonCursor& json) {
    const auto check_depth = [&](std::size_t depth) {
        if (depth > most_depth) json.fail(fmt::format("is in a chain of more than the limit of {} nodes", most_depth));
    };
    if (nodes_.size() == most_nodes) json.fail(fmt::format("is beyond the limit of {} nodes in a graph", most_nodes));
    check_depth(++open_);
    if (!json.is_object()) json.fail_expecting(R"(a node, such as {"node": "noise"})");
    const NodeKind& kind = read_kind(json.at("node"));
    std::vector<std::string_view> keys;
    for (const NodeKey& key : kind.keys) {
        keys.push_back(key.name);
        if (key.form == NodeKey::Form::file) keys.emplace_back("frames");
    }
    json.allow_keys({"node", "output"}, keys);

    ShaderNode& node = nodes_.emplace_back(ShaderNode{&kind});
    const std::size_t outer = std::exchange(deepest_input_, 0);
    for (const NodeKey& key : kind.keys) node.settings.push_back(read_setting(json, key));
    const std::size_t depth = std::exchange(deepest_input_, outer) + 1;
    check_depth(depth);
    --open_;
    return {&node, json.has("output") ? json.at("output").choice_index(kind.outputs) : 0, depth};
}

NodeSetting ShaderNodeReader::read_setting(const JsonCursor& node, const NodeKey& key) {
    using enum NodeKey::Form;
    if (key.form == file) return {.is_given = true, .tiles = read_tiles(node, reading_)};
    if (key.form == NodeKey::Form::profile)
        return {.is_given = true, .tiles = {{0, reading_.assets.light_profile(node.at(key.name))}}};
    const SocketType type = key.form == vector  ? SocketType::vector
                            : key.form == color ? SocketType::color
                                                : SocketType::number;
    const std::optional<JsonCursor> json = node.find(key.name);
    NodeSetting setting{json.has_value(), {.value = key.fallback, .type = type}};
    if (!json || (key.takes_other_words && !foreign_space_of(node, reading_).empty())) return setting;
    AnimatedValue& value = setting.input.value;
    switch (key.form) {
        case constant: value = json->number(key.range); break;
        case whole: value = json->integer(static_cast<int>(key.range.low), static_cast<int>(key.range.high)); break;
        case flag: value = json->boolean() ? 1 : 0; break;
        case choice: value = static_cast<double>(json->choice_index(key.words)); break;
        case text: setting.text = json->string(); break;
        case stops: setting.stops = read_stops(*json); break;
        case points: setting.points = read_curve_points(*json); break;
        default: setting.input = input(*json, type);
    }
    return setting;
}

std::vector<RampStop> ShaderNodeReader::read_stops(const JsonCursor& json) {
    if (json.size() > most_stops) json.fail(fmt::format("has more than the limit of {} stops", most_stops));
    std::vector<RampStop> stops;
    for (const JsonCursor& item : json.items()) {
        if (!item.is_array() || item.size() < 2 || item.size() > 3)
            item.fail_expecting("[position, colour] or [position, colour, alpha]");
        const std::vector<JsonCursor> parts = item.items();
        RampStop& stop =
            stops.emplace_back(RampStop{input(parts[0], SocketType::number), input(parts[1], SocketType::color)});
        if (parts.size() == 3) stop.alpha = input(parts[2], SocketType::number);
    }
    if (stops.empty()) json.fail("needs at least one stop");
    return stops;
}

}  // namespace smear
