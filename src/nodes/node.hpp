#pragma once

// A shader graph as a scene describes it, and the table of all kinds of node.

#include <map>
#include <span>

#include "base/number_range.hpp"
#include "nodes/value.hpp"

namespace smear {

/// It decides how a triple becomes a number: a colour by its luminance, and a vector by its mean.
enum class SocketType { number, vector, color };

/// What a node gives. A number is in all three components.
struct Socket {
    Triple value;
    SocketType type = SocketType::number;

    Socket(Value number) : value(Triple::all(number)) {}
    Socket(const Triple& triple, SocketType own_type) : value(triple), type(own_type) {}
};

inline Socket as_vector(const Triple& value) { return {value, SocketType::vector}; }
inline Socket as_color(const Triple& value) { return {value, SocketType::color}; }

/// One key of a kind of node.
struct NodeKey {
    enum class Form {
        /// These three are inputs, which may be values, tracks or nodes.
        number,
        vector,
        color,
        /// These do not vary. A choice is one of `words`, and by default the first.
        constant,
        whole,
        flag,
        choice,
        text,
        /// An image, with the keys `frames` beside it.
        file,
        /// An IES file.
        profile,
        /// A list of [position, colour] or [position, colour, alpha], each of which is an input.
        stops,
        /// A list of [x, y].
        points,
    };

    std::string_view name;
    Form form = Form::number;
    Vec3d fallback;
    /// For an input, this says in words what stands in for it, if that is not `fallback`.
    std::string_view implicit;
    std::vector<std::string_view> words;
    NumberRange range;
    /// The choice may also be a colour space of the scene's config, which then counts as the first word.
    bool takes_other_words = false;

    [[nodiscard]] bool is_input() const { return form <= Form::color; }
};

class NodeCall;

struct NodeKind {
    std::string_view name;
    /// Whole sentences, for the manual.
    std::string_view summary;
    std::vector<NodeKey> keys;
    /// The first is the default.
    std::vector<std::string_view> outputs;
    /// Records the instructions for one output.
    Socket (*expand)(const NodeCall& call);
};

/// A group of kinds, as the manual lists them.
struct NodeFamily {
    std::string_view title;
    std::vector<NodeKind> kinds;
};

std::span<const NodeFamily> node_families();

struct ShaderNode;

/// An output of a node, or else a value.
struct NodeInput {
    const ShaderNode* node = nullptr;
    std::size_t output = 0;
    /// A number is in x alone.
    AnimatedValue value;
    SocketType type = SocketType::number;
};

struct RampStop {
    NodeInput position;
    NodeInput color;
    NodeInput alpha{.value = 1.0};
};

/// An image that covers the unit square, or a tile of a larger one.
struct ImageTile {
    /// As in UDIM: 1001 plus the column plus ten times the row. It is 0 for a whole image.
    int number = 0;
    TexturePointer bitmap;
    std::shared_ptr<const ImageSequence> sequence;
};

/// What a node has for one key of its kind.
struct NodeSetting {
    bool is_given = false;
    /// A constant, a flag or the index of a choice is the `fixed` number of its value.
    NodeInput input;
    std::string text;
    std::vector<RampStop> stops;
    std::vector<Vec2f> points;
    std::vector<ImageTile> tiles;
};

struct ShaderNode {
    const NodeKind* kind = nullptr;
    /// One for each of the kind's keys.
    std::vector<NodeSetting> settings;
};

}  // namespace smear
