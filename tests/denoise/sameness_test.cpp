// A denoised frame depends on its shot alone, and not on how it was asked for.

#include "denoise/denoised_shot.hpp"
#include "support/denoising.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

class DenoisedFrame : public DenoisingTest {
protected:
    DenoisedFrame() { folder.write("shot.json", shot.text()); }

    void succeed(const std::string& commands) const {
        const ProcessResult result = shell(commands);
        ASSERT_EQ(result.status, 0) << commands << result.err;
    }
    void expect_same_color(const std::string& a, const std::string& b) const {
        for (const char* channel : {"R", "G", "B", "A", "noisy.G"})
            EXPECT_EQ(rms_between(image(a), image(b), channel), 0) << a << " " << b << " " << channel;
    }

    NoisyShot shot{
        .ball = R"("keyframes": [{"time": 0, "translate": [-1, 0.5, 0]}, {"time": 1, "translate": [2, 1, 0]}])",
        .render = R"("denoise": true, "exposure": 1.5, "background": 0.8)"};
};

TEST_F(DenoisedFrame, IsTheSameAloneInARangeResumedFromTheFarmAndOnAnyThreads) {
    std::filesystem::permissions(folder.write("bin/scontrol", "#!/bin/sh\n"), std::filesystem::perms::owner_all);
    succeed(R"(smear render shot.json -o 'all/##.exr'
        smear render shot.json --frames 0,4,7 --threads 1 -o 'some/##.exr'
        smear render shot.json --resume -o 'some/##.exr'
        PATH=$PWD/bin:$PATH smear farm shot.json --set /render/denoise=false --denoise --chunk 3 --dry-run \
            -o 'farm/##.exr' >job.sh
        SLURM_ARRAY_TASK_ID=1 bash job.sh)");
    for (const std::string& name : folder.list("all")) expect_same_color("all/" + name, "some/" + name);
    ASSERT_EQ(folder.list("farm"), (Names{"03.exr", "04.exr", "05.exr"}));
    for (const std::string& name : folder.list("farm")) expect_same_color("all/" + name, "farm/" + name);
    EXPECT_GT(rms_between(image("all/03.exr"), image("all/04.exr")), 0);
}

TEST_F(DenoisedFrame, IsTheSameAndIsKeptWhenTheNextOneFailsToStartEarly) {
    const auto frames_until_failure = [&](bool goes_on) {
        for (int i = 0; i < 8; ++i)
            folder.write(fmt::format("flag.{}.obj", i), fmt::format("v -1 0 0\nv 1 0 0\nv 0.{} 1 0\nf 1 2 3\n", i));
        const Scene scene =
            load_scene(folder.write("flag.json", R"({"camera": {"look_from": [0, 0, 4], "look_at": [0, 0, 0]},
            "animation": {"end": 0.333}, "environment": {"color": 1},
            "graph": [{"type": "obj", "file": "flag.#.obj", "frames": "0-7"}]})"))
                .whole;
        std::filesystem::remove(folder / "flag.5.obj");
        Renderer renderer(scene, 2);
        const RenderSettings settings{.width = 16, .height = 16, .max_samples = 2, .denoise = Denoise::frame};
        DenoisedShot denoised(renderer, {settings}, {0, 1, 2, 3, 4, 5, 6}, false);
        std::vector<Image> images;
        EXPECT_THROW(for (int frame = 0; frame < 7; ++frame) images.push_back(denoised.render(frame, goes_on).image),
                     InputError);
        return images;
    };
    const std::vector<Image> plain = frames_until_failure(false), early = frames_until_failure(true);
    ASSERT_GE(plain.size(), 2U);
    ASSERT_EQ(early.size(), plain.size());
    for (std::size_t i = 0; i < plain.size(); ++i) EXPECT_TRUE(same_pixels(early[i], plain[i])) << i;
    EXPECT_FALSE(same_pixels(plain[0], plain[1]));
}

TEST_F(DenoisedFrame, IsTheSameWhenItIsDenoisedLater) {
    succeed(R"(smear render shot.json --frames 0-3 -o 'now/##.exr' -o 'now/##.png'
        smear render shot.json --frame 2 --denoise=frame -o alone.exr
        smear render shot.json --frames 0-5 --denoise=off --passes guides --half -o 'raw/##.exr'
        smear denoise $(ls -r raw/*) -o 'later/##.exr'
        smear denoise later/* -o 'again/##.png'
        smear denoise raw/02.exr --alone -o later-alone.exr)");
    for (const std::string name : {"00", "01", "02", "03"}) {
        expect_same_color("now/" + name + ".exr", "later/" + name + ".exr");
        EXPECT_TRUE(same_pixels(image("now/" + name + ".png"), image("again/" + name + ".png")));
    }
    expect_same_color("alone.exr", "later-alone.exr");
    EXPECT_TRUE(mentions(output({"denoise", "raw/02.exr", "-o", "one.exr"}), "the frames near 1,3"));
}

TEST_F(DenoisedFrame, IsTheSameFromMergedParts) {
    succeed(R"(smear render shot.json --frame 1 --spp 20 -o now.exr
        for part in 0..2 3..10 11..19; do
            smear render shot.json --frames 0-3 --denoise=off --spp 20 --samples $part --passes guides -o "$part/##.exr"
        done
        for frame in 00 01 02 03; do smear merge *..*/$frame.exr -o merged/$frame.exr; done
        smear denoise merged/* -o 'later/##.exr')");
    // The parts' sums were rounded to floats, which now and then moves a tone to the next half.
    for (const char* channel : {"R", "A"})
        EXPECT_LT(rms_between(image("now.exr"), image("later/01.exr"), channel), 2e-5) << channel;
}

TEST_F(DenoisedFrame, NeedsOnlyTheGuidesThatWereFirstStored) {
    folder.write("shot.json", NoisyShot().text());
    succeed(R"(smear render shot.json --frame 0 --denoise=off --spp 8 --passes guides -o raw.exr
        smear render shot.json --frame 0 --denoise=off --spp 1024 -o converged.exr)");
    Image raw = image("raw.exr");
    std::erase_if(raw.channels, [](const Channel& channel) {
        return std::ranges::any_of(Names{"guide.glow", "guide.peak", "guide.glint", "guide.batch"},
                                   [&](const std::string& name) { return channel.name.starts_with(name); });
    });
    write_image(folder / "fewer.exr", raw, {});
    succeed("smear denoise fewer.exr --alone -o clean.exr");
    EXPECT_LT(rms_between(image("clean.exr"), image("converged.exr")), 0.9 * rms_between(raw, image("converged.exr")));
}

TEST_F(DenoisedFrame, IsCutFromTheWholeByACrop) {
    succeed(R"(smear render shot.json --frame 0 -o whole.exr
        smear render shot.json --frame 0 --crop 9,12,7,5 -o part.exr)");
    const Image whole = image("whole.exr"), part = image("part.exr");
    ASSERT_EQ(part.pixel_count(), 35U);
    for (int i = 0; i < 35; ++i) EXPECT_EQ(pixel_of(part, i % 7, i / 7), pixel_of(whole, 9 + i % 7, 12 + i / 7));
}

TEST_F(DenoisedFrame, IsRedoneByResumeWhenDenoisingChanges) {
    succeed("smear render shot.json --frames 0 --denoise=off -o '##.exr'");
    for (const auto& [mode, kept] : {std::pair{"--denoise=frame", 0}, {"--denoise", 0}, {"--denoise", 1}}) {
        output({"render", "shot.json", "--frames", "0", mode, "--resume", "-o", "##.exr", "--stats", "stats.json"});
        EXPECT_TRUE(mentions(folder.read("stats.json"), fmt::format(R"("kept_frames": {})", kept))) << mode;
    }
}

TEST_F(DenoisedFrame, WorksOnEachLayerAndInAVideo) {
    const std::string layered = SMEAR_SOURCE_DIR "/scenes/layered.json";
    output(
        {"render", layered, "--size", "16x16", "--spp", "2", "--frames", "0-1", "--denoise", "-o", "l/{layer}.##.exr"});
    EXPECT_EQ(image("l/set.exr").metadata["smear/denoise"], "frame");
    EXPECT_EQ(image("l/ball.01.exr").metadata["smear/denoise"], "film");
    succeed(R"(smear render shot.json --frames 0-2 -o film.mp4
        test $(ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 film.mp4) = 3)");
}

TEST_F(DenoisedFrame, IsTracedOnceInARun) {
    const Scene scene = load_scene_text(shot.text()).whole;
    RenderSettings settings = scene.settings;
    settings.passes.add(guides_row);
    Renderer renderer(scene, 1);
    std::map<int, int> fetches;
    const auto fetch = [&](int frame) -> std::optional<Image> {
        ++fetches[frame];
        return renderer.render({settings, frame}).image;
    };
    Denoiser denoiser({Denoise::film, settings.display, fetch, [](int frame) { return frame == 3 || frame == 5; }}, 1);
    for (const int frame : {3, 5}) EXPECT_EQ(denoiser.denoise(frame).image.width, 32);
    EXPECT_EQ(fetches, (std::map<int, int>{{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {7, 1}}));
}

TEST_F(DenoisedFrame, RefusesWhatCannotBeDenoisedByName) {
    succeed(R"(smear render s.json --frames 0-1 --passes guides -o 'a.##.exr' -o 'a.##.png'
        smear render s.json --frame 2 --passes guides --size 8x8 -o small.exr
        smear render s.json --frame 2 -o plain.exr)");
    for (const auto& [words, message] : std::vector<std::pair<Names, std::string>>{
             {{"denoise", "plain.exr", "-o", "b.exr"}, "--passes guides"},
             {{"denoise", "a.00.png", "-o", "b.exr"}, "a.00.png: cannot be denoised: it is not an EXR"},
             {{"denoise", "a.00.exr", "a.01.exr", "-o", "b.exr"}, "needs ####"},
             {{"denoise", "a.00.exr", "a.00.exr", "-o", "b.##.exr"}, "and so is a.00.exr"},
             {{"denoise", "a.00.exr", "small.exr", "-o", "b.##.exr"}, "small.exr: cannot be denoised"},
             {{"denoise", "a.00.exr", "-o", "b.mp4"}, "must end in .exr or .png"},
             {{"render", "s.json", "--denoise=most"}, "--denoise"},
             {{"render", "s.json", "--denoise", "--deep", "-o", "b.exr"}, "deep samples cannot be denoised"},
             {{"render", "s.json", "--denoise", "--samples", "0..3", "-o", "b.exr"}, "merge the parts"}})
        EXPECT_TRUE(mentions(output(words, 2), message));
    EXPECT_TRUE(mentions(output({"render", "shot.json", "--frame", "0", "--deep", "-o", "b.exr"}), "get none"));
}

using Denoising = ProgramTest;

TEST_F(Denoising, IsOnForAModelOrElseSaysHowToGetIt) {
    const std::string said = output({"render", "m.obj", "--size", "8x8", "-o", "a.exr"});
    EXPECT_EQ(mentions(said, "takes more samples"), !can_denoise());
    EXPECT_EQ(image("a.exr").metadata.contains("smear/denoise"), can_denoise());
    EXPECT_EQ(image("a.exr").metadata["smear/samples"], can_denoise() ? "64" : "128");
    if (can_denoise()) return;
    EXPECT_TRUE(mentions(output({"render", "s.json", "--denoise"}, 2), "scripts/get-denoiser"));
    EXPECT_TRUE(mentions(output({"denoise", "a.exr", "-o", "b.exr"}, 2), "scripts/get-denoiser"));
}

}  // namespace
}  // namespace smear
