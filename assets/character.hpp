#pragma once

#include <string>

namespace smear {

/// A .glb of a fox in a striped jumper, 1.3 units tall, which runs on the spot for two seconds and blinks.
/// It has about 700 * `detail`^2 triangles.
std::string make_character(int detail);

}  // namespace smear
