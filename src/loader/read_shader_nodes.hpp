#pragma once

#include <deque>

#include "animation/property.hpp"
#include "loader/read_context.hpp"
#include "nodes/node.hpp"

namespace smear {

/// Reads the shader nodes of one material, light, medium or environment. It owns them.
class ShaderNodeReader {
public:
    static constexpr std::size_t most_nodes = 10'000, most_depth = 256, most_stops = 256, most_points = 4096;

    /// Reads the named nodes under the owner's key `nodes`.
    ShaderNodeReader(const JsonCursor& owner, const ReadContext& reading);

    /// Whether it is a node or the use of a named one, and not a value or a track.
    static bool is_node(const JsonCursor& json) { return json.is_object() && (json.has("node") || json.has("use")); }

    /// A node, a value or a track.
    NodeInput input(const JsonCursor& json, SocketType type);
    /// Nothing unless the object has a node under that key.
    std::optional<NodeInput> node_at(const JsonCursor& object, std::string_view key);

    /// The node `ies` for that file.
    NodeInput profile(const JsonCursor& file);

    /// As `read_properties`. It leaves those that `takes_node` picks by name to the caller if they are nodes. Any other
    /// node must fold to a constant.
    template <class Owner, class Table, class TakesNode>
    void read_properties(const JsonCursor& json, const Table& table, Owner& owner, const TakesNode& takes_node) {
        for (const Property<Owner>& property : table) {
            const std::optional<JsonCursor> value = json.find(property.field.name);
            if (value && !(is_node(*value) && takes_node(property.field.name)))
                owner.*property.animated = plain_property(*value, property.field);
        }
    }

private:
    struct Read {
        const ShaderNode* node = nullptr;
        std::size_t output = 0;
        /// The nodes on the longest chain that ends in it.
        std::size_t depth = 0;
    };
    struct Named {
        JsonCursor json;
        bool is_open = false;
        std::optional<Read> read;
    };

    [[nodiscard]] AnimatedValue plain_property(const JsonCursor& json, const Field& field);
    Read read_named(Named& named, const JsonCursor& use);
    Read read_use(const JsonCursor& json);
    Read read_node(const JsonCursor& json);
    NodeSetting read_setting(const JsonCursor& node, const NodeKey& key);
    std::vector<RampStop> read_stops(const JsonCursor& json);

    const ReadContext& reading_;
    std::deque<ShaderNode> nodes_;
    std::map<std::string_view, Named> named_;
    /// How many nodes are being read, and the greatest depth among the inputs of the innermost so far.
    std::size_t open_ = 0;
    std::size_t deepest_input_ = 0;
};

}  // namespace smear
