#pragma once

// For the files that define kinds of node.

#include "nodes/expansion.hpp"

namespace smear {

namespace keys {

using enum NodeKey::Form;

inline NodeKey number_in(std::string_view name, double fallback = 0) { return {name, number, Vec3d{fallback}}; }
inline NodeKey vector_in(std::string_view name, Vec3d fallback = {}) { return {name, vector, fallback}; }
inline NodeKey color_in(std::string_view name, double grey) { return {name, color, Vec3d::all(grey)}; }
/// The node reads it by `NodeCall::vector_or`.
inline NodeKey implicit_in(std::string_view name, std::string_view implicit) { return {name, vector, {}, implicit}; }
inline NodeKey constant_key(std::string_view name, double fallback, NumberRange range = {}) {
    return {name, constant, Vec3d{fallback}, {}, {}, range};
}
inline NodeKey whole_key(std::string_view name, int fallback, double low, double high) {
    return {name, whole, Vec3d{static_cast<double>(fallback)}, {}, {}, {low, high}};
}
inline NodeKey flag_key(std::string_view name, bool fallback = false) {
    return {name, flag, Vec3d{fallback ? 1.0 : 0}};
}
inline NodeKey choice_key(std::string_view name, std::vector<std::string_view> words) {
    return {name, choice, {}, {}, std::move(words)};
}
/// A choice among the `name`s of a table's rows.
template <class Table>
NodeKey choice_among(std::string_view name, const Table& table) {
    NodeKey key{name, choice};
    for (const auto& row : table) key.words.push_back(row.name);
    return key;
}

inline NodeKey coordinates_in() { return implicit_in("vector", "the generated coordinates"); }
inline NodeKey normal_in() { return implicit_in("normal", "the shading normal"); }

}  // namespace keys

std::vector<NodeKind> input_nodes();
std::vector<NodeKind> texture_nodes();
std::vector<NodeKind> image_nodes();
std::vector<NodeKind> color_nodes();
std::vector<NodeKind> curve_nodes();
std::vector<NodeKind> math_nodes();
std::vector<NodeKind> vector_nodes();

}  // namespace smear
