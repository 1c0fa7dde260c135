#include "denoise/pyramid.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace smear {
namespace {

TEST(Pyramid, SharesOutExactlyWhatItSummedAtAnySize) {
    std::mt19937 random(3);
    for (const auto& [width, height] : {std::pair{1, 1}, {2, 1}, {1, 7}, {5, 4}, {16, 9}, {33, 2}}) {
        Grid<float> picture(width, height);
        for (float& value : picture.values) value = static_cast<float>(random() % 100);
        const Grid<float> sums = downsampled(picture),
                          areas = downsampled(width, height, [](std::size_t) { return 1.0F; }),
                          means = Grid<float>::of(sums.width, sums.height,
                                                  [&](std::size_t i) { return sums.values[i] / areas.values[i]; });
        double shared = 0;
        for (int i = 0; i < width * height; ++i) shared += upsampled(means, i % width, i / width);
        EXPECT_NEAR(shared, std::accumulate(picture.values.begin(), picture.values.end(), 0.0), 0.01) << width;
    }
}

}  // namespace
}  // namespace smear
