#pragma once

#include <filesystem>
#include <string_view>

namespace smear {

/// Throws an `InputError` that names the format of a model that should be OBJ, if it is a known other one.
void refuse_other_models(std::string_view bytes, const std::filesystem::path& file);
/// The same for one that should be glTF.
void refuse_as_gltf(std::string_view bytes, const std::filesystem::path& file);

}  // namespace smear
