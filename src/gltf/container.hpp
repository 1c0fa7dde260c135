#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace smear::gltf {

/// The parts of a file's bytes.
struct Container {
    std::string_view json;
    /// The binary chunk of a .glb.
    std::optional<std::string_view> binary;
};

bool is_glb(std::string_view bytes);

/// Whatever is not a .glb is all JSON. Throws an `InputError` that starts with `name`.
Container open_container(std::string_view bytes, const std::string& name);

}  // namespace smear::gltf
