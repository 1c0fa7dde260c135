#pragma once

namespace smear {

/// `frame` cleans each frame alone, and `film` then steadies it against its neighbours.
enum class Denoise { off, frame, film };

}  // namespace smear
