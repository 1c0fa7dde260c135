// Where a shape or a light departs from physics: which rays see it, what it lights, and which passes it is in.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/place.hpp"
#include "materials/graph/points.hpp"

namespace smear {

/// What a light or a glowing shape lights: the shapes at or below the nodes of these names, or else all others.
struct LightLink {
    bool is_only = true;
    std::vector<std::string> names;
    Place place = "lights";
};

struct RayRules {
    static constexpr std::uint32_t scattered =
        RayKind::diffuse | RayKind::glossy | RayKind::transmission | RayKind::volume;

    /// The `RayKind`s that do not see it. For a light, `shadow` means that nothing shadows it. Only a light may have
    /// `singular`.
    std::uint32_t unseen_by = 0;
    /// The camera sees a hole in the picture where the shape is.
    bool is_holdout = false;
    /// Null if it lights everything.
    std::shared_ptr<const LightLink> link;
    /// Its names in the passes `light_groups` and `cryptomatte_asset`, or nothing for the usual ones.
    std::string light_group;
    std::string asset;
};

/// Light linking, as a table. The shapes that the same links light are one class of receivers. Media, and the shapes
/// that no link names, are class 0.
class LightLinking {
public:
    /// A path carries its class in this many bits.
    static constexpr unsigned class_bits = 16;

    /// `links` are distinct.
    explicit LightLinking(std::vector<const LightLink*> links = {});

    [[nodiscard]] bool empty() const { return links_.empty(); }
    /// Returns `no_index` for null.
    [[nodiscard]] std::uint32_t number_of(const LightLink* link) const;
    /// The class of the shapes that are as those of `receiver`, but are named by that link too.
    [[nodiscard]] std::uint32_t class_with(std::uint32_t receiver, std::uint32_t link);

    [[nodiscard]] bool lights(std::uint32_t link, std::uint32_t receiver) const {
        return link == no_index || std::ranges::binary_search(classes_[receiver], link) == links_[link]->is_only;
    }
    /// The union of the `receiver_bit`s of the classes that a link lights.
    [[nodiscard]] std::uint32_t receiver_bits(std::uint32_t link) const;
    static constexpr std::uint32_t receiver_bit(std::uint32_t receiver) { return 1U << receiver % 32; }

private:
    std::vector<const LightLink*> links_;
    std::map<const LightLink*, std::uint32_t> numbers_;
    /// For each class, the links that name it, in order.
    std::vector<std::vector<std::uint32_t>> classes_{1};
    std::map<std::vector<std::uint32_t>, std::uint32_t> known_{{{}, 0}};
};

}  // namespace smear
