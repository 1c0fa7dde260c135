#pragma once

#include <vector>

#include "gltf/primitive.hpp"

namespace smear::gltf {

/// Gathers the joints and weights of a mesh's vertices, one primitive after another.
class SkinWeights {
public:
    SkinWeights(Document& document, Role role) : document_(document), role_(role) {}

    void append(Primitive& primitive);
    /// As `Mesh::influences`, with the heaviest first. A vertex without any weight follows joint 0.
    std::vector<Influence> influences(const JsonCursor& mesh);

private:
    Document& document_;
    Role role_;
    bool has_joints_ = false;
    /// Those with any weight, and where each vertex's end.
    std::vector<Influence> weighted_;
    std::vector<std::size_t> ends_;
};

}  // namespace smear::gltf
