#include "loader/read_links.hpp"

#include "loader/read_motion.hpp"

namespace smear {
namespace {

std::unique_ptr<Link> read_link(const JsonCursor& json, bool has_own_start, const ReadContext& reading) {
    auto link = std::make_unique<Link>(Link{.target_name = std::string(json.at("target").string()),
                                            .offset = json.vec3("offset", {}),
                                            .chase = {.start = json.number("start", reading.timeline.start),
                                                      .half_life = json.number("half_life", 0, NumberRange::any()),
                                                      .snap = json.number("snap", 0, NumberRange::any())},
                                            .has_own_start = has_own_start});
    if (const std::optional<JsonCursor> spring = json.find("spring")) {
        if (json.has("half_life")) spring->fail("half_life and spring exclude each other; keep one of the two");
        if (spring->is_object()) spring->allow_keys({"preset", "tension", "friction"});
        link->chase.spring = read_spring(*spring);
    }
    return link;
}

}  // namespace

std::unique_ptr<Link> read_follow(const JsonCursor& json, bool has_own_start, const ReadContext& reading) {
    json.allow_keys({"target", "offset", "half_life", "spring", "start", "snap"});
    return read_link(json, has_own_start, reading);
}

std::unique_ptr<Link> read_aim(const JsonCursor& json, bool has_own_start, const ReadContext& reading) {
    json.allow_keys({"target", "half_life", "start"});
    return read_link(json, has_own_start, reading);
}

}  // namespace smear
