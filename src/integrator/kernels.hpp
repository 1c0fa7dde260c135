#pragma once

// The code that traces paths is compiled once for each instruction set, and all copies read the same data.

#include <string_view>
#include <vector>

#include "integrator/path_tracer.hpp"

namespace smear {

/// The arguments of `PathTracer::trace`.
struct TraceJob {
    const Frame& frame;
    const RenderSettings& settings;
    int frame_number;
    std::span<const PixelSamples> pixels;
    std::span<SampleColor> colors;
    std::span<FirstHit> first_hits;
    /// If not empty, these are traced in place of `pixels`.
    std::span<const PinholeRay> pinhole_rays;
    PassSamples passes = {};
    Guidance guidance = {};
    /// If not null, these are traced, and no paths.
    const PhotonJob* photons = nullptr;
};

/// The kernel's entry point, for the instruction set that the caller was compiled for.
RayCounts trace_paths(PathTracer::Scratch& scratch, const TraceJob& job);

struct Kernel {
    std::string_view name;
    decltype(&trace_paths) trace;
};

/// Returns the kernels of this build that the processor can run, the fastest first.
std::vector<Kernel> usable_kernels();

/// The fastest, or the one that the environment variable SMEAR_KERNEL names. Throws `InputError` for any other name.
const Kernel& chosen_kernel();

}  // namespace smear
