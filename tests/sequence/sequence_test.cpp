#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "support/program.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

using Sequence = ProgramTest;

TEST_F(Sequence, KilledTwentyTimesEndsAsAnUnbrokenRun) {
    folder.write("s.json", sequence_scene(100));
    output({"render", "s.json", "-o", "whole/####.exr", "-o", "whole/####.png"});
    const Names resume{"render", "s.json", "-o", "out/####.exr", "-o", "out/####.png", "--resume"};
    Random random(16);
    for (int kill = 0; kill < 20; ++kill) {
        const std::size_t wanted = min<std::size_t>(folder.list("out").size() + 1 + random.below(4), 200);
        Process process(smear_command(resume), folder.path());
        await([&] { return folder.list("out").size() >= wanted; });
        std::this_thread::sleep_for(std::chrono::microseconds(random.below(1000)));
        process.signal(SIGKILL);
    }
    output(resume);
    ASSERT_EQ(folder.list("out"), folder.list("whole"));
    for (const std::string& name : folder.list("whole"))
        ASSERT_EQ(folder.read("out/" + name), folder.read("whole/" + name)) << name;
}

TEST_F(Sequence, ResumeRedoesWhatIsDamagedOrStaleAndSaysWhy) {
    for (const std::string extension : {".png", ".exr"}) {
        Names resume{"render", "s.json", "--resume", "-o", "out/##" + extension};
        output(resume);
        EXPECT_TRUE(mentions(output(resume), "kept 6 of 6"));
        const std::string bytes = folder.read("out/02" + extension);
        folder.write("out/02" + extension, bytes.substr(0, bytes.size() - 5));
        folder.write("out/04" + extension, bytes);
        const std::string log = output(resume);
        EXPECT_TRUE(mentions(log, "kept 4 of 6") && mentions(log, "(2): damaged") &&
                    mentions(log, "(4): of a different frame"))
            << log;
        folder.write("m.obj", folder.read("m.obj") + "v 0 0 1\nf 1 2 -1\n");
        EXPECT_TRUE(mentions(output(resume), "6 frames (0-5): from a different scene"));
        folder.write("s.json", sequence_scene(6, extension == ".png" ? "0.6" : "0.7"));
        EXPECT_TRUE(mentions(output(resume), "kept 0 of 6"));
        for (const char* option : {"--spp=3", "--seed=1", "--size=4x4", "--dialect=skewer"}) {
            resume.emplace_back(option);
            EXPECT_TRUE(mentions(output(resume), "kept 0 of 6")) << option;
        }
        resume.emplace_back("--threads=1");
        EXPECT_TRUE(mentions(output(resume), "kept 6 of 6"));
    }
}

TEST_F(Sequence, StopsOnASignalWithOnlyWholeFrames) {
    folder.write("s.json", sequence_scene(100'000));
    for (const int signal : {SIGINT, SIGTERM}) {
        const std::string out = std::to_string(signal);
        Process process(smear_command({"render", "s.json", "-o", out + "/#####.exr"}), folder.path());
        await([&] { return folder.list(out).size() > 3; });
        process.signal(signal);
        EXPECT_EQ(process.wait().status, 128 + signal);
        for (const std::string& name : folder.list(out))
            EXPECT_TRUE(!name.starts_with('.') && image(std::filesystem::path(out) / name).width == 16) << name;
    }
}

// Waiting on a pipe stands for all work that never looks for a request to stop.
TEST_F(Sequence, StopsOnASignalInTheMiddleOfAnything) {
    ASSERT_EQ(::mkfifo((folder / "pipe.json").c_str(), S_IRWXU), 0);
    for (const int signal : {SIGINT, SIGTERM}) {
        Process process(smear_command({"render", "pipe.json"}), folder.path());
        // It opens once the program reads from it.
        const std::ofstream silent(folder / "pipe.json");
        process.signal(signal);
        const ProcessResult result = process.wait();
        EXPECT_EQ(result.status, 128 + signal);
        EXPECT_EQ(result.err, "error: interrupted\n");
    }
}

TEST_F(Sequence, AFrameAloneIsTheSameFrameOfARange) {
    output({"render", "s.json", "-o", "#####.exr"});
    output({"render", "s.json", "--frame", "4", "-o", "alone.exr"});
    EXPECT_EQ(folder.read("alone.exr"), folder.read("00004.exr"));
}

TEST_F(Sequence, MergedSampleRangesAreTheOneRunImage) {
    const auto part = [&](const std::string& name, const std::string& samples, const std::string& more = "--frame=3") {
        output({"render", "s.json", more, "--spp=50",
                "--passes=albedo,normal,depth,motion,cryptomatte,variance,samples", "--samples=" + samples, "-o",
                name});
    };
    part("whole.exr", "0..49");
    part("a.exr", "0..6");
    part("b.exr", "7..7");
    part("c.exr", "8..49");
    EXPECT_TRUE(mentions(output({"merge", "c.exr", "a.exr", "-o", "ac.exr"}), "gaps"));
    output({"merge", "b.exr", "ac.exr", "-o", "merged.exr"});
    const Image whole = image("whole.exr"), merged = image("merged.exr");
    for (const Channel& channel : whole.channels) {
        for (std::size_t i = 0; i < channel.values.size(); ++i)
            ASSERT_NEAR(values_of(merged, channel.name)[i], channel.values[i], 1e-6) << channel.name;
    }
    EXPECT_TRUE(mentions(output({"merge", "ac.exr", "c.exr", "-o", "x.exr"}, 2), "both hold samples 8..49"));
    part("other.exr", "20..20", "--frame=2");
    EXPECT_TRUE(mentions(output({"merge", "a.exr", "other.exr", "-o", "x.exr"}, 2), "different frame"));
    folder.write("s.json", sequence_scene(6, "0.9"));
    part("other.exr", "20..20");
    EXPECT_TRUE(mentions(output({"merge", "a.exr", "other.exr", "-o", "x.exr"}, 2), "different scene"));
}

TEST_F(Sequence, MergedDepthAndMotionAreOneRunsForAnySplitInAnyOrder) {
    const auto render = [&](const std::string& name, const std::string& samples) {
        output({"render", "s.json", "--frame=3", "--passes=depth,motion", samples, "-o", name});
    };
    Random random(8);
    for (const std::vector<int>& cuts : {std::vector{0, 8, 32}, {0, 1, 2, 15, 17}, {0, 3, 6}, {0, 16, 20}}) {
        Names merge;
        for (std::size_t i = 1; i < cuts.size(); ++i) {
            const std::string name = fmt::format("{}.exr", i);
            render(name, fmt::format("--samples={}..{}", cuts[i - 1], cuts[i] - 1));
            merge.insert(merge.begin() + random.below(static_cast<int>(i)), name);
        }
        merge.insert(merge.begin(), {"merge", "-o", "merged.exr"});
        output(merge);
        render("whole.exr", fmt::format("--spp={}", cuts.back()));
        for (const std::string& name : {std::string("merged.exr"), fmt::format("{}.exr", cuts.size() - 1)}) {
            for (const char* channel : {"Z", "motion.u", "motion.v"})
                EXPECT_TRUE(values_of(image(name), channel) == values_of(image("whole.exr"), channel))
                    << name << " " << cuts[1];
        }
    }
}

TEST_F(Sequence, StampsNameThePassesAsStoredPartsDo) {
    output({"render", "s.json", "--frame=0", "--passes=samples,variance,cryptomatte,motion,depth,normal,albedo", "-o",
            "a.exr"});
    EXPECT_EQ(image("a.exr").metadata.at("smear/picture"),
              "size 16x16 area 0,0,16,16 seed 0 albedo normal depth motion cryptomatte variance samples");
}

TEST_F(Sequence, AnOutputFolderThatGoesEndsTheRun) {
    folder.write("s.json", sequence_scene(2000));
    for (const std::string name : {"a/####.png", "b/####/x.exr", "c/v.gif"}) {
        if (name.ends_with(".gif") && !find_program("ffmpeg")) continue;
        const std::string out = name.substr(0, 1);
        Process process(smear_command({"render", "s.json", "-o", name}), folder.path());
        await([&] { return folder.list(out == "c" ? "c/v.gif.frames" : out).size() > 3; });
        std::filesystem::rename(folder / out, folder / (out + ".gone"));
        // As another task of a farm would.
        std::filesystem::create_directory(folder / out);
        const ProcessResult result = process.wait();
        EXPECT_EQ(result.status, 3) << name << result.err;
    }
}

/// Opens descriptor 4 on a pipe that nobody reads.
constexpr std::string_view unread_pipe = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe\n";

TEST_F(Sequence, GoesOnWithoutAStandardError) {
    for (const std::string stream : {"2>&4", "2>&-"}) {
        EXPECT_EQ(shell(fmt::format("{}rm -rf out; smear render s.json -o out/##.png {}", unread_pipe, stream)).status,
                  0);
        EXPECT_TRUE(mentions(output({"render", "s.json", "-o", "out/##.png", "--resume"}), "kept 6 of 6"));
    }
}

TEST_F(Sequence, AResultWithoutAStandardOutputIsAnError) {
    for (const std::string command : {"check s.json --json >&4", "check s.json >&-", "--help >&4", "--version >&4"}) {
        const ProcessResult result = shell(fmt::format("{}smear {}", unread_pipe, command));
        EXPECT_EQ(result.status, 3) << command;
        EXPECT_TRUE(mentions(result.err, "standard output"));
    }
}

TEST(ChildPrograms, DoNotInheritAnIgnoredSigpipe) {
    const auto before = std::signal(SIGPIPE, SIG_IGN);
    EXPECT_EQ(run_process({"sh", "-c", "kill -PIPE $$"}).status, 128 + SIGPIPE);
    std::signal(SIGPIPE, before);
}

using DeepFiles = ProgramTest;

TEST_F(DeepFiles, FlattenAndMergeInAnotherProgram) {
    if (!find_program("oiiotool")) GTEST_SKIP() << "oiiotool is not installed";
    const auto layer = [](std::string_view color, std::string_view transform) {
        return fmt::format(
            R"({{"materials": {{"m": {{"albedo": 0, "emission": {}}}}}, "graph": [{{{}, "material": "m", "transform": {{{}}}}}]}})",
            color, unit_card, transform);
    };
    // The second passes through the first, which covers whole pixels only.
    folder.write("a.json", layer("[1, 0, 0]", R"("scale": 0.5)"));
    folder.write(
        "b.json",
        layer(
            "[0, 1, 0]",
            R"("scale": 0.3, "keyframes": [{"time": 0, "translate": [-0.5, 0, -0.2], "curve": "hold"}, {"time": 0.5, "translate": [0, 0, 0.2]}, {"time": 1, "translate": [0.4, 0, 0.3]}])"));
    folder.write("d.json", fmt::format(R"({{{}, "shutter_close": 1}}, {}, "layers": ["a.json", "b.json"]}})",
                                       flat_camera, render_block(16, 64, R"("transparent_background": true)")));
    ASSERT_EQ(
        shell("smear render d.json -o flat.exr; smear render d.json --deep -o deep.exr -o {layer}.exr\n"
              "oiiotool deep.exr --flatten -o flattened.exr; oiiotool a.exr b.exr --deepmerge --flatten -o merged.exr")
            .status,
        0);
    for (const char* channel : {"R", "G", "A"}) {
        EXPECT_LT(misplaced_share(values_of(image("flattened.exr"), channel), values_of(image("flat.exr"), channel)),
                  0.005);
        EXPECT_LT(misplaced_share(values_of(image("merged.exr"), channel), values_of(image("flat.exr"), channel)),
                  0.01);
    }
    EXPECT_TRUE(mentions(output({"render", "d.json", "--deep", "-o", "deep.exr", "--resume"}), "kept 1 of 1"));
}

}  // namespace
}  // namespace smear
