#include "denoise/reprojection.hpp"

namespace smear {
namespace {

/// The tolerance of the depth test in log2 units, which is about 3% of the depth.
constexpr float depth_slack = 0.045F;

/// Catmull-Rom's weights for the four pixels around a place that is `t` past the second.
Float4 cubic_weights(float t) {
    return ((Float4{-0.5F, 1.5F, -1.5F, 0.5F} * t + Float4{1, -2.5F, 2, -0.5F}) * t + Float4{-0.5F, 0, 0.5F, 0}) * t +
           Float4{0, 1, 0, 0};
}

Float4 tones_at(const CleanFrame& frame, Vec2<int> pixel, Vec2<float> offset) {
    if (offset.x == 0 && offset.y == 0) return CleanFrame::floats(frame.tones(pixel.x, pixel.y));
    const int left = pixel.x - (offset.x < 0 ? 2 : 1), top = pixel.y - (offset.y < 0 ? 2 : 1);
    const Float4 across = cubic_weights(offset.x < 0 ? offset.x + 1 : offset.x),
                 down = cubic_weights(offset.y < 0 ? offset.y + 1 : offset.y);
    // The sum is of differences, so that an even colour stays exactly as it is.
    const Float4 middle = CleanFrame::floats(frame.tones(pixel.x, pixel.y));
    Float4 sum{};
    for (int j = 0; j < 4; ++j) {
        Float4 row{};
        for (int i = 0; i < 4; ++i)
            row += (CleanFrame::floats(frame.tones.clamped(left + i, top + j)) - middle) * across[i];
        sum += row * down[j];
    }
    return middle + sum;
}

/// The depth test: whether that log depth is within the range of the pixel's 3 x 3 neighbourhood.
bool shows_depth(const CleanFrame& frame, Vec2<int> pixel, float depth) {
    if (abs(frame.depths(pixel.x, pixel.y) - depth) <= depth_slack) return true;
    float nearest = infinity_f, farthest = -infinity_f;
    for (int y = pixel.y - 1; y <= pixel.y + 1; ++y) {
        for (int x = pixel.x - 1; x <= pixel.x + 1; ++x) {
            nearest = min<float>(nearest, frame.depths.clamped(x, y));
            farthest = max<float>(farthest, frame.depths.clamped(x, y));
        }
    }
    return depth >= nearest - depth_slack && depth <= farthest + depth_slack;
}

}  // namespace

Reprojector::Reprojector(const CleanFrame& frame, int side, int x, int y)
    : frame_(&frame),
      side_(side),
      pixel_{x, y},
      own_tones_(CleanFrame::floats(frame.tones(x, y))),
      own_noise_(frame.noise(x, y)) {}

Reprojection Reprojector::step_to(const CleanFrame& next) {
    if (!exists_) return {};
    const auto& [right, down, depth] = frame_->motions[side_](pixel_.x, pixel_.y);
    const Vec2<float> shift{offset_.x + right, offset_.y + down};
    const Vec2<float> whole{std::floor(shift.x + 0.5F), std::floor(shift.y + 0.5F)};
    pixel_ = {pixel_.x + static_cast<int>(whole.x), pixel_.y + static_cast<int>(whole.y)};
    offset_ = {shift.x - whole.x, shift.y - whole.y};
    frame_ = &next;
    exists_ = depth.isFinite() && pixel_.x >= 0 && pixel_.x < next.tones.width && pixel_.y >= 0 &&
              pixel_.y < next.tones.height;
    if (!exists_) return {};
    is_hidden_ = is_hidden_ || !shows_depth(next, pixel_, depth);
    return {tones_at(next, pixel_, offset_) - own_tones_,
            min<float>(own_noise_, next.noise(pixel_.x, pixel_.y)),
            true,
            is_hidden_,
            {static_cast<float>(pixel_.x) + offset_.x, static_cast<float>(pixel_.y) + offset_.y}};
}

void dilate_motion_vectors(CleanFrame& frame) {
    for (Grid<Half3>& motions : frame.motions) {
        Grid<Half3> widened(motions.width, motions.height);
        for_each_row(motions.height, [&](int y) {
            for (int x = 0; x < motions.width; ++x) {
                float nearest = frame.depths(x, y) - depth_slack;
                widened(x, y) = motions(x, y);
                for (int k = 0; k < 9; ++k) {
                    const int other_x = x + k % 3 - 1, other_y = y + k / 3 - 1;
                    const float depth = frame.depths.clamped(other_x, other_y);
                    if (!(depth < nearest)) continue;
                    nearest = depth;
                    widened(x, y) = motions.clamped(other_x, other_y);
                }
            }
        });
        motions = std::move(widened);
    }
}

}  // namespace smear
