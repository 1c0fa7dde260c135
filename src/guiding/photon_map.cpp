#include "guiding/photon_map.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace smear {

SlicePoints8 places_of(std::span<const LandedPhoton> photons, std::size_t first) {
    const auto c = gather_columns([&](int lane) { return &photons[min(first + lane, photons.size() - 1)]; });
    return {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, bits_of(c[6])};
}

PixelFootprint::PixelFootprint(const Frame& frame, int height, std::uint32_t slices) {
    for (std::uint32_t slice = 0; slice < slices; ++slice) {
        const auto [x, y, z] =
            frame.camera().at(Float8((static_cast<float>(slice) + 0.5F) / static_cast<float>(slices))).translation;
        cameras_.push_back({x[0], y[0], z[0]});
    }
    const float pixel = 2 * frame.lens().at(0.5F)[0][0] / static_cast<float>(height);
    (frame.prepared().scene().rig->camera_setup().orthographic ? width_ : spread_) = pixel;
}

PhotonMap::PhotonMap(std::span<const std::vector<LandedPhoton>> lists, PixelFootprint footprint, float radius_in_pixels)
    : footprint_(std::move(footprint)), radius_in_pixels_(radius_in_pixels) {
    for (std::uint32_t slice = 0; slice < slice_count(); ++slice)
        scales_.push_back(std::exp2(std::fmod(static_cast<float>(slice) * std::numbers::phi_v<float>, 1.0F)));
    std::size_t count = 0;
    for (const std::vector<LandedPhoton>& list : lists) count += list.size();
    const unsigned block_bits = std::bit_width(count / 8 | 1U);
    block_shift_ = 32 - block_bits;

    std::vector<std::vector<std::uint32_t>> places(lists.size());
    std::vector<Box3f> reaches(lists.size());
    tbb::parallel_for(std::size_t{0}, lists.size(), [&](std::size_t i) {
        places[i].resize(lists[i].size() + lane_count);
        for (std::size_t first = 0; first < lists[i].size(); first += lane_count) {
            const SlicePoints8 points = places_of(lists[i], first);
            const Grid grid = grid_at(points);
            bucket_of(grid, grid.cell_of(points.position)).store(&places[i][first]);
            for (int axis = 0; axis < 3; ++axis) {
                reaches[i].low[axis] = min(reaches[i].low[axis], reduce_min(points.position[axis] - grid.radius)[0]);
                reaches[i].high[axis] =
                    max(reaches[i].high[axis], -reduce_min(-points.position[axis] - grid.radius)[0]);
            }
        }
        places[i].resize(lists[i].size());
    });
    for (const Box3f& box : reaches) reach_.grow(box);

    // A counting sort, which turns each photon's bucket into its index and keeps the order of the lists.
    starts_.resize((std::size_t{8} << block_bits) + 2);
    for (const std::vector<std::uint32_t>& list : places) {
        for (const std::uint32_t bucket : list) ++starts_[bucket + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::vector<std::uint32_t>& list : places) {
        for (std::uint32_t& place : list) place = starts_[place + 1]++;
    }
    spots_.resize(count);
    photons_.resize(count);
    tbb::parallel_for(std::size_t{0}, lists.size(), [&](std::size_t i) {
        for (std::size_t k = 0; k < lists[i].size(); ++k) {
            const auto& [place, bounces, photon] = lists[i][k];
            spots_[places[i][k]] = {place.position, (place.normal * normal_scale).as<std::int8_t>(),
                                    static_cast<std::uint8_t>(place.slice), bounces, mean_of(photon.flux)};
            photons_[places[i][k]] = photon;
        }
    });
}

}  // namespace smear
