#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace smear {
namespace {

using Render = ProgramTest;

TEST_F(Render, NamesItsFilesAsDocumented) {
    output({"render", "s.json", "--frames", "1,4", "-o", "a/x.png", "-o", "b/C#/f###_y.EXR"});
    EXPECT_EQ(folder.list("a"), (Names{"x.0001.png", "x.0004.png"}));
    EXPECT_EQ(folder.list("b/C#"), (Names{"f001_y.EXR", "f004_y.EXR"}));
    EXPECT_EQ(output({"render", "s.json", "--frame", "2", "-o", "c/one.exr", "--quiet", "--seed", "010", "--spp", "3",
                      "--size", "5X4"}),
              "");
    const Image one = image("c/one.exr");
    EXPECT_EQ(std::tuple(one.width, one.metadata.at("smear/frame"), one.metadata.at("smear/seed"),
                         one.metadata.at("smear/samples")),
              std::tuple(5, "2", "10", "3"));
    output({"render", "s.json", "--frame", "5"});
    EXPECT_EQ(image("s.0005.png").width, 16);
}

TEST_F(Render, GivesEachLayerItsFilesAndAStillOneNoNumber) {
    const std::string scene = SMEAR_SOURCE_DIR "/scenes/layered.json";
    const Names common{"render", scene, "--frames", "0-1", "--size", "8x8", "--spp", "1"};
    Names arguments = common;
    arguments.insert(arguments.end(), {"-o", "a/{layer}_####.exr", "-o", "a/all.png"});
    output(arguments);
    EXPECT_EQ(folder.list("a"), (Names{"all.0000.png", "all.0001.png", "ball_0000.exr", "ball_0001.exr", "set.exr"}));
    output(common);
    EXPECT_EQ(folder.list(), (Names{"a", "ball.0000.png", "ball.0001.png", "m.obj", "s.json", "set.png"}));
}

TEST_F(Render, RefusesBadUsageAndLeavesOutputAlone) {
    folder.write("out.png", "precious");
    folder.write("bad.json", R"({"camera": {"look_form": [0, 0, 0]}})");
    const std::vector<std::pair<Names, std::string>> cases{
        {{"bad.json"}, "bad.json: /camera/look_form: unknown key"},
        {{"gone.json"}, "gone.json: cannot read"},
        {{"s.json", "--sp", "4"}, R"(--sp: unknown option; did you mean "--spp"?)"},
        {{"s.json", "--spp", "0"}, "--spp: must be at least 1"},
        {{"s.json", "--spp", "16777217"}, "limit of 16777216"},
        {{"s.json", "--size", "40000x1"}, "limit of 32768"},
        {{"s.json", "--size", "big"}, "--size: expected WIDTHxHEIGHT"},
        {{"s.json", "--frame", "6"}, "the frames are 0 to 5"},
        {{"s.json", "--frame", "1", "--frames", "1"}, "excludes"},
        {{"s.json", "--crop", "9,0,8,8"}, "outside the image"},
        {{"s.json", "--passes", "dept"}, R"(did you mean "depth"?)"},
        {{"s.json", "-o", "x.jpg"}, "must end in"},
        {{"s.json", "-o", "./out.png"}, "two outputs"},
        {{}, "SCENE is required"}};
    for (auto [arguments, message] : cases) {
        arguments.insert(arguments.begin(), {"render", "-o", "out.png"});
        EXPECT_TRUE(mentions(output(arguments, 2), message));
    }
    EXPECT_TRUE(mentions(output({"rendr"}, 2), R"(did you mean "render"?)"));
    EXPECT_TRUE(mentions(output({}, 2), "a command is needed"));
    EXPECT_EQ(folder.read("out.png"), "precious");
}

TEST_F(Render, FindsAnUnwritableOutputBeforeAnEndlessRender) {
    EXPECT_TRUE(
        mentions(output({"render", "s.json", "--size", "2000x2000", "--spp", "16777216", "-o", "m.obj/x.png"}, 3),
                 "cannot write"));
}

TEST_F(Render, OnAFullDiskLeavesNoBrokenFile) {
    const ProcessResult result = shell("ulimit -f 1; smear render s.json --size 64x64 --passes normal -o out/x.exr");
    EXPECT_EQ(result.status, 3) << result.err;
    EXPECT_EQ(folder.list("out"), Names{});
}

TEST_F(Render, OutOfMemoryIsAMessage) {
#ifdef SMEAR_SANITIZE
    GTEST_SKIP() << "AddressSanitizer cannot start under a limit on address space";
#endif
    const ProcessResult result = shell("ulimit -v 4194304; smear render s.json --size 16384x16384 --frame 0 -o x.exr");
    EXPECT_EQ(result.status, 3);
    EXPECT_TRUE(mentions(result.err, "out of memory"));
}

TEST_F(Render, WritesStatsAndIgnoresTheLocale) {
    ASSERT_EQ(shell("LC_ALL=de_DE.UTF-8 smear render s.json --frames 2-3 --time-limit 99.5 --stats stats.json -o x.exr")
                  .status,
              0);
    const auto frames = nlohmann::json::parse(folder.read("stats.json"))["frames"];
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_EQ(frames[1]["frame"], 3);
    EXPECT_EQ(frames[1]["samples"], 16 * 16 * 16);
    EXPECT_GT(frames[1]["rays"], 16 * 16 * 16);
}

TEST_F(Render, CountsOnlyItsOwnMemory) {
    const std::string ballast(std::size_t{400} << 20, 'x');
    output({"render", "s.json", "--frame", "0", "--stats", "stats.json"});
    const auto peak =
        nlohmann::json::parse(folder.read("stats.json"))["frames"][0]["peak_memory_bytes"].get<std::size_t>();
    EXPECT_TRUE(peak > 1 << 20 && peak < ballast.size()) << peak;
}

using Inspect = ProgramTest;

TEST_F(Inspect, CheckCountsEveryInstance) {
    folder.write(
        "c.json",
        scene_with(
            R"("graph": [{"type": "obj", "file": "m.obj"}, {"type": "obj", "file": "m.obj", "transform": {"keyframes": [{"time": 0, "scale": [2, 3, 9]}, {"time": 1, "scale": 1}]}},
        {"type": "sphere", "transform": {"scale": [1, 1, 2]}}])"));
    const auto facts = nlohmann::json::parse(output({"check", "c.json", "--json"}));
    EXPECT_EQ(std::tuple(facts["frames"], facts["instances"], facts["animated_instances"], facts["triangles"]),
              std::tuple(1, 3, 1, 2));
    // A prolate spheroid has a closed form.
    EXPECT_NEAR(facts["area"].get<double>(), 2 + 12 + 2 * pi * (1 + 2 * std::asin(sqrt(0.75)) / sqrt(0.75)), 1e-3);
}

TEST_F(Inspect, PosePrintsWorldMatricesAndTheCamera) {
    const auto poses =
        nlohmann::json::parse(output({"pose", "s.json", "--node", "n", "--time", "-1", "--time", "0.3"}));
    EXPECT_EQ(poses[0]["matrix"][0], nlohmann::json({0.4, 0, 0, 0}));
    EXPECT_NEAR(poses[1]["matrix"][1][0].get<double>(), 0.4, 1e-12);
    EXPECT_NEAR(poses[1]["matrix"][0][3].get<double>(), 0.05, 1e-12);
    EXPECT_EQ(nlohmann::json::parse(output({"pose", "s.json", "--camera", "--time", "0"}))[0]["vfov"], 90);
    EXPECT_TRUE(mentions(output({"pose", "s.json", "--node", "m", "--time", "0"}, 2), "no node is named"));
    output({"pose", "s.json", "--time", "0"}, 2);
}

TEST_F(Inspect, PlotKeepsANameAsTextAndCountsWholeTurns) {
    folder.write(
        "p.json",
        scene_with(
            R"("graph": [{"name": "<b>&\"", "transform": {"keyframes": [{"time": 0}, {"time": 1, "rotate": [1100, 0, 0]}]}}])"));
    output({"plot", "p.json", "--node", "<b>&\"", "-o", "p.svg"});
    const std::string svg = folder.read("p.svg");
    EXPECT_TRUE(mentions(svg, "<title>&lt;b&gt;&amp;&quot;</title>") && mentions(svg, ">1000</text>") &&
                mentions(svg, "class=\"key\""));
    EXPECT_FALSE(mentions(svg, "<b>") || mentions(svg, "nan"));
}

TEST_F(Inspect, InitOverwritesNothing) {
    output({"init"});
    EXPECT_EQ(output({"check", "scene.json"}).find("warning"), std::string::npos);
    const std::string before = folder.read("s.json");
    EXPECT_TRUE(mentions(output({"init", "s.json"}, 2), "already exists"));
    EXPECT_EQ(folder.read("s.json"), before);
}

}  // namespace
}  // namespace smear
