#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "formats/statements.hpp"
#include "gltf/gltf_model.hpp"

namespace smear {

/// Gives the whole of a file, or throws `InputError`.
using ReadFile = std::function<std::string(const std::filesystem::path&)>;
/// Throws `InputError` if the model may not read that file, as an image or as a buffer.
using CheckAccess = std::function<void(const std::filesystem::path&, bool is_image)>;

/// Whether these are the bytes of a .glb, or of JSON that has glTF's `asset` with a `version`.
bool is_gltf(std::string_view bytes);

/// From the bytes of `file`, a .glb or .gltf. `read` fetches the buffers and images that it names, once any `check`
/// has passed them. All three functions are called on this thread alone. Throws `InputError`, as "file: /pointer:
/// cause".
GltfModel read_gltf(std::string_view bytes, const std::filesystem::path& file, const ReadFile& read, const Warn& warn,
                    const CheckAccess& check = {});

}  // namespace smear
