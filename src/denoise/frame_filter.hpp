#pragma once

#include <Imath/half.h>

#include <memory>
#include <span>

#include "denoise/grid.hpp"

namespace smear {

/// Whether this build has Open Image Denoise.
bool can_denoise();
/// Throws an `InputError` that says how to add Open Image Denoise, if this build lacks it.
void require_denoiser();

using Half3 = std::array<Imath::half, 3>;

/// The key of a well-exposed image.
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
        /// The key of an HDR image, as from `key_of`. It is empty for a matte, whose values run from 0 to 1.
        std::optional<float> key;
    };
    /// Throws `Cancelled` if a stop is requested meanwhile.
    [[nodiscard]] Grid<Rgb> cleaned(const Picture& picture);

private:
    struct Device;
    std::unique_ptr<Device> device_;
};

}  // namespace smear
