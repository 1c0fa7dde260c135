#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "json/json_cursor.hpp"

namespace smear::gltf {

/// Fails unless the URI is a path or data.
void check_scheme(const JsonCursor& uri);

bool is_data_uri(std::string_view uri);
std::vector<unsigned char> decode_data_uri(const JsonCursor& uri);

/// From the folder of the URI's file, with its percent escapes undone.
std::filesystem::path path_of_uri(const JsonCursor& uri);

}  // namespace smear::gltf
