#include "loader/read_presence.hpp"

#include "animation/keying.hpp"
#include "loader/read_keys.hpp"

namespace smear {

AnimatedValue read_presence(const JsonCursor& json, const ReadContext& reading) {
    if (!json.is_object()) return json.boolean() ? 1.0 : 0.0;
    json.allow_keys({"keyframes", "loop"});
    std::vector<Key> keys;
    for (const JsonCursor& key : json.at("keyframes").items()) {
        key.allow_keys({"time", "frame", "value"});
        const double time = read_key_time(key, reading.timeline);
        keys.push_back({time, {key.at("value").boolean() ? 1.0 : 0.0}, Curve::hold()});
    }
    std::ranges::stable_sort(keys, {}, &Key::time);
    const Loop loop = json.choice("loop", Loop::clamp,
                                  {{"clamp", Loop::clamp},
                                   {"repeat", Loop::repeat},
                                   {"ping-pong", Loop::ping_pong},
                                   {"accumulate", Loop::accumulate}});
    constexpr Field field{.name = "present", .form = Field::Form::number, .range = {0, 1}};
    AnimatedValue animated = animate_by_keys(field, std::move(keys), {loop}, json.place());
    reading.tracks.push_back(written_track(json, field, animated));
    return animated;
}

}  // namespace smear
