#pragma once

#include <opensubdiv/bfr/surface.h>
#include <opensubdiv/far/topologyRefiner.h>

#include <memory>

#include "modeling/cage.hpp"

namespace smear {

/// A place on a face of the cage, which has a four-sided sector at each corner. From that corner, `s` runs to the
/// middle of the edge that leaves it, and `t` to the middle of the edge that arrives.
struct FacePoint {
    static constexpr std::uint32_t side = 1U << (most_subdivision_level - 1);

    std::uint16_t sector = 0;
    std::uint16_t s = 0;
    std::uint16_t t = 0;
};

/// The values of a mesh that are indexed by corner, and so can jump at a seam.
struct CornerChannel {
    std::span<const Corners> corners;
    /// `width` numbers for each index. Where they are given, equal values at one point make no seam.
    std::span<const float> values;
    std::size_t width = 0;
};

/// The limit surface of a mesh's cage, by OpenSubdiv. Safe to share among threads.
class LimitSurface {
public:
    LimitSurface(const Mesh& mesh, const Subdivision& settings, std::span<const CornerChannel> channels);
    ~LimitSurface();

    [[nodiscard]] const Cage& cage() const { return cage_; }
    [[nodiscard]] const OpenSubdiv::Far::TopologyLevel& topology() const { return refiner_->GetLevel(0); }

private:
    friend class Stencil;
    struct Factory;

    Cage cage_;
    /// For each channel and each of its distinct values, the mesh's index of that value, or `no_index`.
    std::vector<std::vector<std::uint32_t>> sources_;
    std::unique_ptr<OpenSubdiv::Far::TopologyRefiner> refiner_;
    std::unique_ptr<Factory> factory_;
};

/// The weights that make a value on one face's part of a limit surface from the values of the mesh.
class Stencil {
public:
    static constexpr int of_points = -1;

    /// `channel` is the number of a `CornerChannel`, or `of_points`.
    Stencil(const LimitSurface& surface, int face, int channel);

    void move_to(FacePoint point);

    /// The mesh's indices of the values, and their weights.
    [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_; }
    [[nodiscard]] std::span<const float> weights() const { return weights_[0]; }
    /// Writes the `width` numbers of the value to `result`.
    void blend(const float* values, std::size_t width, float* result) const;
    [[nodiscard]] Vec3f blend(std::span<const Vec3f> values) const;
    /// Only for points: the derivatives along the face's two parameters.
    [[nodiscard]] std::array<Vec3d, 2> slopes(std::span<const Vec3f> values) const;

private:
    OpenSubdiv::Bfr::Surface<float> patch_;
    std::vector<std::uint32_t> indices_;
    std::array<std::vector<float>, 3> weights_;
};

}  // namespace smear
