#include "modeling/limit_surface.hpp"

#include <opensubdiv/bfr/refinerSurfaceFactory.h>
#include <opensubdiv/bfr/surfaceFactoryCache.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "smear/error.hpp"

namespace smear {
namespace {

namespace bfr = OpenSubdiv::Bfr;
namespace sdc = OpenSubdiv::Sdc;
using Descriptor = OpenSubdiv::Far::TopologyDescriptor;
using SharedPatches = bfr::SurfaceFactoryCacheThreaded<std::shared_mutex, std::shared_lock<std::shared_mutex>,
                                                       std::unique_lock<std::shared_mutex>>;

/// Numbers the distinct values at each point, returns each corner's, and lists their indices in `sources`.
std::vector<int> distinct_values(const Cage& cage, std::size_t point_count, const CornerChannel& channel,
                                 std::vector<std::uint32_t>& sources) {
    const auto same = [&](std::uint32_t a, std::uint32_t b) {
        const auto value = [&](std::size_t i) { return channel.values.subspan(i * channel.width, channel.width); };
        return a == b || (channel.width > 0 && max(a, b) != no_index && std::ranges::equal(value(a), value(b)));
    };
    // Each point has a linked list of its values.
    std::vector<int> latest(point_count, -1), earlier, numbers;
    for (std::size_t corner = 0; corner < cage.points.size(); ++corner) {
        const Corners& own = channel.corners[cage.sources[corner] / 3];
        const std::uint32_t index = own[0] == no_index ? no_index : own[cage.sources[corner] % 3];
        int& head = latest[cage.points[corner]];
        int number = head;
        while (number >= 0 && !same(sources[number], index)) number = earlier[number];
        if (number < 0) {
            earlier.push_back(head);
            number = head = static_cast<int>(sources.size());
            sources.push_back(index);
        }
        numbers.push_back(number);
    }
    return numbers;
}

}  // namespace

struct LimitSurface::Factory : bfr::RefinerSurfaceFactory<SharedPatches> {
    using RefinerSurfaceFactory::RefinerSurfaceFactory;
};

LimitSurface::LimitSurface(const Mesh& mesh, const Subdivision& settings, std::span<const CornerChannel> channels)
    : cage_(mesh, settings), sources_(channels.size()) {
    std::vector<std::vector<int>> numbers(channels.size());
    std::vector<Descriptor::FVarChannel> described(channels.size());
    for (std::size_t i = 0; i < channels.size(); ++i) {
        numbers[i] = distinct_values(cage_, mesh.positions.size(), channels[i], sources_[i]);
        described[i].numValues = static_cast<int>(sources_[i].size());
        described[i].valueIndices = numbers[i].data();
    }
    std::vector<int> edges, corners;
    std::vector<float> of_edges, of_corners;
    for (const auto& [ends, sharpness] : cage_.creases) {
        const bool is_corner = ends[0] == ends[1];
        (is_corner ? corners : edges).push_back(static_cast<int>(ends[0]));
        if (!is_corner) edges.push_back(static_cast<int>(ends[1]));
        (is_corner ? of_corners : of_edges).push_back(sharpness);
    }
    Descriptor descriptor;
    descriptor.numVertices = static_cast<int>(mesh.positions.size());
    descriptor.numFaces = static_cast<int>(cage_.face_sizes.size());
    descriptor.numVertsPerFace = cage_.face_sizes.data();
    descriptor.vertIndicesPerFace = cage_.points.data();
    descriptor.numCreases = static_cast<int>(of_edges.size());
    descriptor.creaseVertexIndexPairs = edges.data();
    descriptor.creaseWeights = of_edges.data();
    descriptor.numCorners = static_cast<int>(corners.size());
    descriptor.cornerVertexIndices = corners.data();
    descriptor.cornerWeights = of_corners.data();
    descriptor.numFVarChannels = static_cast<int>(described.size());
    descriptor.fvarChannels = described.data();

    sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(settings.keeps_corners ? sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER
                                                             : sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
    rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_BOUNDARIES);
    if (descriptor.numFaces > 0) {
        refiner_.reset(OpenSubdiv::Far::TopologyRefinerFactory<Descriptor>::Create(
            descriptor, {settings.is_linear ? sdc::SCHEME_BILINEAR : sdc::SCHEME_CATMARK, rules}));
    }
    if (!refiner_) throw InputError("the mesh has no proper face, or a point with more than 65,535");
    factory_ = std::make_unique<Factory>(*refiner_);
}

LimitSurface::~LimitSurface() = default;

Stencil::Stencil(const LimitSurface& surface, int face, int channel) {
    const bool has_limit = channel == of_points ? surface.factory_->InitVertexSurface(face, &patch_)
                                                : surface.factory_->InitFaceVaryingSurface(face, &patch_, channel);
    if (!has_limit) throw InputError("a face of the mesh has no limit surface");
    std::vector<int> own(patch_.GetNumControlPoints());
    patch_.GetControlPointIndices(own.data());
    for (const int index : own) indices_.push_back(channel == of_points ? index : surface.sources_[channel][index]);
    for (std::size_t k = 0; k < (channel == of_points ? weights_.size() : 1); ++k) weights_[k].resize(own.size());
}

void Stencil::move_to(FacePoint point) {
    const float s = static_cast<float>(point.s) / FacePoint::side, t = static_cast<float>(point.t) / FacePoint::side;
    std::array<float, 2> uv{s, t};
    if (const bfr::Parameterization face = patch_.GetParameterization(); face.HasSubFaces()) {
        face.ConvertNormalizedSubFaceToCoord(point.sector, std::array{s, t}.data(), uv.data());
    } else {
        const std::array<std::array<float, 2>, 4> in_square{
            {{s / 2, t / 2}, {1 - t / 2, s / 2}, {1 - s / 2, 1 - t / 2}, {t / 2, 1 - s / 2}}};
        uv = in_square[point.sector];
    }
    if (weights_[1].empty()) {
        patch_.EvaluateStencil(uv.data(), weights_[0].data());
    } else {
        patch_.EvaluateStencil(uv.data(), weights_[0].data(), weights_[1].data(), weights_[2].data());
    }
}

void Stencil::blend(const float* values, std::size_t width, float* result) const {
    std::array<double, 4> sums{};
    double total = 0;
    for (std::size_t i = 0; i < indices_.size(); ++i) {
        total += weights_[0][i];
        for (std::size_t k = 0; indices_[i] != no_index && k < width; ++k)
            sums[k] += double{weights_[0][i]} * values[indices_[i] * width + k];
    }
    // The weights sum to 1 but for their rounding, which would roughen a surface far from its origin.
    for (std::size_t k = 0; k < width; ++k) result[k] = static_cast<float>(sums[k] / total);
}

Vec3f Stencil::blend(std::span<const Vec3f> values) const {
    std::array<float, 3> result{};
    blend(reinterpret_cast<const float*>(values.data()), result.size(), result.data());
    return {result[0], result[1], result[2]};
}

std::array<Vec3d, 2> Stencil::slopes(std::span<const Vec3f> values) const {
    std::array<Vec3d, 2> sums;
    for (std::size_t i = 1; i < indices_.size(); ++i) {
        const Vec3d offset = (values[indices_[i]] - values[indices_[0]]).as<double>();
        sums[0] += offset * double{weights_[1][i]};
        sums[1] += offset * double{weights_[2][i]};
    }
    return sums;
}

}  // namespace smear
