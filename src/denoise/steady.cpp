#include "denoise/steady.hpp"

namespace smear {

Grid<Float4> steadied(const CleanFrame& frame, const Neighbourhood&) {
    return Grid<Float4>::of(frame.tones.width, frame.tones.height,
                            [&](std::size_t i) { return CleanFrame::floats(frame.tones.values[i]); });
}

}  // namespace smear
