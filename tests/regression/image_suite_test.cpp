#include <csignal>
#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace smear {
namespace {

using ImageSuite = ProgramTest;

TEST_F(ImageSuite, NeverMakesAReferenceUnasked) {
    EXPECT_TRUE(mentions(output({"test", "."}, 1), "smear test . --update"));
    EXPECT_EQ(folder.list(), (Names{"m.obj", "s.json"}));
    std::filesystem::create_directory(folder / "empty");
    EXPECT_TRUE(mentions(output({"test", "empty"}, 2), "no scenes"));
}

TEST_F(ImageSuite, StoresTheChosenFramesAndSkipsLayers) {
    folder.write("part.json", R"({"graph": [{"type": "sphere"}]})");
    folder.write("black.json", scene_with(render_block(4, 16) + R"(, "layers": ["part.json"])"));
    output({"test", ".", "--update"});
    EXPECT_EQ(shell("echo *.exr").out,
              "black.reference.0000.exr s.reference.0000.exr s.reference.0003.exr s.reference.0005.exr\n");
    output({"test", ".", "--update", "--frames", "2"});
    EXPECT_EQ(shell("echo s.*.exr").out,
              "s.reference.0000.exr s.reference.0002.exr s.reference.0003.exr s.reference.0005.exr\n");
    EXPECT_TRUE(mentions(output({"test", "."}), "5 passed"));
    output({"test", ".", "--update"});
    EXPECT_EQ(shell("echo s.*.exr").out, "s.reference.0000.exr s.reference.0003.exr s.reference.0005.exr\n");
}

TEST_F(ImageSuite, AdvisesACommandThatMendsTheFaultAndLosesNoOtherReference) {
    const auto follow_advice = [&](const Names& arguments, int status) {
        const std::string text = output(arguments, status);
        const std::size_t start = text.find("run: ") + 5;
        const ProcessResult result = shell(text.substr(start, text.find('\n', start) - start));
        EXPECT_EQ(result.status, 0) << text << result.err;
        output(arguments);
        return shell("echo s.*.exr | tr -cd '0-9 '").out;
    };
    EXPECT_EQ(follow_advice({"test", ".", "--frames", "1,4"}, 1), "0001 0004");
    EXPECT_EQ(follow_advice({"test", ".", "--frames", "1-2"}, 1), "0001 0002 0004");
    folder.write("brief.json", sequence_scene(2));
    EXPECT_EQ(follow_advice({"test", "."}, 1), "0000 0001 0002 0004");
    folder.write("s.reference.0004.exr", "damaged");
    EXPECT_EQ(follow_advice({"test", "."}, 2), "0000 0001 0002 0004");
    EXPECT_TRUE(mentions(output({"test", ".", "--update", "--frames", "9"}, 2), "no scene has any of the frames 9"));

    std::filesystem::rename(folder / "s.reference.0004.exr", folder / "s.reference.0009.exr");
    EXPECT_EQ(follow_advice({"test", "."}, 2), "0000 0001 0002");
    EXPECT_TRUE(
        mentions(output({"test", ".", "--frames", "3", "--dialect", "smear"}, 2), "--frames 3 --dialect smear"));
}

TEST_F(ImageSuite, PassesHarmlessChangesAndShowsRealOnes) {
    std::filesystem::rename(folder / "s.json", folder / "<b>&\".json");
    output({"test", ".", "--update", "--frames", "1"});
    folder.write("m.obj", "v 0 1 0\nv 0 0 0\nv 1 0 0\nf 2 3 1\n");
    for (const char* seed : {"0", "1", "2"}) output({"test", ".", "--seed", seed});

    folder.write("<b>&\".json", sequence_scene(6, "0.55"));
    EXPECT_TRUE(mentions(output({"test", ".", "--report", "r/page.html", "--junit", "r/junit.xml"}, 1),
                         "R is 0.55 and the reference has 0.5 (+10%)"));
    EXPECT_GT(mean_of(image("<b>&\".heat.0001.png")), 0);
    for (const char* name : {"r/page.html", "r/junit.xml"}) {
        EXPECT_TRUE(mentions(folder.read(name), "&lt;b&gt;&amp;&quot; frame 1"));
        EXPECT_FALSE(mentions(folder.read(name), "<b>"));
    }
    EXPECT_TRUE(mentions(folder.read("r/junit.xml"), R"(tests="1" failures="1")"));
    EXPECT_TRUE(mentions(output({"diff", "<b>&\".failed.0001.exr", "<b>&\".reference.0001.exr"}, 1), "+10%"));
}

TEST_F(ImageSuite, RefusesADamagedReferenceAndKeepsOneThroughAnInterrupt) {
    output({"test", ".", "--update", "--frames", "0"});
    const std::string reference = folder.read("s.reference.0000.exr");
    folder.write("a.json", scene_with(render_block(1, 1)));
    folder.write("s.json", scene_with(render_block(500, 1 << 24)));
    Process update(smear_command({"test", ".", "--update"}), folder.path());
    await([&] { return std::filesystem::exists(folder / "a.reference.0000.exr"); });
    update.signal(SIGINT);
    EXPECT_EQ(update.wait().status, 130);
    EXPECT_EQ(folder.read("s.reference.0000.exr"), reference);

    for (const std::string& damaged : {reference.substr(0, reference.size() - 9), std::string("text"), std::string()}) {
        folder.write("s.reference.0000.exr", damaged);
        EXPECT_TRUE(mentions(output({"test", "."}, 2), "s.reference.0000.exr: a damaged or cut-off"));
    }
}

std::string sky_with(const std::string& render) {
    return scene_with(
        R"("environment": {"color": 0.3}, "render": {"max_samples": 16, "image": {"width": 4, "height": 4})" + render +
        "}");
}

TEST_F(ImageSuite, FailsOnAChangedExposureOrToneMap) {
    folder.write("s.json", sky_with(R"(, "exposure": 0.1, "tonemap": "neutral")"));
    output({"test", ".", "--update"});
    output({"test", "."});
    EXPECT_EQ(image("s.reference.0000.exr").metadata.at("smear/reference_format"), "1");
    folder.write("s.json", sky_with(R"(, "tonemap": "neutral")"));
    EXPECT_TRUE(mentions(output({"test", "."}, 1), "exposure is 0 and the reference has 0.1"));
    folder.write("s.json", sky_with(R"(, "exposure": 0.1)"));
    EXPECT_TRUE(mentions(output({"test", "."}, 1), "tonemap is none and the reference has neutral"));

    Image reference = image("s.reference.0000.exr");
    reference.metadata["smear/tonemap"] = "sepia";
    write_image(folder / "s.reference.0000.exr", reference);
    EXPECT_TRUE(mentions(output({"test", "."}, 2), "sepia"));
    for (const char* key : {"smear/exposure", "smear/tonemap"}) reference.metadata.erase(key);
    write_image(folder / "s.reference.0000.exr", reference);
    output({"test", "."});
}

TEST_F(ImageSuite, ReportsAndKeepsAReferenceWithoutItsScene) {
    folder.write("s.json", sky_with(""));
    folder.write("s.v2.json", sky_with(""));
    output({"test", ".", "--update"});
    for (const char* other : {"._s.reference.0000.exr", "my.reference.exr", "gone.failed.0000.exr"})
        folder.write(other, "");
    output({"test", "."});
    std::filesystem::remove(folder / "s.v2.json");
    EXPECT_TRUE(mentions(output({"test", ".", "--junit", "j.xml"}, 2),
                         "s.v2.reference.0000.exr: the folder has no scene s.v2.json"));
    EXPECT_TRUE(mentions(folder.read("j.xml"), R"(tests="2" failures="0" errors="1")"));
    output({"test", ".", "--update"}, 2);
    std::filesystem::remove(folder / "s.json");
    EXPECT_TRUE(mentions(output({"test", "."}, 2), "2 unreadable"));
}

TEST_F(ImageSuite, TakesASizeAndAllFrames) {
    EXPECT_TRUE(
        mentions(output({"test", ".", "--frames", "all", "--size", "8x4"}, 1), "--update --frames all --size 8x4"));
    EXPECT_TRUE(mentions(output({"test", ".", "--update", "--frames", "all", "--size", "8x4"}), "6 updated"));
    EXPECT_EQ(image("s.reference.0004.exr").width, 8);
    EXPECT_TRUE(mentions(output({"test", ".", "--size", "8x4"}), "6 passed"));
    EXPECT_TRUE(mentions(output({"test", ".", "--frames", "0"}, 1), "give --size 8x4"));
    for (const char* size : {"0x4", "99999x1"})
        EXPECT_TRUE(mentions(output({"test", ".", "--size", size}, 2), "--size"));
}

TEST_F(ImageSuite, WritesNoCharacterThatXmlCannotHold) {
    const std::string name = "a\xEF\xBF\xBF\xEF\xBF\xBEz";
    folder.write(name + ".json", scene_with(R"("graph": [{"name": ")" + name + R"("}])"));
    output({"test", ".", "--junit", "j.xml", "--report", "r.html"}, 1);
    output({"plot", name + ".json", "--node", name, "-o", "p.svg"});
    for (const char* file : {"j.xml", "r.html", "p.svg"}) {
        EXPECT_TRUE(mentions(folder.read(file), "a\uFFFD\uFFFDz"));
        EXPECT_FALSE(mentions(folder.read(file), "\xEF\xBF\xBF"));
    }
}

TEST_F(ImageSuite, OfTheExamplesPasses) {
    // Each example becomes a small scene beside its stored reference. To renew those, see docs/testing.md.
    const ProcessResult result = shell(SMEAR_SOURCE_DIR "/scripts/example-suite suite && smear test suite");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(mentions(result.err, "20 passed") && !mentions(result.err, "warning")) << result.err;
    EXPECT_FALSE(mentions(folder.read("suite/product.json"), "energy_compensation")) << "it must test the default look";
}

TEST_F(ImageSuite, DiffJudgesByEqualityOrALimit) {
    output({"render", "s.json", "--frames", "0-1", "-o", "##.png"});
    output({"diff", "00.png", "00.png"});
    const auto result = nlohmann::json::parse(output({"diff", "00.png", "01.png", "--json", "-o", "heat.png"}, 1));
    EXPECT_TRUE(result["passed"] == false && result["rmse"] > 0 && mean_of(image("heat.png")) > 0);
    output({"diff", "00.png", "01.png", "--max-rmse", "0.5"});
    output({"diff", "00.png", "s.json"}, 2);
}

/// What a release wrote must open in every later one, so these files are never renewed.
TEST_F(ImageSuite, FilesOfEveryReleaseStillOpen) {
    for (const std::string release : {"1", "1.2.0", "1.3.0"}) {
        SCOPED_TRACE(release);
        std::filesystem::copy(SMEAR_SOURCE_DIR "/tests/stored/" + release, folder / release);
        output({"test", release});
        output({"merge", release + "/part-a.exr", release + "/part-b.exr", "-o", "merged.exr"});
        EXPECT_EQ(image("merged.exr").metadata.at("smear/sample_ranges"), "0..63");
        output({"diff", "merged.exr", release + "/scene.reference.0001.exr"});
    }

    // A frame that an earlier release began can be finished, but is not taken for one of this release.
    const ProcessResult resumed =
        shell("smear render 1/scene.json --frame 1 --passes variance --samples 32..63 -o 1/part-b.exr --resume");
    EXPECT_TRUE(mentions(resumed.err, "another version")) << resumed.err;
    output({"merge", "1/part-a.exr", "1/part-b.exr", "-o", "finished.exr"});
    output({"diff", "finished.exr", "1/scene.reference.0001.exr"});
}

}  // namespace
}  // namespace smear
