#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// An object without a name takes that of the nearest node above it that has one. Its asset is the one that a node
/// gives it, or else the topmost name above it.
enum class Named { objects, assets, materials };

/// Names and numbers for a scene's objects or its materials. Those with one name share a number, and numbers count from
/// 1 in the order of the scene.
class ObjectNames {
public:
    explicit ObjectNames(const Scene& scene, Named named = Named::objects);

    [[nodiscard]] std::uint32_t number_of(std::uint32_t object) const { return by_object_[object]; }
    [[nodiscard]] const std::map<std::string, std::uint32_t>& numbers() const { return by_name_; }
    /// Those numbers as a JSON object.
    [[nodiscard]] std::string json() const;

private:
    std::vector<std::uint32_t> by_object_;
    std::map<std::string, std::uint32_t> by_name_;
};

}  // namespace smear
