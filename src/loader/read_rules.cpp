#include "loader/read_rules.hpp"

#include "scene/passes.hpp"

namespace smear {
namespace {

std::shared_ptr<const LightLink> read_light_link(const JsonCursor& json) {
    json.allow_keys({"only", "except"});
    if (json.has("only") == json.has("except"))
        json.fail(R"(needs one of "only" and "except", with a list of nodes' names)");
    const JsonCursor names = json.at(json.has("only") ? "only" : "except");
    LightLink link{json.has("only"), {}, names.place()};
    for (const JsonCursor& name : names.items()) link.names.emplace_back(name.string());
    return std::make_shared<const LightLink>(std::move(link));
}

}  // namespace

std::uint32_t read_unseen_by(const JsonCursor& object) {
    static constexpr auto names =
        std::to_array<std::string_view>({"camera", "diffuse", "glossy", "transmission", "volume", "shadow"});
    static constexpr std::array kinds{RayKind::camera,       RayKind::diffuse, RayKind::glossy,
                                      RayKind::transmission, RayKind::volume,  RayKind::shadow};
    const std::optional<JsonCursor> list = object.find("visible_to");
    if (!list) return 0;
    std::uint32_t unseen_by = RayKind::camera | RayRules::scattered | RayKind::shadow;
    for (const JsonCursor& name : list->items()) unseen_by &= ~kinds[name.choice_index(names)];
    return unseen_by;
}

std::uint32_t read_mirroring(const JsonCursor& light) {
    return light.boolean("mirrored", true) ? 0 : RayKind::singular;
}

std::string read_light_group(const JsonCursor& object) {
    const std::optional<JsonCursor> json = object.find("light_group");
    if (!json) return {};
    const std::string_view name = json->string();
    json->blaming([&] { check_layer_name(name); });
    return std::string(name);
}

Inherited read_rules(const JsonCursor& node, Inherited above) {
    const std::uint32_t unseen_by = read_unseen_by(node);
    above.visible = node.boolean("visible", true) && (unseen_by & RayKind::camera) == 0 && above.visible;
    if ((unseen_by & ~RayKind::camera) == 0 && !node.boolean("holdout", false) && !node.has("lights") &&
        !node.has("light_group") && !node.has("asset"))
        return above;
    RayRules rules = above.rules ? *above.rules : RayRules{};
    rules.unseen_by |= unseen_by & ~RayKind::camera;
    rules.is_holdout |= node.boolean("holdout", false);
    if (const std::optional<JsonCursor> link = node.find("lights")) rules.link = read_light_link(*link);
    if (node.has("light_group")) rules.light_group = read_light_group(node);
    if (node.has("asset")) rules.asset = node.at("asset").string();
    return {above.visible, std::make_shared<const RayRules>(std::move(rules))};
}

void apply_rules(const JsonCursor& node, const Inherited& own, Light& light) {
    const bool is_seen = node.has("visible_to") && own.visible;
    light.rules.unseen_by =
        (is_seen ? 0 : RayKind::camera) | (node.boolean("shadows", true) ? 0 : RayKind::shadow) | read_mirroring(node);
    if (own.rules) light.inherit(*own.rules);
}

}  // namespace smear
