#pragma once

#include <map>

#include "loader/read_links.hpp"

namespace smear {

/// A file's materials by name, as indices into the scene's.
using MaterialNames = std::map<std::string, std::uint32_t, std::less<>>;

/// Gathers the nodes and materials of all of a scene's files.
class GraphReader {
public:
    GraphReader(const Reading& reading, NodeReferences& references);

    /// Reads the file's `materials`.
    MaterialNames add_materials(const JsonCursor& file);
    /// Reads the file's `graph`, and returns its objects.
    std::vector<Object> add_graph(const JsonCursor& file, const MaterialNames& names, bool visible);

    std::vector<NodeSetup> nodes;
    std::vector<Material> materials;

private:
    void add_node(const JsonCursor& json, NodeId parent, bool visible);
    void read_transform(const JsonCursor& json, NodeSetup& node);
    [[nodiscard]] std::optional<std::uint32_t> named_material(const JsonCursor& node) const;
    void read_model(const JsonCursor& json, Object& object);

    const Reading& reading_;
    NodeReferences& references_;
    /// Of the file that is being read.
    const MaterialNames* names_ = nullptr;
    std::vector<Object> objects_;
};

}  // namespace smear
