#include "formats/grid_file.hpp"

#include <gtest/gtest.h>

#include "base/process.hpp"
#include "media/density_grid.hpp"
#include "support/grids.hpp"
#include "support/messages.hpp"
#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

/// assets/grids.py wrote the file.
class GridFiles : public testing::Test {
protected:
    void SetUp() override {
        if (!reads_grids()) GTEST_SKIP() << "built without OpenVDB";
    }

    /// The file as a .nvdb. Empty if NanoVDB's tool is not installed.
    [[nodiscard]] std::string converted(std::vector<std::string> options) const {
        if (!std::filesystem::exists("/usr/bin/nanovdb_convert")) return "";
        options.insert(options.begin(), {"/usr/bin/nanovdb_convert", "--force"});
        options.insert(options.end(), {folder.write("g.vdb", vdb), folder / "g.nvdb"});
        EXPECT_EQ(run_process(options).status, 0);
        return folder.read("g.nvdb");
    }

    static void expect_ramp(const std::string& bytes, double tolerance = 0) {
        const GridFile file = read_grid_file(bytes, "g", {.needed = {"density"}, .wanted = {}});
        EXPECT_EQ(file.density.own_from_index.apply({1, 10, 100}), (Vec3d{20, 22, 330}));
        EXPECT_EQ(file.density.used.low, (Vec3d{-5, -2, 0}));
        EXPECT_EQ(file.density.used.high, (Vec3d{23, 7, 9}));
        const DensityGrid grid(file.density, file.velocity, 1);
        EXPECT_EQ(grid.fastest(), (Vec3f{1, 1, 1}));
        EXPECT_NEAR(grid.at({-5, -2, 7}, 0), 1, tolerance);
        EXPECT_NEAR(grid.at({6, 1, 9}, 0), 472, tolerance);
        EXPECT_NEAR(grid.at({20, 3, 3}, 0), 3, tolerance);
        EXPECT_EQ(grid.at({-6, -2, 7}, 0), 0);
    }

    [[nodiscard]] std::string error_of(const std::string& bytes, const std::string& more = "") const {
        folder.write("bad.vdb", bytes);
        return error_from([&] {
            load_scene(folder.write("s.json", scene_with(R"("media": {"m": {"file": "bad.vdb")" + more + "}}")),
                       std::nullopt);
        });
    }

    const std::string vdb = read_file(SMEAR_SOURCE_DIR "/tests/formats/ramp.vdb");
    TempFolder folder;
};

TEST_F(GridFiles, GiveTheSameVoxelsInEveryFormat) {
    expect_ramp(vdb);
    std::string plain = converted({});
    if (plain.empty()) GTEST_SKIP() << "nanovdb_convert is not installed";
    expect_ramp(plain);
    for (const char* option : {"--zip", "--blosc"}) expect_ramp(converted({option}));
    for (const char* option : {"--fp8", "--fp16", "--fpN"}) expect_ramp(converted({option}), 2);
    // Later releases tell a file from a grid by the last letter of the magic number.
    plain[7] = '2';
    expect_ramp(plain);
}

TEST_F(GridFiles, ThatAreCutOffAnywhereSaySo) {
    Random random(71);
    for (const std::string& whole : {vdb, converted({}), converted({"--zip"})}) {
        for (int trial = 0; trial < 12 && !whole.empty(); ++trial) {
            const auto size =
                static_cast<std::size_t>(8 + std::pow(random.unit(), 3) * static_cast<double>(whole.size() - 9));
            EXPECT_TRUE(mentions(error_of(whole.substr(0, size)), "bad.vdb: is cut off")) << size;
        }
    }
}

TEST_F(GridFiles, OfNanoVdbAreNeverReadOutOfBounds) {
    const std::string whole = converted({"--grid", "density"});
    if (whole.empty()) GTEST_SKIP() << "nanovdb_convert is not installed";
    // Every size and offset before the first inner node.
    int refused = 0;
    for (std::size_t place = 8; place < 1100; place += 4) {
        std::string damaged = whole;
        damaged[place + 2] = '\x7F';
        const std::string error =
            error_from([&] { read_grid_file(damaged, "bad.nvdb", {.needed = {"density"}, .wanted = {}}); });
        EXPECT_FALSE(mentions(error, "crashed")) << place;
        refused += mentions(error, "bad.nvdb: ") ? 1 : 0;
    }
    EXPECT_GT(refused, 5);
}

TEST_F(GridFiles, OfTheWrongKindNameTheCause) {
    EXPECT_TRUE(mentions(error_of("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"),
                         "bad.vdb: is only a Git LFS pointer"));
    EXPECT_TRUE(mentions(error_of(""), "bad.vdb: is empty"));
    EXPECT_TRUE(mentions(error_of("v 0 0 0\n"), "/media/m/file: "));
    EXPECT_TRUE(mentions(error_of(vdb, R"(, "grid": "heat")"),
                         R"(no grid named "heat"; set "grid" to one of "density", "velocity", "shell")"));
    EXPECT_TRUE(mentions(error_of(vdb, R"(, "grid": "shell")"), "is a level set"));
    EXPECT_TRUE(mentions(error_of(vdb, R"(, "grid": "velocity")"), "must hold one float"));
}

TEST_F(GridFiles, OfASequenceAreAllLookedForAtOnce) {
    folder.write("g.01.vdb", vdb);
    const std::filesystem::path scene =
        folder.write("s.json", scene_with(R"("media": {"m": {"file": "g.##.vdb", "frames": "1-2"}})"));
    EXPECT_TRUE(mentions(error_from([&] { load_scene(scene, std::nullopt); }), "g.02.vdb"));
    folder.write("g.02.vdb", vdb);
    EXPECT_EQ(load_scene(scene, std::nullopt).whole.media.size(), 1U);
}

}  // namespace
}  // namespace smear
