#pragma once

#include "geometry/mesh.hpp"
#include "guiding/point_tree.hpp"

namespace smear {

/// One scattering of a pilot path. Light is the mean of the channels, as it reached the pixel.
struct PathVertex : OrientedPoint {
    /// The cell of its path's pixel, which a `PathLog` gives as the slot of its sample.
    std::uint32_t pixel = 0;
    /// The index of that path's next vertex, if there is one.
    std::uint32_t next = no_index;
    /// The largest channel of the throughput on arrival, and on leaving, which is 0 if the path ended here.
    float arriving = 0;
    float leaving = 0;
    /// The probabilities of its light samples and of going on.
    float direct_chance = 1;
    float onward_chance = 1;
    /// The light of its light samples and photons, and all that its ray led to.
    float direct = 0;
    float onward = 0;

    Vec3f direction;
    float distance = infinity_f;
    float bsdf_pdf = 0;
    /// That pdf over the one that the direction was drawn with.
    float correction = 1;
    /// Its direction could have been guided.
    bool is_broad = false;
    /// As in `CausticVertex8`: it could gather photons, and it bent the ray of a vertex that could.
    bool receives = false;
    bool casts = false;
    bool is_on_curve = false;
};

/// How much an error counts in each part of the picture: 1 over the brightness, which is taken to be no lower than a
/// dark grey.
struct PixelWeights {
    int columns = 1;
    int rows = 1;
    /// The cells in each pixel of the picture.
    Vec2f scale;
    std::vector<float> weights{1};

    [[nodiscard]] float at(std::uint32_t x, std::uint32_t y) const {
        const auto cell = [](std::uint32_t pixel, float own_scale, int count) {
            return min(static_cast<int>(static_cast<float>(pixel) * own_scale), count - 1);
        };
        return weights[cell(y, scale.y, rows) * columns + cell(x, scale.x, columns)];
    }
};

/// The paths of a few pixels spread over a frame, which tell where its light comes from.
struct PilotPaths {
    static constexpr std::uint32_t samples_per_pixel = 32;

    std::vector<PathVertex> vertices;
    PixelWeights weights;
    /// The variance of a sample that makes the pixels as noisy as they will be, times their squared weights.
    double variance = 0;

    /// The second moment of the light that a path's first broad scattering finds, over the squared brightness around
    /// its pixel. It is high even where so few paths find the light that most of these pixels are black.
    double onward_moment = 0;

    [[nodiscard]] double path_count() const { return double{samples_per_pixel} * weights.columns * weights.rows; }
    [[nodiscard]] float weight_of(const PathVertex& vertex) const { return weights.weights[vertex.pixel]; }
};

}  // namespace smear
