#include <csignal>

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "image/color.hpp"
#include "sequence/frame_schedule.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

class Video : public ProgramTest {
protected:
    using Frames = std::vector<int>;

    void SetUp() override {
        if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    }

    /// Writes v.json, in which frame N of up to 16 is lit in its Nth four columns.
    void write_counter(int frames, double fps = 25) const {
        folder.write("v.json",
                     fmt::format(R"({{{}}}, "render": {{"image": {{"width": 64, "height": 4}}, "max_samples": 1}},
            "animation": {{"end": {}, "fps": {}, "shutter_angle": 1}}, "materials": {{"m": {{"albedo": 0, "emission": 1}}}},
            "graph": [{{{}, "material": "m", "transform": {{"keyframes": [
                {{"time": 0, "translate": [-15, 0, 0]}}, {{"time": {}, "translate": [17, 0, 0]}}]}}}}]}})",
                                 flat_camera, frames / fps, fps, unit_card, 16 / fps));
    }
    /// Renders v.json, and returns what that printed.
    std::string render(const std::string& options, int status = 0) const {
        const ProcessResult result = shell("PATH=$PWD/bin:$PATH smear render v.json --size 64x4 --spp 1 " + options);
        EXPECT_EQ(result.status, status) << options << "\n" << result.err;
        return result.err;
    }
    /// The number that each of a video's frames shows.
    Frames shown(const std::string& name) const {
        const std::string pixels = shell("ffmpeg -v error -i " + name + " -vsync 0 -pix_fmt gray -f rawvideo -").out;
        Frames frames;
        for (auto row = pixels.begin(); row < pixels.end(); row += 256) {
            const auto lit = std::max_element(row, row + 64, std::less<unsigned char>());
            frames.push_back(static_cast<int>(lit - row) / 4);
        }
        return frames;
    }
    std::string probe(const std::string& name, const std::string& entry) const {
        return std::string(trim(shell("ffprobe -v error -of csv=p=0 -show_entries " + entry + " " + name).out));
    }
    /// Puts a script before the real ffmpeg, which it can call as `real`. `$file` is the video, if it is to write one.
    void mock_ffmpeg(const std::string& body) const {
        const std::string script = fmt::format(
            "#!/bin/bash\nreal() {{ {} \"$@\"; }}\nfile=; [[ ${{!#}} == file:* ]] && file=${{!#}}; "
            "file=${{file#file:}}\n{}\n",
            shell_quote(find_program("ffmpeg").value_or("").string()), body);
        std::filesystem::permissions(folder.write("bin/ffmpeg", script), std::filesystem::perms::owner_all);
    }
};

TEST_F(Video, HasTheFramesColoursAndCountEvenAtAnOddSize) {
    std::string materials, patches;
    const std::array colors{"[0.8, 0.02, 0.02]", "[0.03, 0.6, 0.05]", "[0.02, 0.05, 0.9]", "0.18"};
    for (int i = 0; i < 4; ++i) {
        materials += fmt::format(R"({}"{}": {{"albedo": 0, "emission": {}}})", i == 0 ? "" : ",", i, colors[i]);
        patches += fmt::format(R"({}{{{}, "material": "{}", "transform": {{"translate": [{}, 0, 0]}}}})",
                               i == 0 ? "" : ",", unit_card, i, 2 * i - 3);
    }
    folder.write("v.json",
                 fmt::format(R"({{{}}}, "animation": {{"end": 0.2, "fps": 25}}, "materials": {{{}}}, "graph": [{}]}})",
                             flat_camera, materials, patches));
    output({"render", "v.json", "--size", "127x31", "--spp", "1", "-o", "-v %d.mp4", "-o", "v.webm", "-o", "v.gif",
            "-o", "v.mov", "-o", "f/##.png"});
    EXPECT_EQ(folder.list(), (Names{"-v %d.mp4", "f", "m.obj", "s.json", "v.gif", "v.json", "v.mov", "v.webm"}));
    for (const std::string name : {"./-v %d.mp4", "v.mov", "v.webm", "v.gif"}) {
        const std::string facts = shell("ffprobe -v error -count_frames -show_streams '" + name + "'").out;
        EXPECT_TRUE(mentions(facts, "nb_read_frames=5\n") && mentions(facts, "r_frame_rate=25/1")) << facts;
        EXPECT_TRUE(name == "v.gif" ||
                    (mentions(facts, "color_space=bt709") && mentions(facts, "color_primaries=bt709") &&
                     mentions(facts, "color_transfer=iec61966-2-1")));
        const std::string decoded =
            shell("ffmpeg -v error -i '" + name + "' -vf crop=126:2:0:14 -frames:v 1 -pix_fmt rgb24 -f rawvideo -").out;
        for (int i = 0; i < 12; ++i) {
            const int x = 16 + 32 * (i / 3);
            EXPECT_NEAR(static_cast<unsigned char>(decoded.at(3 * x + i % 3)),
                        srgb_code(pixel_of(image("f/00.png"), x, 14, std::string(1, "RGB"[i % 3]))), 3)
                << name;
        }
    }
}

TEST_F(Video, KeepsStraightAlphaWhereItsKindCan) {
    // From the left: nothing, a card that is there for half of the shutter, and one that stays.
    folder.write("v.json", fmt::format(R"({{{0}, "shutter_close": 1}}, "render": {{"transparent_background": true}},
        "materials": {{"m": {{"albedo": 0, "emission": "#c86428"}}}},
        "graph": [{{{1}, "material": "m", "transform": {{"translate": [2, 0, 0]}}}}, {{{1}, "material": "m",
            "present": {{"keyframes": [{{"time": 0, "value": true}}, {{"time": 0.5, "value": false}}]}}}}]}})",
                                       flat_camera, unit_card));
    const std::string command = "smear render v.json --size 51x17 --spp 64 -o v.mov -o v.webm -o v.mp4";
    ASSERT_EQ(shell(command).status, 0);
    const auto expect_pixel = [&](const std::string& input, int x, const std::array<int, 4>& codes) {
        const std::string row = shell("ffmpeg -v error " + input + " -vf format=rgba,crop=50:1:0:8 -f rawvideo -").out;
        for (int c = 0; c < 4; ++c)
            EXPECT_NEAR(static_cast<unsigned char>(row.at(4 * x + c)), codes[c], c == 3 && codes[c] != 128 ? 0 : 3)
                << input;
    };
    // The VP9 decoder of ffmpeg itself drops alpha.
    for (const std::string input : {"-i v.mov", "-c:v libvpx-vp9 -i v.webm"}) {
        expect_pixel(input, 6, {0, 0, 0, 0});
        expect_pixel(input, 25, {200, 100, 40, 128});
        expect_pixel(input, 44, {200, 100, 40, 255});
    }
    expect_pixel("-i v.mp4", 25, {146, 71, 26, 255});
    EXPECT_EQ(probe("v.mov", "stream=codec_name,profile"), "prores,4444");
    ASSERT_EQ(shell(R"(sed -i 's/"transparent_background": true/"background": 1/' v.json; )" + command).status, 0);
    for (const std::string input : {"-i v.mov", "-i v.mp4", "-c:v libvpx-vp9 -i v.webm"})
        expect_pixel(input, 6, {255, 255, 255, 255});
}

TEST_F(Video, ResumingSomeFramesPatchesIt) {
    write_counter(6);
    const std::string outputs = " -o v.mp4 -o v.mov -o v.webm -o v.gif";
    render("--resume" + outputs);
    std::filesystem::remove(folder / "v.mp4.frames/frame.0003.png");
    const std::string log = render("--resume --frames 3-4" + outputs);
    EXPECT_TRUE(mentions(log, "rendered 1 frame"));
    EXPECT_FALSE(mentions(log, "warning"));
    for (const char* name : {"v.mp4", "v.mov", "v.webm", "v.gif"})
        EXPECT_EQ(shown(name), (Frames{0, 1, 2, 3, 4, 5})) << name;
}

TEST_F(Video, APatchKeepsItsStaleFramesAndSaysSo) {
    write_counter(6);
    render("--resume --frames 0-4 -o v.mp4");
    render("--frames 5 -o 'v.mp4.frames/frame.####.png'");
    const std::string log = render("--resume --frames 2 --seed 7 -o v.mp4");
    EXPECT_TRUE(mentions(log, "keeps 4 frames (0") && mentions(log, "leaves out 1 frame (5)")) << log;
    EXPECT_EQ(shown("v.mp4"), (Frames{0, 1, 2, 3, 4}));
}

TEST_F(Video, APatchThatWouldLoseFramesIsRefused) {
    write_counter(6);
    for (const std::string name : {"v.mp4", "v.mov", "v.webm", "v.gif"}) {
        render("--frames 0-1 -o " + name);
        const std::string before = folder.read(name);
        EXPECT_TRUE(mentions(render("--resume --frames 2-4 -o " + name, 2), "give --frames 0-4"));
        EXPECT_EQ(folder.read(name), before);
        EXPECT_FALSE(std::filesystem::exists(folder / (name + ".frames")));
    }
    render("--resume -o v.gif");
    EXPECT_TRUE(mentions(render("--resume --frames 0 --crop 0,0,8,4 -o v.gif", 2), "5 frames (1-5)"));
    folder.write("v.gif.frames/frame.0003.png", "damaged");
    EXPECT_TRUE(mentions(render("--resume --frames 0 -o v.gif", 2), "1 frame (3)"));
    render("--resume --overwrite --frames 0 -o v.gif");
    EXPECT_EQ(shown("v.gif"), (Frames{0, 1, 2, 2, 4, 5}));
}

TEST_F(Video, IsNotReplacedByFewerOfItsFramesUnlessAskedTo) {
    write_counter(6);
    render("--frames 0-3 -o v.mp4");
    const std::string before = folder.read("v.mp4");
    for (const std::string fewer : {"--frame 2", "--frames 0-3x2", "--frames 1-5", "--set /animation/end=0.08"}) {
        EXPECT_TRUE(mentions(render(fewer + " -o v.mp4 -o f.png", 2), "--overwrite")) << fewer;
        EXPECT_EQ(folder.read("v.mp4"), before);
        EXPECT_EQ(folder.list(), (Names{"m.obj", "s.json", "v.json", "v.mp4"}));
    }
    render("--frames 0-3 --seed 1 -o v.mp4");
    render("-o v.mp4");
    EXPECT_TRUE(mentions(render("--resume --set /animation/end=0.16 -o v.mp4"), "loses 2 frames (4-5)"));
    render("--overwrite --frames 1-2 -o v.mp4");
    EXPECT_EQ(shown("v.mp4"), (Frames{1, 2}));

    // Of another program's video only the length is known.
    ASSERT_EQ(shell("ffmpeg -v error -f lavfi -i color=size=64x4 -frames:v 9 other.mp4").status, 0);
    EXPECT_TRUE(mentions(render("-o other.mp4", 2), "some of its 9 frames"));
}

TEST_F(Video, RemembersALongListOfFrames) {
    write_counter(400);
    std::vector<int> frames;
    for (int frame = 100; frame < 400; frame += 2 + frame % 3 + static_cast<int>(frames.size() % 2))
        frames.push_back(frame);
    for (const std::string name : {"v.mp4", "v.mov", "v.webm", "v.gif"}) {
        render(fmt::format("--frames {} -o {}", format_frame_list(frames), name));
        EXPECT_EQ(read_schedule(folder / name).value_or(FrameSchedule{}).frames, frames) << name;
    }
    EXPECT_EQ(shown("v.gif").size(), static_cast<std::size_t>(frames.back() - frames.front() + 1));
}

TEST_F(Video, OneThatListsNoFramesIsPatchedByItsLength) {
    write_counter(6);
    render("-o 'kept/frame.####.png'");
    ASSERT_EQ(shell("ffmpeg -v error -i kept/frame.%04d.png v.mp4").status, 0);
    EXPECT_TRUE(mentions(render("--resume --frames 2-3 -o v.mp4", 2), "some of its 6 frames"));
    EXPECT_TRUE(mentions(render("--resume --frames 0,5 -o v.mp4", 2), "some of its 6 frames"));
    std::filesystem::rename(folder / "kept", folder / "v.mp4.frames");
    render("--resume --frames 2-3 --seed 1 -o v.mp4");
    EXPECT_EQ(shown("v.mp4"), (Frames{0, 1, 2, 3, 4, 5}));
}

TEST_F(Video, IsMadeFromFramesThatTasksWroteSideBySide) {
    write_counter(8);
    ASSERT_EQ(shell("for f in 2 4; do smear render v.json --size 64x4 --spp 1 --resume --frames=$f "
                    "-o 'v.mp4.frames/frame.####.png' & tasks+=($!); done; for t in ${tasks[@]}; do wait $t; done")
                  .status,
              0);
    EXPECT_TRUE(mentions(render("--resume --frames=2-4x2 -o v.mp4"), "rendered 0 frames"));
    EXPECT_EQ(shown("v.mp4"), (Frames{2, 2, 4, 4}));
    render("--resume --frames=1 -o v.mp4");
    EXPECT_EQ(shown("v.mp4"), (Frames{1, 2, 2, 4, 4}));
}

TEST_F(Video, HoldsFramesOverStepsAndGaps) {
    write_counter(8);
    const std::vector<std::pair<std::string, Frames>> cases{
        {"0-7x2", {0, 0, 2, 2, 4, 4, 6, 6}}, {"0-7x3", {0, 0, 0, 3, 3, 3, 6, 6}}, {"1,2,5", {1, 2, 2, 2, 5}}};
    for (const auto& [list, frames] : cases) {
        render("-o v.mp4 --overwrite --frames " + list);
        EXPECT_EQ(shown("v.mp4"), frames) << list;
    }
}

TEST_F(Video, OfAStillLayerLastsAsLongAsTheOthers) {
    const std::string scene = SMEAR_SOURCE_DIR "/scenes/layered.json";
    for (const char* frames : {"--frames=0-2", "--frames=1"}) {
        output({"render", scene, "--size=64x4", "--spp=1", "--resume", frames, "-o", "{layer}.gif"});
        EXPECT_EQ(shown("set.gif").size(), 3U);
    }
}

TEST_F(Video, AFastGifDropsFramesAndKeepsItsLength) {
    for (const int fps : {60, 100, 120}) {
        write_counter(fps / 10, fps);
        render("-o v.gif");
        // In hundredths of a second.
        EXPECT_EQ(probe("v.gif", "frame=pts"), "0\n2\n4\n6\n8") << fps;
        EXPECT_EQ(probe("v.gif", "stream=duration_ts"), "10") << fps;
        EXPECT_EQ(shown("v.gif").back(), 4 * fps / 50);
    }
}

TEST_F(Video, KeepsItsRateAsARatio) {
    for (const auto& [fps, ratio] :
         {std::pair{24000.0 / 1001, "24000/1001"}, {29.97, "30000/1001"}, {12.5, "25/2"}, {100.0 / 3, "100/3"}}) {
        write_counter(3, fps);
        render("-o v.mp4");
        EXPECT_EQ(probe("v.mp4", "stream=r_frame_rate"), ratio);
    }
}

TEST_F(Video, RefusesASecondRunUntilTheFirstHasDied) {
    write_counter(100'000);
    Process first(smear_command({"render", "v.json", "-o", "v.mp4"}), folder.path());
    await([&] { return std::filesystem::exists(folder / "v.mp4.frames/frame.0001.png"); });
    first.signal(SIGSTOP);
    EXPECT_TRUE(mentions(render("--frames 0-1 -o ./v.mp4", 3), "another run is writing it"));
    first.signal(SIGKILL);
    first.wait();
    render("--frames 0-1 -o v.mp4");
    EXPECT_EQ(shown("v.mp4"), (Frames{0, 1}));
}

TEST_F(Video, IsNotMadeFromFramesThatAnotherRunChanged) {
    write_counter(2);
    mock_ffmpeg(R"([[ $file ]] && cp b.gif.frames/frame.000{0,1}.png; real "$@")");
    EXPECT_TRUE(mentions(render("-o a.gif -o b.gif", 3), "changed during the run"));
}

TEST_F(Video, SurvivesAHarmlessMessage) {
    write_counter(3);
    mock_ffmpeg(R"(echo 'libfoo.so: no version information available' >&2; real "$@")");
    EXPECT_TRUE(mentions(render("-o v.mp4 -o v.webm -o v.gif"), "ffmpeg said: libfoo.so"));
    EXPECT_EQ(shown("v.webm"), (Frames{0, 1, 2}));
}

TEST_F(Video, AFailedEncodingLosesNothingWhateverItsStatus) {
    write_counter(3);
    folder.write("v.mp4", "precious");
    for (const char* failure : {"echo 'Error writing trailer: No space left on device' >&2",
                                R"(truncate -s 900 "$file"; echo Error >&2)", "echo Error >&2; exit 1"}) {
        mock_ffmpeg(fmt::format(R"(real "$@" || exit; if [[ $file ]]; then {}; fi)", failure));
        EXPECT_TRUE(mentions(render("-o v.mp4", 3), "Error"));
        EXPECT_EQ(folder.read("v.mp4"), "precious");
        EXPECT_EQ(folder.list("v.mp4.frames").size(), 3U);
    }
    mock_ffmpeg(R"(real "$@")");
    EXPECT_TRUE(mentions(render("-o v.mp4 --resume"), "kept 3 of 3"));
    EXPECT_EQ(folder.list("v.mp4.frames").size(), 3U);
}

TEST_F(Video, WhatCannotBeEncodedIsFoundBeforeRendering) {
    write_counter(3);
    const ProcessResult missing = shell("PATH=/nonexistent $0/smear render s.json -o v.mp4");
    EXPECT_TRUE(missing.status == 2 && mentions(missing.err, "install ffmpeg")) << missing.err;
    EXPECT_TRUE(mentions(output({"render", "v.json", "--size=32768x2", "-o", "v.mp4"}, 2), "size of 32768x2"));
    mock_ffmpeg(R"(set -o pipefail; real "${@/libx264/absent}" | sed /libx264/d)");
    EXPECT_TRUE(mentions(render("-o v.mp4", 2), "no libx264 encoder"));
    mock_ffmpeg("echo broken >&2; exit 1");
    EXPECT_TRUE(mentions(render("-o v.mp4", 3), "broken"));
    EXPECT_EQ(folder.list(), (Names{"bin", "m.obj", "s.json", "v.json"}));
    output({"render", "v.json", "--size=32768x2", "--crop=0,0,4,2", "-o", "v.mp4"});
}

}  // namespace
}  // namespace smear
