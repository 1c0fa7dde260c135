#pragma once

namespace smear {

/// Whose defaults and conventions a scene's JSON follows. The numbers are hashed into the stamps of stored frames.
enum class Dialect { smear = 0, skewer = 1 };

}  // namespace smear
