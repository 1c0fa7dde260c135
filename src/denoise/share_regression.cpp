#include "denoise/share_regression.hpp"

#include <cstring>

#include "math/simd.hpp"

namespace smear {
namespace {

constexpr std::size_t regressor_count = 6;
using Regressors = std::array<float, regressor_count>;
using Covariance = std::array<std::array<double, regressor_count>, regressor_count>;

/// Half the side of a window, in pixels, for each pass.
constexpr std::array window_reaches{40, 14, 5};
/// A regressor that varies by less than the root of this, beside its own size, gets no slope.
constexpr double ridge = 2e-3;
/// A fit must explain this many times what noise would.
constexpr float significance = 4;

Float4 four_at(const float* values) {
    Float4 four;
    std::memcpy(&four, values, sizeof four);
    return four;
}

/// By Gauss-Jordan elimination. The matrix is positive definite.
Covariance inverse_of(Covariance matrix) {
    for (std::size_t i = 0; i < regressor_count; ++i) {
        const double per_pivot = 1 / std::exchange(matrix[i][i], 1);
        for (double& value : matrix[i]) value *= per_pivot;
        for (std::size_t row = 0; row < regressor_count; ++row) {
            const double factor = row == i ? 0 : std::exchange(matrix[row][i], 0);
            for (std::size_t k = 0; k < regressor_count; ++k) matrix[row][k] -= factor * matrix[i][k];
        }
    }
    return matrix;
}

}  // namespace

/// The pixels within `reach` of a point, weighted by a tent. Those of all the points of a grid of that spacing sum
/// to 1.
class ShareFit::Window {
public:
    Window(const ShareFit& fit, const Grid<Regressors>& regressors, int center_x, int center_y, int reach)
        : fit_(fit),
          regressors_(regressors),
          center_x_(center_x),
          center_y_(center_y),
          reach_(reach),
          sums_(fit.stride_ / 4) {}

    /// Adds its fit of what `fitted_` leaves to `next`.
    void add_fit(bool is_first, std::vector<float>& next) {
        if (!gather()) return;
        solve(is_first);
        for_each_tap([&](std::size_t pixel, float tent) {
            Regressors x = centered(pixel);
            for (float& value : x) value *= tent;
            for (std::size_t k = 0; k < sums_.size(); ++k) {
                float* out = &next[pixel * fit_.stride_ + 4 * k];
                Float4 sum = four_at(out);
                for (std::size_t i = 0; i < regressor_count; ++i) sum += sums_[k].by_regressor[i] * x[i];
                std::memcpy(out, &sum, sizeof sum);
            }
        });
    }

private:
    /// For four planes, with the weight w and the residual r.
    struct Sums {
        /// The sums of w r x, and later the coefficients.
        std::array<Float4, regressor_count> by_regressor{};
        /// The sums of w r² and of (w r)².
        Float4 squares{};
        Float4 weighted_squares{};
    };

    template <class Visit>
    void for_each_tap(const Visit& visit) const {
        const auto tent = [this](int offset) {
            return 1 - abs(static_cast<float>(offset) + 0.5F) / static_cast<float>(reach_);
        };
        for (int y = max(center_y_ - reach_, 0); y < min(center_y_ + reach_, regressors_.height); ++y) {
            for (int x = max(center_x_ - reach_, 0); x < min(center_x_ + reach_, regressors_.width); ++x)
                visit(regressors_.index(x, y), tent(x - center_x_) * tent(y - center_y_));
        }
    }

    /// A pixel that lies far from those that the window was fitted to is not extrapolated to.
    [[nodiscard]] Regressors centered(std::size_t pixel) const {
        constexpr float farthest = 8;
        Regressors x = regressors_.values[pixel];
        for (std::size_t i = 1; i < regressor_count; ++i) x[i] = min((x[i] - means_[i]) * scales_[i], farthest);
        return x;
    }

    /// Returns whether any pixel counts.
    bool gather() {
        for_each_tap([&](std::size_t pixel, float tent) {
            for (std::size_t i = 0; i < regressor_count; ++i)
                means_[i] += regressors_.values[pixel][i] * (tent * fit_.weights.values[pixel]);
        });
        total_ = means_[0];
        if (!(total_ > 1e-6F)) return false;
        for (float& mean : means_) mean /= total_;
        // These two are in units of the light.
        for (const std::size_t i : {1, 2}) scales_[i] = means_[i] > 1e-30F ? 1 / means_[i] : 0;
        std::array<Regressors, regressor_count> products{};
        for_each_tap([&](std::size_t pixel, float tent) {
            const float weight = tent * fit_.weights.values[pixel];
            const Regressors x = centered(pixel);
            for (std::size_t i = 0; i < regressor_count; ++i) {
                for (std::size_t j = 0; j < regressor_count; ++j) products[i][j] += x[i] * weight * x[j];
            }
            for (std::size_t k = 0; k < sums_.size(); ++k) {
                const std::size_t at = pixel * fit_.stride_ + 4 * k;
                const Float4 residual = four_at(&fit_.traced_[at]) - four_at(&fit_.fitted_[at]),
                             weighted = residual * weight;
                for (std::size_t i = 0; i < regressor_count; ++i) sums_[k].by_regressor[i] += weighted * x[i];
                sums_[k].squares += weighted * residual;
                sums_[k].weighted_squares += weighted * weighted;
            }
        });
        for (std::size_t i = 0; i < regressor_count; ++i) {
            std::ranges::copy(products[i], covariance_[i].begin());
            if (i > 0) covariance_[i][i] += ridge * total_;
        }
        return true;
    }

    void solve(bool keeps_all) {
        const Covariance inverse = inverse_of(covariance_);
        // The effective number of parameters, which is the trace of the hat matrix.
        double freedom = regressor_count;
        for (std::size_t i = 1; i < regressor_count; ++i) freedom -= ridge * total_ * inverse[i][i];
        for (Sums& own : sums_) {
            std::array<Float4, regressor_count> coefficients{};
            Float4 explained{};
            for (std::size_t i = 0; i < regressor_count; ++i) {
                for (std::size_t j = 0; j < regressor_count; ++j)
                    coefficients[i] += own.by_regressor[j] * static_cast<float>(inverse[i][j]);
                explained += coefficients[i] * own.by_regressor[i];
            }
            const Float4 by_noise =
                own.weighted_squares * (1.0F - explained / own.squares) * static_cast<float>(freedom / total_);
            Float4 kept{1, 1, 1, 1};
            for (int lane = 0; !keeps_all && lane < 4; ++lane)
                kept[lane] = within(1 - significance * by_noise[lane] / explained[lane], 0, 1);
            for (std::size_t i = 0; i < regressor_count; ++i) own.by_regressor[i] = coefficients[i] * kept;
        }
    }

    const ShareFit& fit_;
    const Grid<Regressors>& regressors_;
    int center_x_, center_y_, reach_;
    Regressors means_{};
    Regressors scales_{1, 1, 1, 1, 1, 1};
    float total_ = 0;
    Covariance covariance_{};
    std::vector<Sums> sums_;
};

ShareFit::ShareFit(int width, int height, std::size_t planes)
    : weights(width, height),
      stride_((planes + 3) / 4 * 4),
      traced_(weights.values.size() * stride_),
      fitted_(traced_.size()) {}

void ShareFit::run(const Grid<Rgb>& clean, const FeatureBuffers& features, int color) {
    const auto regressors = Grid<Regressors>::of(clean.width, clean.height, [&](std::size_t i) {
        const float per_light = 1 / max(clean.values[i][color], 1e-12F);
        const auto& [x, y, z] = features.normal.values[i];
        return Regressors{1, per_light, features.albedo.values[i][color] * per_light, x, y, z};
    });
    for (const int reach : window_reaches) {
        std::vector<float> next = fitted_;
        const int columns = clean.width / reach + 2, rows = clean.height / reach + 2;
        // The windows of every second row do not overlap.
        for (const int first_row : {0, 1}) {
            for_each_row((rows - first_row + 1) / 2, [&](int row) {
                for (int column = 0; column < columns; ++column)
                    Window(*this, regressors, column * reach, (first_row + 2 * row) * reach, reach)
                        .add_fit(reach == window_reaches.front(), next);
            });
        }
        fitted_ = std::move(next);
    }
}

}  // namespace smear
