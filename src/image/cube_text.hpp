#pragma once

#include <string>
#include <string_view>

namespace smear {

/// A .cube file as OpenColorIO needs it, with no byte-order mark and with a line feed after each line. Throws an
/// `InputError` that starts with `name` for what that would misread, such as 0,5, which it takes for 0.
std::string plain_cube_text(std::string_view bytes, const std::string& name);

}  // namespace smear
