#pragma once

namespace smear {

/// A rectangle of pixels, with y counting down from the top.
struct PixelRect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

}  // namespace smear
