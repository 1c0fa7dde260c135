#pragma once

// A view is a pass of up to three channels, or one layer of a pass that has several.

#include "scene/scene.hpp"
#include "smear/image.hpp"

namespace smear {

std::vector<std::string> views_of(const Scene& scene);

/// The row in `pass_table` that a view of that name would be of, or nothing.
std::optional<std::size_t> row_of_view(const std::string& view);

/// Returns a false-colour RGB picture of one view of `image`. It is black if the image lacks that layer.
Image pass_picture(const Image& image, const std::string& view);

}  // namespace smear
