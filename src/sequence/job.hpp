#pragma once

#include "sequence/outputs.hpp"
#include "sequence/plan.hpp"
#include "sequence/reporter.hpp"

namespace smear {

struct FrameRecord {
    std::string layer;
    int frame = 0;
    FrameStats stats;
    double write_seconds = 0;
    /// Of the process so far.
    std::uint64_t peak_memory_bytes = 0;
};

struct JobResult {
    std::vector<FrameRecord> rendered;
    std::size_t kept_frames = 0;
    double encode_seconds = 0;
};

/// Renders and writes the frames, each while the one before is being written, and then encodes any videos.
JobResult run_job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter);

}  // namespace smear
