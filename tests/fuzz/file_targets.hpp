#pragma once

// Fuzz targets for files that are checked without a scene. Each throws as `fuzz_target` describes.

#include <stdexcept>
#include <string_view>

namespace smear {

inline void insist(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

void fuzz_ies(std::string_view bytes);
void fuzz_image(std::string_view bytes);
/// Each "~~" stands for 1,024 zeros, since the smallest tree has 300,000 of them. Does nothing without NanoVDB.
void fuzz_nvdb(std::string_view bytes);

}  // namespace smear
