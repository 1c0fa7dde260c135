#pragma once

#include <span>
#include <string>

#include "smear/image.hpp"

namespace smear {

struct PartialRender {
    /// For messages.
    std::string name;
    Image image;
};

/// The render that has the samples of all `parts`.
/// Throws `InputError` if they overlap, or are not flat renders of one frame of one scene.
Image merge_renders(std::span<const PartialRender> parts);

}  // namespace smear
