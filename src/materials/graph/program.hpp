#pragma once

// A compiled shader graph: straight-line code over registers, each of which is a column of floats with one for each
// point. The layer `nodes` writes it.

#include <array>
#include <string>
#include <vector>

#include "animation/animated_value.hpp"
#include "base/recent_files.hpp"
#include "materials/bilinear.hpp"
#include "materials/texture.hpp"

namespace smear {

enum class Op : std::uint8_t {
    // These have one result, and up to three operands. arithmetic.hpp defines them.
    add,
    subtract,
    multiply,
    divide,
    multiply_add,
    minimum,
    maximum,
    less,
    equal,
    mix,
    floor,
    absolute,
    square_root,
    exponential,
    logarithm,
    sine,
    cosine,
    arc_tangent,
    // These are declared in patterns.hpp.
    hash,
    brick_hash,
    perlin,
    voronoi,
    gabor,
    // These are in lookups.hpp.
    table,
    image,
    // These are `RayQueries`.
    occlusion,
    bevel,
};

inline constexpr bool is_arithmetic(Op op) { return op <= Op::arc_tangent; }

/// A register or, with `constant_slot`, an index into `Program::constants`.
using Slot = std::uint16_t;
inline constexpr Slot constant_slot = 0x8000, no_slot = 0xFFFF;

inline constexpr std::size_t most_operands = 7, most_results = 8;

/// What an operation takes beside its operands. Each says which of these it reads.
struct OpModes {
    std::uint8_t dimensions = 0;
    std::uint8_t kind = 0;
    std::uint8_t metric = 0;
    std::uint32_t index = 0;
};

struct Instruction {
    Op op = Op::add;
    /// Nothing depends on its results where the register `guard` holds `idle_value`, so it may be skipped there.
    std::uint8_t idle_value = 0;
    Slot guard = no_slot;
    OpModes modes;
    std::array<Slot, most_operands> operands{};
    /// `no_slot` for those that are not wanted. None is the register of an operand.
    std::array<Slot, most_results> results{};
};

/// What a program can ask about a point. Vectors are in render space, unless it is said otherwise.
enum class SourceKind : std::uint8_t {
    position,
    /// The shading normal, the geometric normal and the direction to the viewer.
    normal,
    true_normal,
    incoming,
    /// dp/du, and the sign of the bitangent.
    tangent,
    /// The edges of a triangle from its first corner, by `index`. They are zero on any other surface.
    edge,
    /// The barycentric coordinates of the second and third corners, or the place on an area light.
    parametric,
    /// From the point to where it is shifted to.
    step,
    /// The width of the ray's footprint, the ray's length, a random number, and the time in seconds.
    sample,
    /// The `RayKind` bit that `index` gives, as 0 or 1.
    ray_kind,
    /// The numbers of diffuse, glossy and transmitting scatterings, and of all.
    ray_depths,
    /// The number of surfaces that the ray has passed through.
    ray_layer,
    uv,
    /// In the space of the shape's node: where the point is, and where it is before any deformation.
    object_position,
    rest_position,
    /// The attribute of that name, or else the rest position as a share of the shape's bounding box.
    generated,
    /// Four numbers of the mesh's or the object's attribute that has the name `index`.
    attribute,
    object_attribute,
    /// A column, by `index`, of the matrix from the object's or the camera's space. The fourth is the translation.
    object_matrix,
    camera_matrix,
    /// The scale and then the offset that take a point of the film plane to the unit square.
    film,
    /// The origin of render space, and whether the camera is orthographic.
    origin,
    /// The animated value `index`.
    keyed,
};

template <class... Kinds>
constexpr std::uint32_t source_bits(Kinds... kinds) {
    return ((1U << static_cast<unsigned>(kinds)) | ...);
}

/// Moves a point along its surface, by `footprints` widths of its ray's footprint. Bump mapping takes differences so.
struct Shift {
    /// 0 for none, or 1 or 2 for one of two tangents.
    std::uint8_t axis = 0;
    float footprints = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in code that the compiler writes.
    friend auto operator<=>(const Shift&, const Shift&) = default;
};

struct GraphSource {
    SourceKind kind = SourceKind::position;
    std::uint32_t index = 0;
    Shift shift;
    std::array<Slot, 4> results{};
};

/// Images of which each holds from its time until the next one's.
struct ImageSequence {
    ImageSequence(std::vector<double> starts, std::vector<std::uint64_t> of_files,
                  RecentFiles<TextureBitmap, Bitmap>::Load load)
        : times(std::move(starts)), digests(std::move(of_files)), bitmaps(std::move(load), 2) {}

    std::vector<double> times;
    std::vector<std::uint64_t> digests;
    RecentFiles<TextureBitmap, Bitmap> bitmaps;

    [[nodiscard]] std::size_t number_at(double time) const {
        return max<std::size_t>(std::ranges::upper_bound(times, time) - times.begin(), 1) - 1;
    }
};

struct GraphImage {
    Texture texture;
    TexelFilter filter = TexelFilter::color;
    /// If set, it supplies the texture's bitmap for each frame.
    std::shared_ptr<const ImageSequence> sequence;
};

/// A function on [0, 1] with four components, as evenly spaced samples.
using LookupTable = std::vector<std::array<float, 4>>;

/// A constant, repeated to fill the widest vector.
struct alignas(64) ConstantColumn {
    std::array<float, 16> lanes;
};

struct Program {
    /// They are loaded first. Those that differ only in their shift follow each other.
    std::vector<GraphSource> sources;
    std::vector<Instruction> instructions;
    std::vector<Slot> outputs;
    std::size_t register_count = 0;

    std::vector<ConstantColumn> constants;
    std::vector<AnimatedValue> keyed;
    std::vector<std::string> names;
    std::vector<GraphImage> images;
    std::vector<LookupTable> tables;
    /// Of all but its bitmaps and animated values.
    std::uint64_t digest = 0;

    /// The `source_bits` of `sources`. A shift counts as reading the edges.
    std::uint32_t source_kinds = 0;
    /// Whether its outputs can change with time alone.
    bool varies = false;

    template <class... Kinds>
    [[nodiscard]] bool reads(Kinds... kinds) const {
        return (source_kinds & source_bits(kinds...)) != 0;
    }
    /// Whether a point's outputs are the same whenever, and along whichever ray, it is seen.
    [[nodiscard]] bool is_steady() const {
        using enum SourceKind;
        return !varies && !reads(position, normal, true_normal, incoming, tangent, sample, ray_kind, ray_depths,
                                 ray_layer, object_matrix, camera_matrix);
    }
};

}  // namespace smear
