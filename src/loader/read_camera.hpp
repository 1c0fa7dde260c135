#pragma once

#include "loader/read_links.hpp"

namespace smear {

/// `camera` must stay where it is until `references` are resolved.
void read_camera(const JsonCursor& json, const Reading& reading, NodeReferences& references, CameraSetup& camera);

}  // namespace smear
