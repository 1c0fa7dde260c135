#include "loader/read_links.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "loader/read_motion.hpp"

namespace smear {
namespace {

std::unique_ptr<Link> read_link(const JsonCursor& json, bool has_own_start, const Reading& reading,
                                NodeReferences& references) {
    auto link = std::make_unique<Link>(Link{.offset = json.vec3("offset", {}), .has_own_start = has_own_start});
    references.add(json.at("target"), link->target);
    ChaseSettings& chase = link->chase;
    chase = {.start = json.number("start", reading.timeline.start),
             .half_life = json.number("half_life", 0, NumberRange::not_negative()),
             .snap = json.number("snap", 0, NumberRange::not_negative()),
             .place = json.location()};
    if (const std::optional<JsonCursor> spring = json.find("spring")) {
        if (json.has("half_life")) spring->fail("half_life and spring exclude each other; keep one of the two");
        if (spring->is_object()) spring->allow_keys({"preset", "tension", "friction"});
        // Beyond these, steps of 1 ms are unstable.
        chase.spring = read_spring(*spring, {0, 1e6, true}, {0, 1000});
    }
    const double seconds = reading.timeline.shutter(reading.timeline.last_frame()).span().end - chase.start;
    if (chase.lags() && seconds > StepClock::longest_seconds) {
        json.fail(fmt::format(
            "would run for {:.6g} s, beyond the limit of 3600 s; give it a later start, or shorten the shot", seconds));
    }
    return link;
}

[[noreturn]] void refuse_node_name(std::string_view name, std::size_t matches, std::vector<std::string_view> names) {
    if (matches > 1)
        throw InputError(
            fmt::format(R"("{}" is ambiguous: {} nodes have that name; rename all but one)", name, matches));
    std::erase(names, "");
    throw InputError(
        fmt::format(R"(no node is named "{}"; {})", name, names.empty() ? "give one that name" : suggest(name, names)));
}

}  // namespace

void NodeReferences::resolve(std::span<const NodeSetup> nodes) const {
    if (wanted_.empty()) return;
    std::unordered_multimap<std::string_view, NodeId> by_name;
    std::vector<std::string_view> names;
    for (NodeId node = 0; node < nodes.size(); ++node) {
        if (!nodes[node].name.empty()) by_name.emplace(names.emplace_back(nodes[node].name), node);
    }
    for (const auto& [json, target] : wanted_) {
        const std::string_view name = json.string();
        if (by_name.count(name) != 1) json.blaming([&] { refuse_node_name(name, by_name.count(name), names); });
        *target = by_name.find(name)->second;
    }
}

NodeId find_node(const Rig& rig, std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(rig.size());
    for (NodeId node = 0; node < rig.size(); ++node) names.emplace_back(rig.setup(node).name);
    const auto matches = static_cast<std::size_t>(name.empty() ? 0 : std::ranges::count(names, name));
    if (matches != 1) refuse_node_name(name, matches, names);
    return static_cast<NodeId>(std::ranges::find(names, name) - names.begin());
}

std::unique_ptr<Link> read_follow(const JsonCursor& json, bool has_own_start, const Reading& reading,
                                  NodeReferences& references) {
    json.allow_keys({"target", "offset", "half_life", "spring", "start", "snap"});
    return read_link(json, has_own_start, reading, references);
}

std::unique_ptr<Link> read_aim(const JsonCursor& json, bool has_own_start, const Reading& reading,
                               NodeReferences& references) {
    json.allow_keys({"target", "half_life", "start"});
    return read_link(json, has_own_start, reading, references);
}

}  // namespace smear
