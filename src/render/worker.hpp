#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "integrator/path_tracer.hpp"

namespace smear {

/// What one thread keeps from tile to tile.
struct Worker {
    PathTracer tracer;
    std::vector<PixelSamples> pixels;
    std::vector<SampleColor> colors{PathTracer::capacity};
    std::vector<FirstHit> hits{PathTracer::capacity};
    std::vector<float> pass_values;
    std::uint32_t queued = 0;
};

using Workers = tbb::enumerable_thread_specific<Worker>;

/// One frame, and the threads that trace it.
struct TracedFrame {
    const Frame& frame;
    const RenderSettings& settings;
    int number;
    Workers& workers;

    [[nodiscard]] double pixel_count() const { return double{1} * settings.width * settings.height; }
    [[nodiscard]] double path_count() const { return pixel_count() * settings.max_samples; }
};

}  // namespace smear
