#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smear/image.hpp"

namespace smear {

inline constexpr int reference_format = 1;

/// A file beside `scene`, such as `orbit.reference.0012.exr`.
std::filesystem::path beside_scene(const std::filesystem::path& scene, std::string_view role, int frame,
                                   std::string_view extension);
std::filesystem::path reference_path(const std::filesystem::path& scene, int frame);
/// The name of the scene, less `.json`, if `file` is named as a reference is.
std::optional<std::string> scene_of_reference(const std::filesystem::path& file);
/// The frames that have a reference, in order.
std::vector<int> referenced_frames(const std::filesystem::path& scene);

struct Reference {
    Image image;
    int samples_per_pixel = 0;
    /// The pixels are linear, and show nothing of this. References from 1.1.0 and before lack it.
    std::optional<Display> display;
};

/// Such as "exposure is 1 and the reference has 0". Empty if they are the same.
std::string display_changes(const Display& display, const Display& of_reference);

/// Stores a result of `render_with_noise`, with no more digits than the test uses.
void write_reference(const std::filesystem::path& file, Image image, const Display& display);
/// Throws an `InputError` that starts with `name`, unless the bytes are a whole reference of a known format.
Reference decode_reference(std::string_view bytes, const std::string& name);

}  // namespace smear
