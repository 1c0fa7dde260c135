#pragma once

#include <cstdint>

#include "accel/nodes.hpp"

namespace smear {

/// The most rays that are traced in one call.
inline constexpr std::size_t batch_capacity = 1024;

using FloatColumn = Column<Float8, batch_capacity>;
using UintColumn = Column<Uint8, batch_capacity>;
using VectorColumn = Vec3Column<batch_capacity>;

/// A sphere's primitives are the two places where a ray's line meets it. `on_sphere` is for a ray that starts on it.
inline constexpr std::uint32_t sphere_entry = 0, sphere_exit = 1, on_sphere = 2;

/// Just above zero, so that a surface through a ray's very origin is not met.
inline constexpr float least_distance = 1e-30F;

struct RayBatch {
    std::size_t size = 0;
    VectorColumn origin;
    /// Of any length: distances are in multiples of it.
    VectorColumn direction;
    /// A fraction of the shutter, within [0, 1].
    FloatColumn time;
    /// The primitive that the ray leaves, which it cannot meet again; `no_index` for no instance.
    UintColumn from_instance;
    UintColumn from_primitive;
    /// For `Query::next` only.
    FloatColumn least;
};

struct HitBatch {
    FloatColumn distance;
    /// `no_index` for a miss.
    UintColumn instance;
    UintColumn primitive;
    /// For a triangle, its lane in the first row of its `TriangleBlock`.
    std::array<const float*, batch_capacity + lane_count> corners{};
};

enum class Query {
    /// The nearest hit.
    closest,
    /// The first hit after (`least`, `from_instance`, `from_primitive`), in that order of comparison. A ray can be sent
    /// on from hit to hit, and meets each surface once even where several coincide.
    next,
    /// Any hit. Its distance is not set.
    any
};

}  // namespace smear
