#pragma once

#include <Imath/half.h>

#include <memory>
#include <span>

#include "denoise/grid.hpp"

namespace smear {

/// Whether this build has Open Image Denoise.
bool can_denoise();
/// Throws an `InputError` that says how to add it, unless it has.
void require_denoiser();

using Half3 = std::array<Imath::half, 3>;

/// The usual brightness of a picture that is well exposed.
inline constexpr float middle_grey = 0.18F;

/// Open Image Denoise, for one picture at a time.
class FrameFilter {
public:
    /// It works on that many of oneTBB's threads. Throws as `require_denoiser` does.
    explicit FrameFilter(int threads);
    ~FrameFilter();

    struct Picture {
        const Grid<Rgb>& color;
        const Grid<Half3>& albedo;
        const Grid<Half3>& normal;
        /// The usual brightness of its light. It has none if its values are a matte's, from 0 to 1.
        std::optional<float> key;
    };
    /// Throws `Cancelled` if a stop is requested meanwhile.
    [[nodiscard]] Grid<Rgb> cleaned(const Picture& picture);

private:
    struct Device;
    std::unique_ptr<Device> device_;
};

}  // namespace smear
