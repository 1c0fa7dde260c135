#pragma once

#include "json/json_cursor.hpp"
#include "lights/light.hpp"

namespace smear {

/// What a node hands down to those below it.
struct Inherited {
    /// Whether camera rays see it.
    bool visible = true;
    /// Null for the usual ones.
    std::shared_ptr<const RayRules> rules;
};

/// Adds a node's `visible`, `visible_to`, `holdout`, `lights`, `light_group` and `asset`.
Inherited read_rules(const JsonCursor& node, Inherited above);

/// The `RayKind`s that an object's `visible_to` leaves out.
std::uint32_t read_unseen_by(const JsonCursor& object);

/// What a light's `mirrored` adds to those.
std::uint32_t read_mirroring(const JsonCursor& light);

/// An object's `light_group`, or nothing.
std::string read_light_group(const JsonCursor& object);

/// For a light, whose node has the rules `own`.
void apply_rules(const JsonCursor& node, const Inherited& own, Light& light);

}  // namespace smear
