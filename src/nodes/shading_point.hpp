#pragma once

#include "nodes/functions.hpp"
#include "nodes/program_builder.hpp"

namespace smear {

/// What a graph shades.
enum class GraphDomain { surface, light, environment, medium };

/// The point that a graph shades, as values, with Blender's meanings in each domain. Vectors are in the scene's space.
class ShadingPoint {
public:
    /// `bumped` replaces the shading normal. A point that `is_at_rest` is where it was before any deformation.
    ShadingPoint(ProgramBuilder& builder, GraphDomain domain, Shift shift, std::optional<Triple> bumped,
                 bool is_at_rest)
        : builder_(builder), domain_(domain), shift_(shift), bumped_(bumped), is_at_rest_(is_at_rest) {}

    [[nodiscard]] GraphDomain domain() const { return domain_; }
    /// A source that is the same wherever the point is shifted to.
    [[nodiscard]] ProgramBuilder::Results read(SourceKind kind, std::uint32_t index = 0) const {
        return builder_.source(kind, index);
    }
    [[nodiscard]] Triple shifted(SourceKind kind) const { return triple_of(builder_.source(kind, 0, shift_)); }
    [[nodiscard]] Value is_ray(std::uint32_t kind) const { return read(SourceKind::ray_kind, kind)[0]; }

    /// In the environment, this is the direction.
    [[nodiscard]] Triple position() const;
    [[nodiscard]] Triple normal() const;
    [[nodiscard]] Triple true_normal() const;
    [[nodiscard]] Triple incoming() const { return triple_of(read(SourceKind::incoming)); }
    /// -1 on the inner side of a surface, and 1 on the outer.
    [[nodiscard]] Value side() const;
    [[nodiscard]] Triple generated() const;
    [[nodiscard]] Triple object_position(bool at_rest = false) const;
    [[nodiscard]] Triple object_normal() const { return object_matrix().inverse().normal(normal()); }
    [[nodiscard]] Triple uv() const;
    /// With x to the right, y up and z ahead.
    [[nodiscard]] Triple camera_position() const;
    /// The same, but for the environment it is where the ray starts.
    [[nodiscard]] Triple camera_position_of_point() const;
    [[nodiscard]] ProgramBuilder::Results attribute(std::string_view name, bool of_object) const;

    /// From the space of the object, or of the camera, to the scene's.
    [[nodiscard]] AffineValue object_matrix() const;
    [[nodiscard]] AffineValue camera_matrix() const { return matrix_of(SourceKind::camera_matrix); }

    /// The tangent along u, the bitangent and the outward normal.
    [[nodiscard]] Basis<Value> tangent_frame() const;

private:
    [[nodiscard]] bool is_placed() const { return domain_ != GraphDomain::environment; }
    [[nodiscard]] bool is_on_surface() const {
        return domain_ == GraphDomain::surface || domain_ == GraphDomain::light;
    }
    [[nodiscard]] AffineValue matrix_of(SourceKind kind) const;

    ProgramBuilder& builder_;
    GraphDomain domain_;
    Shift shift_;
    std::optional<Triple> bumped_;
    bool is_at_rest_;
};

}  // namespace smear
