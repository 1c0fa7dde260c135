#pragma once

#include <Imath/half.h>

#include <memory>
#include <span>

#include "math/vec.hpp"

namespace smear {

/// Whether this build has Open Image Denoise.
bool can_denoise();
/// Throws an `InputError` that says how to add it, unless it has.
void require_denoiser();

using Half3 = std::array<Imath::half, 3>;

/// Open Image Denoise, for one picture at a time.
class FrameFilter {
public:
    /// It works on that many of oneTBB's threads. Throws as `require_denoiser` does.
    explicit FrameFilter(int threads);
    ~FrameFilter();

    struct Picture {
        int width = 0;
        int height = 0;
        /// Row by row, as are the guides. It is cleaned in place.
        std::span<Rgb> color;
        std::span<const Half3> albedo;
        std::span<const Half3> normal;
        /// Its values are shares from 0 to 1, and no light.
        bool is_matte = false;
    };
    /// Throws `Cancelled` if a stop is requested meanwhile.
    void clean(const Picture& picture);

private:
    struct Device;
    std::unique_ptr<Device> device_;
};

}  // namespace smear
