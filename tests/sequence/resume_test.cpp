#include "denoise/frame_filter.hpp"
#include "sequence/stamp.hpp"
#include "support/program.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

/// Eight frames over two seconds, from parts that can each be drawn again.
struct EditedScene {
    Random random;
    std::array<std::string, 8> parts;

    explicit EditedScene(std::uint64_t seed) : random(seed) {
        for (std::size_t part = 0; part < parts.size(); ++part) draw(part);
    }

    std::string track(double scale) {
        std::string keys;
        for (int i = 0; i < 3; ++i) {
            keys += fmt::format(R"({}{{"time": {}, "value": {}, "curve": "{}"}})", i == 0 ? "" : ", ", 0.75 * i,
                                random.below(3) == 0 ? 0 : scale * random.unit(),
                                std::array{"linear", "hold", "spline"}[random.below(3)]);
        }
        return R"({"keyframes": [)" + keys + "]}";
    }

    void draw(std::size_t part) {
        parts[part] = part == 0  ? random_target(random)
                      : part < 3 ? random_chain(random, 2,
                                                part == 1 ? R"("type": "box", "material": "m")" : R"("type": "sphere")")
                      : part < 7 ? track(1)
                                 : std::to_string(1.5 + 0.25 * random.below(3));
    }

    /// Draws a part again, or changes one digit of it, which most often belongs to a key.
    void edit() {
        const auto part = static_cast<std::size_t>(random.below(parts.size()));
        std::string& text = parts[part];
        const std::size_t point = text.find(R"("translate": [)", random.below(static_cast<int>(text.size()))),
                          value = text.rfind(R"("value": 0.)"), dot = text.find('.', min(point, value));
        if (dot == std::string::npos || random.below(4) == 0) return draw(part);
        text[dot + 1] = text[dot + 1] == '1' ? '6' : '1';
    }

    [[nodiscard]] std::string json() const {
        return fmt::format(R"({{"camera": {{"look_from": [0, 0, 7], "look_at": [0, 0, 0], "aperture_radius": {}}}, {},
            "animation": {{"end": {}, "fps": 4, "shutter_position": "center"}}, "environment": {{"color": 0.3}},
            "materials": {{"m": {{"type": "principled", "emission": {}, "opacity": {}}}}}, "graph": [{}, {}, {},
            {{"type": "point", "intensity": 9, "radius": {}, "transform": {{"translate": [0, 4, 2]}}}}]}})",
                           parts[3], render_block(8, 2, R"("max_depth": 2)"), parts[7], parts[4], parts[5], parts[0],
                           parts[1], parts[2], parts[6]);
    }
};

using Resume = ProgramTest;

TEST_F(Resume, RedoesOnlyTheFramesThatAKeyOfAGraphReaches) {
    const auto scene = [](std::string_view owner, double last) {
        const std::string node = fmt::format(R"({{"node": "noise", "vector": [0.3, 0.2, 0.1], "scale": {{"keyframes": [
            {{"frame": 0, "value": 9}},
            {{"frame": 1, "value": 2, "curve": "hold"}}, {{"frame": 3, "value": {}}}]}}}})",
                                             last);
        const auto own = [&](std::string_view name) { return name == owner ? node : "0.5"; };
        return fmt::format(R"({{{}}}, {}, "animation": {{"end": 1, "fps": 4}}, "environment": {{"color": {}}},
            "materials": {{"m": {{"albedo": {}}}}}, "media": {{"f": {{"sigma_a": 1, "density_multiplier": {}}}}},
            "graph": [{{"material": "m", {}}}, {{"type": "box", "size": 0.5, "material": "none", "inside_medium": "f"}},
                      {{"type": "point", "intensity": {}, "transform": {{"translate": [0, 0, 1]}}}}]}})",
                           flat_camera, render_block(4, 2), own("environment"), own("material"), own("medium"),
                           unit_card, own("light"));
    };
    for (const std::string owner : {"material", "environment", "light", "medium"}) {
        folder.write("g.json", scene(owner, 3));
        output({"render", "g.json", "-o", owner + ".##.exr"});
        const Image before = image(owner + ".03.exr");
        folder.write("g.json", scene(owner, 4));
        EXPECT_TRUE(mentions(output({"render", "g.json", "--resume", "-o", owner + ".##.exr"}), "kept 3")) << owner;
        EXPECT_FALSE(same_pixels(image(owner + ".03.exr"), before)) << owner;
    }
}

TEST_F(Resume, AfterRandomEditsGivesAFreshRendersPixels) {
    int kept = 0;
    for (std::uint64_t seed = 0; seed < 9; ++seed) {
        const bool denoises = seed == 8 && can_denoise();
        const std::string option = denoises        ? "--denoise"
                                   : seed % 2 == 0 ? "--passes=motion,motion_back,occlusion"
                                                   : "--passes=id";
        const std::string resumed = fmt::format("{}/resumed.#", seed), fresh = fmt::format("{}/fresh.#", seed);
        EditedScene scene(seed);
        for (int round = 0; round < (denoises ? 3 : 5); ++round, scene.edit()) {
            folder.write("e.json", scene.json());
            const std::string log = output({"render", "e.json", option, "--resume", "-o", resumed + "#.exr"});
            output({"render", "e.json", option, "-o", fresh + "#.exr"});
            kept += std::stoi(log.substr(log.find("kept ") + 5));
            for (int frame = 0; frame < std::stod(scene.parts[7]) * 4; ++frame) {
                ASSERT_TRUE(same_pixels(image(fmt::format("{}/resumed.{:02}.exr", seed, frame)),
                                        image(fmt::format("{}/fresh.{:02}.exr", seed, frame))))
                    << seed << ' ' << round << ' ' << frame;
            }
        }
    }
    EXPECT_GT(kept, 40);
}

// Far more edits than could be rendered by the program.
TEST(MotionDigest, IsEqualOnlyWhereThePixelsAre) {
    int alike = 0;
    for (std::uint64_t seed = 100; seed < 200; ++seed) {
        EditedScene scene(seed);
        const LoadedScene before = load_scene_text(scene.json());
        scene.edit();
        const LoadedScene after = load_scene_text(scene.json());
        JobOptions options{.passes = Passes()};
        if (seed % 2 == 0) options.passes->add(guides_row);
        const Shot old_shot = plan_shots(before, options)[0], new_shot = plan_shots(after, options)[0];
        Renderer old_renderer(before.whole, 1), new_renderer(after.whole, 1);
        for (int frame = 0; frame < 6; ++frame) {
            if (!picture_difference(make_stamp(before, old_shot, frame, options),
                                    make_stamp(after, new_shot, frame, options))
                     .empty())
                continue;
            ++alike;
            ASSERT_TRUE(same_pixels(old_renderer.render({old_shot.settings, frame}).image,
                                    new_renderer.render({new_shot.settings, frame}).image))
                << seed << ' ' << frame;
        }
    }
    EXPECT_GT(alike, 100);
}

TEST_F(Resume, KeepsAllAfterACommentAndTheEarlyFramesAfterALateKey) {
    const auto kept_of = [&](std::string_view start, double last, int end) {
        folder.write("e.json",
                     fmt::format(R"({} {}, "animation": {{"end": {}, "fps": 2}}, "environment": {{"color": 1}},
            "graph": [{{"type": "box", "transform": {{"keyframes": [{{"time": 0}}, {{"time": 2.25, "rotate": [0, 40, 0]}},
            {{"time": 4, "rotate": [0, {}, 0]}}]}}}}], {}}}}})",
                                 start, render_block(8, 1), end, last, flat_camera));
        const std::string log = output({"render", "e.json", "--resume", "-o", "e.##.exr"});
        return log.substr(log.find("kept "), 12);
    };
    EXPECT_EQ(kept_of("{", 90, 4), "kept 0 of 8 ");
    EXPECT_EQ(kept_of("\xEF\xBB\xBF// A remark.\r\n{\"comment\": \"another\",\r\n", 90, 4), "kept 8 of 8 ");
    EXPECT_EQ(kept_of("{", 70, 4), "kept 4 of 8 ");
    EXPECT_EQ(kept_of("{", 70, 5), "kept 8 of 10");
}

}  // namespace
}  // namespace smear
