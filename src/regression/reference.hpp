#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "smear/image.hpp"

namespace smear {

inline constexpr int reference_format = 1;

/// A file beside `scene`, such as `orbit.reference.0012.exr`.
std::filesystem::path beside_scene(const std::filesystem::path& scene, std::string_view role, int frame,
                                   std::string_view extension);
std::filesystem::path reference_path(const std::filesystem::path& scene, int frame);
/// The frames that have a reference, in order.
std::vector<int> referenced_frames(const std::filesystem::path& scene);

struct Reference {
    Image image;
    int samples_per_pixel = 0;
};

/// Stores a result of `render_with_noise`, with no more digits than the test uses.
void write_reference(const std::filesystem::path& file, Image image);
/// Throws an `InputError` that starts with `name`, unless the bytes are a whole reference of a known format.
Reference decode_reference(std::string_view bytes, const std::string& name);

}  // namespace smear
