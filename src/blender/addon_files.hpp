#pragma once

#include <string_view>
#include <vector>

namespace smear {

struct AddonFile {
    std::string_view name;
    std::string_view text;
};

/// The modules of blender/smear_blender, which the build puts into the program.
std::vector<AddonFile> addon_files();

}  // namespace smear
