#include "support/grids.hpp"

#include <cstring>

#include "support/program.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// assets/grids.py wrote the files, and says what they hold.
class Grids : public ProgramTest {
protected:
    void SetUp() override {
        if (!reads_grids()) GTEST_SKIP() << "built without OpenVDB";
    }

    static std::string stored(const std::string& name) { return read_file(SMEAR_SOURCE_DIR "/tests/formats/" + name); }

    /// Writes g.json, which shows the square from -2 to 2 for a third of a second around each frame.
    void write_scene(const std::string& medium, const std::string& shape = R"("type": "sphere", "radius": 3)",
                     int frames = 1) const {
        folder.write("g.json",
                     fmt::format(R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "ortho_height": 4}},
            {}, "animation": {{"end": {}, "fps": 3, "shutter_angle": 360, "shutter_position": "center"}},
            "media": {{"m": {{{}}}}}, "graph": [{{{}, "material": "null", "inside_medium": "m"}}], "environment": {{"color": 0}}}})",
                                 render_block(16, 256), frames / 3.0, medium, shape));
    }
    Image picture() const {
        output({"render", "g.json", "--frame", "0", "-o", "g.exr"});
        return image("g.exr");
    }
};

TEST_F(Grids, ThatOverrunOpenVdbsBuffersAreBadInput) {
    // A chunk is its size and then Blosc's header. A negative size means as many plain bytes, which OpenVDB copies
    // before it asks whether they fit.
    const std::string whole = stored("flow-split.vdb");
    write_scene(R"("file": "g.vdb")");
    int chunks = 0;
    for (std::size_t at = 0; (at = whole.find(std::string("\0\0\0\0\0\0\2\1", 8), at + 1)) != std::string::npos;) {
        std::string damaged = whole;
        const std::int64_t size = -static_cast<std::int64_t>(whole.size() - at - 6);
        std::memcpy(&damaged[at - 2], &size, sizeof size);
        folder.write("g.vdb", damaged);
        const ProcessResult result = run({"check", "g.json"});
        EXPECT_EQ(result.status, 2) << at;
        EXPECT_TRUE(mentions(result.err, "g.vdb: is cut off or damaged"));
        EXPECT_EQ(result.out, "");
        ++chunks;
    }
    EXPECT_GE(chunks, 4);
}

TEST_F(Grids, WithRandomDamageLoadOrAreBadInput) {
    const std::string whole = stored("flow-v.vdb");
    write_scene(R"("file": "g.vdb")");
    Random random(4);
    for (int trial = 0; trial < 12; ++trial) {
        std::string damaged = whole;
        // Most of the file is empty masks, and the sizes are among the rest.
        for (int changed = 0; changed < 3; ++changed) {
            std::size_t at = 0;
            while (at < 8 || whole[at] == 0)
                at = static_cast<std::size_t>(random.below(static_cast<int>(whole.size()) - 4));
            damaged[at + static_cast<std::size_t>(random.below(4))] = static_cast<char>(random.below(256));
        }
        folder.write("g.vdb", damaged);
        const ProcessResult result = run({"check", "g.json"});
        EXPECT_TRUE(result.status == 0 || (result.status == 2 && mentions(result.err, "g.vdb: "))) << result.err;
    }
}

TEST_F(Grids, ThatRunOutOfMemorySaySo) {
#ifdef SMEAR_SANITIZE
    GTEST_SKIP() << "AddressSanitizer cannot start under a limit on memory";
#endif
    folder.write("g.vdb.gz", stored("scattered.vdb.gz"));
    write_scene(R"("file": "g.vdb")");
    const std::string limited = "ulimit -d 250000; smear check g.json --set /render/threads=1";
    const ProcessResult result = shell("gzip -d g.vdb.gz; " + limited);
    EXPECT_EQ(result.status, 3);
    EXPECT_TRUE(mentions(result.err, "g.vdb: out of memory"));

    // The length of the first grid's name, which no file of this size can hold, is damage under any limit.
    std::string damaged = stored("flow-v.vdb");
    damaged[damaged.find("density") - 1] = '\x7F';
    folder.write("g.vdb", damaged);
    EXPECT_EQ(shell(limited).status, 2);
}

TEST_F(Grids, OfANewerFormatPutNothingAmongTheResults) {
    std::string newer = stored("flow-v.vdb");
    newer[8] = '\xF0';
    folder.write("g.vdb", newer);
    write_scene(R"("file": "g.vdb")");
    const ProcessResult result = run({"check", "g.json", "--json"});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(result.out.starts_with("{\"frames\"") && result.out.ends_with("}\n")) << result.out;
}

TEST_F(Grids, BlurAsIfTheyMovedHoweverTheirVelocityIsStored) {
    folder.write("g.vdb", stored("flow-v.vdb"));
    write_scene(R"("file": "g.vdb", "emission": 1, "velocity_scale": 0, "translate": {"keyframes": [
        {"time": -1, "value": [-6, -3, 0]}, {"time": 1, "value": [6, 3, 0]}]})");
    const Image moved = picture();
    write_scene(R"("file": "g.vdb", "emission": 1)");
    const auto expect_the_same = [&](const std::string& name) {
        const Image flowed = picture();
        // The cube has a volume of 1, and the picture an area of 16.
        EXPECT_NEAR(16 * mean_of(flowed), 1, 0.02) << name;
        EXPECT_LT(misplaced_share(values_of(flowed), values_of(moved)), 0.15) << name;
    };
    for (const std::string name : {"flow-v.vdb", "flow-split.vdb", "flow-background.vdb"}) {
        folder.write("g.vdb", stored(name));
        expect_the_same(name);
    }
    if (!find_program("nanovdb_convert")) return;
    ASSERT_EQ(shell("nanovdb_convert g.vdb g.nvdb && mv g.nvdb g.vdb").status, 0);
    expect_the_same("the last as NanoVDB");
}

TEST_F(Grids, HaveTheirBackgroundWhereverTheyHaveNoVoxel) {
    folder.write("g.vdb", stored("flow-background.vdb"));
    const std::string haze = R"("file": "g.vdb", "grid": "haze", "emission": 1, "velocity_scale": 0)";
    const double two_voxels = 2 * 0.75 / 512;
    write_scene(haze, R"("type": "box", "size": [2, 2, 2])");
    EXPECT_NEAR(16 * mean_of(picture()), 8 * 0.25 + two_voxels, 0.01);
    // With no shape, it fills the box of its voxels.
    write_scene(haze, R"("type": "sphere")");
    EXPECT_NEAR(16 * mean_of(picture()), 0.25 + two_voxels, 0.005);
}

TEST_F(Grids, OneChangedFileRedoesOnlyTheFramesThatShowIt) {
    for (int frame = 0; frame < 5; ++frame) folder.write(fmt::format("g.0{}.vdb", frame), stored("flow-v.vdb"));
    write_scene(R"("file": "g.##.vdb", "frames": "0-4", "emission": 1)", R"("type": "sphere")", 5);
    const auto render = [&](const std::string& name, const std::string& position) {
        return output({"render", "g.json", "--spp=4", "--resume", "--set=/animation/shutter_position=" + position, "-o",
                       name + "/##.exr"});
    };
    render("centred", "center");
    render("late", "start");
    std::string still = stored("flow-v.vdb");
    for (std::size_t at = 0; (at = still.find(std::string("\1\0\0\0v", 5))) != std::string::npos;) still[at + 4] = 'w';
    folder.write("g.02.vdb", still);
    EXPECT_TRUE(mentions(render("centred", "center"), "rendering 1 frame (2)"));
    EXPECT_TRUE(mentions(render("late", "start"), "rendering 2 frames (1-2)"));
    render("fresh", "start");
    for (const std::string& name : folder.list("fresh"))
        EXPECT_TRUE(same_pixels(image("late/" + name), image("fresh/" + name))) << name;

    // The first file places them all.
    folder.write("g.00.vdb", stored("ramp.vdb"));
    EXPECT_TRUE(mentions(render("centred", "center"), "kept 0 of 5"));
}

}  // namespace
}  // namespace smear
