#include "support/program.hpp"

namespace smear {
namespace {

using SetOption = ProgramTest;

TEST_F(SetOption, RendersAsTheEditedFileAndEntersTheStamp) {
    folder.write("dark.json", sequence_scene(6, "0.1"));
    output({"render", "dark.json", "--frame", "0", "-o", "dark.exr"});
    output({"render", "s.json", "--frame", "0", "-o", "a.exr"});
    output({"render", "s.json", "--frame", "0", "-o", "a.exr", "--resume", "--set", "/materials/m/albedo=0.1"});
    EXPECT_TRUE(same_pixels(image("a.exr"), image("dark.exr")));

    output({"render", "s.json", "--frame", "0", "-o", "0.exr", "--samples", "0..7"});
    output({"render", "s.json", "--frame", "0", "-o", "1.exr", "--samples", "8..15", "--set", "/camera/vfov=30"});
    EXPECT_TRUE(mentions(output({"merge", "0.exr", "1.exr", "-o", "all.exr"}, 2), "different scene"));
}

TEST_F(SetOption, ReachesEveryCommandThatLoadsAScene) {
    for (Names words : {Names{"check", "s.json"}, Names{"pose", "s.json", "--camera", "--time", "0"},
                        Names{"plot", "s.json", "--camera", "-o", "a.svg"}, Names{"test", "."}}) {
        words.insert(words.end(), {"--set", "/camera/vfov=-1"});
        EXPECT_TRUE(mentions(output(words, 2), "--set /camera/vfov: must be"));
    }
    const std::string script = output({"farm", "s.json", "-o", "f.png", "--frames", "0", "--dry-run", "--set",
                                       "/camera/vfov=30", "--set", "/graph/0/name=a; b"});
    EXPECT_TRUE(mentions(script, "--set=/camera/vfov=30") && mentions(script, "'--set=/graph/0/name=a; b'"));
}

TEST_F(SetOption, MakesATrackThatPlotDrawsUnderItsName) {
    output({"plot", "s.json", "--track", "/materials/<a>/albedo", "-o", "a.svg", "--set",
            R"(/materials/<a>/albedo={"keyframes": [{"time": 0, "value": 0}, {"time": 0.2, "value": 1}]})"});
    EXPECT_TRUE(mentions(folder.read("a.svg"), "&lt;a&gt;") && mentions(folder.read("a.svg"), "class=\"key\""));
}

}  // namespace
}  // namespace smear
