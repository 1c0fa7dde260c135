#pragma once

namespace smear {

/// Which sampling techniques contribute direct light. All three converge to the same image, which tests rely on, except
/// that BSDF sampling cannot find delta lights.
enum class LightStrategy { mis, lights_only, bsdf_only };

}  // namespace smear
