#pragma once

#include <optional>

#include "materials/graph/program.hpp"
#include "materials/material_row.hpp"

namespace smear {

inline constexpr std::size_t extended_channel_count = 28;

/// The properties of a surface that a graph can give. Those up to `sheen_roughness` replace the material's values.
enum class SurfaceChannel : std::uint8_t {
    /// Those before this are the extended properties, in the order of `material_properties`.
    first = 0,
    albedo = extended_channel_count,
    roughness,
    metallic,
    ior,
    specular,
    specular_color,
    transmission,
    clearcoat,
    clearcoat_roughness,
    sheen,
    sheen_roughness,
    /// Not of unit length, and facing the viewer.
    normal,
    clearcoat_normal,
    /// Of any length. Where it is zero, the tangent along u stands in.
    tangent,
    /// For a mix: which of its parts scatters, and the factor on the path's throughput that makes up for choosing it.
    part,
    weight,
    /// These two multiply the material's values.
    emission,
    opacity,
    /// For a mix: the share of the light that meets the surface, and passes straight through it all the same.
    straight,
};

inline constexpr std::size_t surface_channel_count = static_cast<std::size_t>(SurfaceChannel::straight) + 1;

/// Its bit in `MaterialTable::driven`. It must not be an extended one.
constexpr std::uint32_t channel_bit(SurfaceChannel channel) {
    return 1U << (static_cast<std::size_t>(channel) - extended_channel_count);
}

/// A program whose outputs are those channels, in order.
struct ChannelProgram {
    Program program;
    std::vector<SurfaceChannel> channels;
};

/// A material's graph, compiled once for each use.
struct MaterialGraph {
    /// What differs between the parts of a mix and is no number.
    struct Part {
        MaterialKind kind = MaterialKind::lambertian;
        /// Its values of the `MaterialRow` flags that `flag_mask` has.
        std::uint32_t flags = 0;
        std::uint32_t flag_mask = 0;
        /// As `SurfaceModel::bits`.
        std::uint32_t model = 0;
    };

    struct Aov {
        std::string name;
        /// Otherwise it is one number.
        bool is_color = false;
    };

    /// For the hits that paths stop at: the channels up to `emission`.
    ChannelProgram surface;
    /// For rays that may pass through: the channels after that.
    ChannelProgram opacity;
    /// For light samples: the factor on the product of the material's emission and opacity. It is set if that varies.
    std::optional<Program> glow;
    /// For the first hits of camera rays: three outputs for each of `aovs`.
    Program aov_program;
    std::vector<Aov> aovs;
    std::vector<Part> parts;
    /// A bit for each channel that a program gives.
    std::uint64_t driven = 0;

    [[nodiscard]] bool drives(SurfaceChannel channel) const {
        return (driven >> static_cast<unsigned>(channel) & 1) != 0;
    }
    template <class... Kinds>
    [[nodiscard]] bool reads(Kinds... kinds) const {
        return surface.program.reads(kinds...) || opacity.program.reads(kinds...) || aov_program.reads(kinds...);
    }
    [[nodiscard]] bool varies() const { return surface.program.varies || opacity.program.varies || aov_program.varies; }
};

}  // namespace smear
