#pragma once

namespace smear {

/// Which ways of finding an emitter count. All three give the same picture, which tests rely on, but that only light
/// samples find a point.
enum class LightStrategy { mis, lights_only, bsdf_only };

}  // namespace smear
