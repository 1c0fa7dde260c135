#include "base/text.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

const std::string awkward_folder = "it's $(x)";

using FarmScript = ProgramTest;

TEST_F(FarmScript, RendersItsTasksFramesWithTheOptionsGiven) {
    const Names farm{"farm",    "s.json", "--spp",     "3",  "--half",  "-o", awkward_folder + "/##.exr",
                     "--chunk", "4",      "--dry-run", "--", "--time=5"};
    EXPECT_TRUE(mentions(folder.read(folder.write("job.sh", output(farm))), "#SBATCH --array=0-1\n"));
    ASSERT_EQ(shell("cd /; SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_PER_TASK=1 bash \"$OLDPWD/job.sh\"").status, 0);
    EXPECT_EQ(folder.list(awkward_folder), (Names{"04.exr", "05.exr"}));
    output({"render", "s.json", "--spp", "3", "--half", "--frame", "5", "-o", "local.exr"});
    EXPECT_EQ(folder.read("local.exr"), folder.read(awkward_folder + "/05.exr"));
    EXPECT_TRUE(mentions(output(farm), "#SBATCH --array=0-0\n"));
}

/// These run under scripts/with-slurm, and never on a cluster that the machine belongs to.
class Slurm : public ProgramTest {
protected:
    void SetUp() override {
        if (std::getenv("SMEAR_TEST_SLURM") == nullptr) GTEST_SKIP() << "run this under scripts/with-slurm";
    }
};

TEST_F(Slurm, BringsBackEachFrameOnceAndMakesGoodACancelledTask) {
    folder.write("s.json", sequence_scene(72));
    output({"render", "s.json", "-o", "local/####.exr"});
    const Names farm{"farm", "s.json", "-o", awkward_folder + "/####.exr", "--chunk", "10", "--wait"};
    Names held = farm;
    held.insert(held.end(), {"--", "--hold"});
    Process first(smear_command(held), folder.path());
    // Eight tasks are two arrays here.
    await([&] { return split(trim(shell("squeue -h -r -o %i").out), "\n").size() == 8; });
    ASSERT_EQ(shell("ids=$(squeue -h -o %F | sort -nu); scancel $(head -n 1 <<<$ids)_2; for id in $(squeue -h -r -o "
                    "%i); do scontrol release $id; done")
                  .status,
              0);
    const ProcessResult result = first.wait();
    EXPECT_EQ(result.status, 3);
    EXPECT_TRUE(mentions(result.err, "missing: 10 frames (20-29)"));

    EXPECT_TRUE(mentions(output(farm), "all frames are done"));
    ASSERT_EQ(folder.list(awkward_folder), folder.list("local"));
    for (const std::string& name : folder.list("local"))
        ASSERT_EQ(folder.read(std::filesystem::path(awkward_folder) / name), folder.read("local/" + name));
    EXPECT_EQ(shell("cat smear-*.log | grep -c '^wrote '").out, "72\n");
}

TEST_F(Slurm, EncodesAVideoInADependentJob) {
    output({"farm", "s.json", "-o", "v.mp4", "--chunk", "3", "--wait"});
    EXPECT_TRUE(mentions(shell("ffprobe -v error -count_frames -show_streams v.mp4").out, "nb_read_frames=6\n"));
    EXPECT_EQ(folder.list("v.mp4.frames").size(), 6U);
}

}  // namespace
}  // namespace smear
