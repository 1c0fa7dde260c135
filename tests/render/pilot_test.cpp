#include "render/pilot.hpp"

#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "guiding/guiding_field.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

/// Of a floor under a plain sky, with those other nodes.
PilotPaths pilot_with(std::string_view nodes) {
    const TempFolder folder;
    const std::string text = fmt::format(
        R"({{"camera": {{"look_from": [0, 2, 3], "look_at": [0, 0, 0], "vfov": 40}}, "environment": {{"color": 1}},
        "graph": [{{"type": "box", "size": [50, 1, 50]}}{}]}})",
        nodes);
    const Scene scene = load_scene(folder.write("s.json", text)).whole;
    const PreparedScene prepared(scene, {});
    const Frame frame(prepared, {TimeSpan{0, 0}}, 1e6);
    const RenderSettings settings{.width = 64, .height = 64, .max_samples = 256};
    Workers workers;
    return trace_pilot({frame, settings, 0, workers}, 16384, 0, {});
}

TEST(Pilot, CountsTheCostOfLightSamplesOnlyWhereThereAreAny) {
    const PilotPaths unlit = pilot_with(""),
                     lit = pilot_with(R"(, {"type": "point", "intensity": 1, "transform": {"translate": [0, 9, 0]}})");
    EXPECT_LT(cost_of(unlit), 0.9 * cost_of(lit));
}

}  // namespace
}  // namespace smear
