#include "base/text.hpp"
#include "farm/watch_queue.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

const std::string awkward_folder = "it's $(x)";

/// Runs the program beside stand-ins for Slurm's programs, which add their words to the file `calls`.
class MockFarm : public ProgramTest {
protected:
    MockFarm() {
        mock("sbatch", "echo $((100 + $(grep -c ^sbatch calls)))");
        for (const char* program : {"scontrol", "squeue", "scancel"}) mock(program, "");
        folder.write("calls", "");
    }

    void mock(const std::string& program, const std::string& body) const {
        const std::string script = fmt::format("#!/bin/bash\necho {} \"$@\" >>calls\n{}\n", program, body);
        std::filesystem::permissions(folder.write("bin/" + program, script), std::filesystem::perms::owner_all);
    }
    /// Expects that status, and returns all that the farm printed.
    std::string farm(const std::string& words, int status = 0, const std::string& variables = "") const {
        const ProcessResult result =
            shell(fmt::format("PATH=$PWD/bin:$PATH {} smear farm s.json {}", variables, words));
        EXPECT_EQ(result.status, status) << words << result.out << result.err;
        return result.out + result.err;
    }
    std::string calls() const { return folder.read("calls"); }
};

TEST_F(MockFarm, ScriptRendersItsTasksFramesWithTheOptionsGiven) {
    const std::string words =
        "--spp 3 --half -o " + shell_quote(awkward_folder + "/##.exr") + " --chunk 4 --dry-run -- --time=5";
    EXPECT_TRUE(mentions(folder.read(folder.write("job.sh", farm(words))), "#SBATCH --array=0-1\n"));
    ASSERT_EQ(shell("cd /; SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_PER_TASK=1 bash \"$OLDPWD/job.sh\"").status, 0);
    EXPECT_EQ(folder.list(awkward_folder), (Names{"04.exr", "05.exr"}));
    output({"render", "s.json", "--spp", "3", "--half", "--frame", "5", "-o", "local.exr"});
    EXPECT_EQ(folder.read("local.exr"), folder.read(awkward_folder + "/05.exr"));
    EXPECT_TRUE(mentions(farm(words), "#SBATCH --array=0-0\n"));
}

TEST_F(MockFarm, ATaskWithNoFramesFails) {
    folder.write("job.sh", farm("-o out/f.png --dry-run"));
    for (const std::string start : {"SLURM_ARRAY_TASK_ID=6", "env -u SLURM_ARRAY_TASK_ID"})
        EXPECT_NE(shell(start + " bash job.sh").status, 0);
    EXPECT_EQ(folder.list("out"), Names{});
}

TEST_F(MockFarm, SubmitsNoPatchThatWouldShortenAFilm) {
    if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    for (const std::string name : {"a.mp4", "a.mov"}) {
        output({"render", "s.json", "-o", name});
        EXPECT_TRUE(mentions(farm("--frames 2-3 -o " + name, 2), "--frames"));
    }
    EXPECT_FALSE(mentions(calls(), "sbatch"));
}

TEST_F(MockFarm, ShortensAFilmOnlyWhenAskedTo) {
    if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    output({"render", "s.json", "-o", "a.mp4"});
    const std::string shorter = "--set /animation/end=0.125 -o a.mp4";
    for (const std::string& words : {shorter, shorter + " --dry-run"})
        EXPECT_TRUE(mentions(farm(words, 2), "would lose 3 frames (3-5)"));
    EXPECT_FALSE(mentions(calls(), "sbatch"));
    farm(shorter + " --resume");

    const std::string scripts = farm("--frames 2-3 --overwrite --dry-run -o a.mp4");
    folder.write("encode.sh", scripts.substr(scripts.rfind("#!/bin/bash")));
    const ProcessResult encoded = shell("bash encode.sh && ffprobe -v error -count_frames -show_streams a.mp4");
    EXPECT_TRUE(mentions(encoded.out, "nb_read_frames=2\n")) << encoded.err;
}

TEST_F(MockFarm, RefusesEverySpellingOfWhatReplacesItsJobs) {
    for (const std::string words : {"--array=0-1", "--array 0-1", "--ar=1", "--arra 1", "-a1", "-a 1", "-Ha1", "-vOa 1",
                                    "--hold -a1", "-k -a1", "--nice --array=1", "--of-a-plugin --array=1", "-t 5 -a1"})
        EXPECT_TRUE(mentions(farm("-o f.png -- " + words, 2), "--at-once"));
    EXPECT_TRUE(mentions(farm("-o f.png", 2, "SBATCH_ARRAY_INX=1"), "SBATCH_ARRAY_INX"));
    for (const std::string words : {"--test-only", "--te", "--wrap=true", "--wr true", "-h", "-HV", "--usage", "job.sh",
                                    "--hold job.sh", "-- job.sh", "-n1 : -n2", "-p"})
        EXPECT_TRUE(mentions(farm("-o f.png -- " + words, 2), "sbatch"));
    EXPECT_EQ(calls(), "");
}

TEST_F(MockFarm, HandsOnValuesThatLookLikeOptions) {
    const std::string words = "-Jarray -J -a -pa -Aa --comment -Wall --wait-all-nodes=1 --account a -koff --time 5";
    farm("-o f.png -- " + words);
    EXPECT_TRUE(mentions(calls(), "sbatch --parsable " + words + "\n"));
    EXPECT_FALSE(mentions(calls(), "squeue"));
}

TEST_F(MockFarm, WaitsInPlaceOfSbatchAndKeepsItFromHidingTheId) {
    mock("sbatch", "[[ ! -v SBATCH_WAIT ]] && echo 7");
    for (const std::string words : {"--wait --qu -H", "-QWH"}) {
        folder.write("calls", "");
        EXPECT_TRUE(mentions(farm("-o f.png -- " + words, 3), "missing: 6 frames"));
        EXPECT_TRUE(mentions(calls(), "sbatch --parsable -H\n"));
    }
    EXPECT_TRUE(mentions(farm("-o f.png", 3, "SBATCH_WAIT=1"), "missing: 6 frames"));
    farm("-o f.png", 0, "SBATCH_WAIT=0");
}

TEST_F(MockFarm, KeepsToMaxArrayTasksAndToAtOnceAcrossArrays) {
    mock("scontrol", "echo 'MaxArraySize = 1001'; echo 'SchedulerParameters = bf_window=9,max_array_tasks=4,defer'");
    const std::string scripts = farm("-o f.png --at-once 2 --dry-run");
    EXPECT_TRUE(mentions(scripts, "--array=0-3%2\n") && mentions(scripts, "--array=0-1%2\n")) << scripts;
    farm("-o f.png --at-once 2 -- -d afterok:9");
    EXPECT_TRUE(mentions(calls(), "--dependency=afterok:9,afterany:101\n"));
    farm("-o f.png --at-once 0", 2);
}

TEST_F(MockFarm, FollowsItsJobsToAnotherCluster) {
    mock("scontrol", "[[ $1 == --clusters=far ]] && echo 'MaxArraySize = 3'");
    mock("sbatch", "echo \"$(grep -c ^sbatch calls);far\"");
    for (const std::string words : {"-Mnear,far", "-HM far", "--cluster far", "--clusters=far"}) {
        folder.write("calls", "");
        farm("-o f.png -- " + words);
        EXPECT_TRUE(mentions(calls(), words + " --clusters=far\n"));
    }
    folder.write("calls", "");
    // The job shows once, and only to one who asks in the right way.
    mock(
        "squeue",
        R"([[ $* == *--all*--clusters=far && -z ${!SQUEUE_*} && ! -e seen ]] || exit 0; touch seen; printf 'CLUSTER: far\n2\n')");
    farm("-o f.png --wait", 3, "SBATCH_CLUSTERS=far SQUEUE_PARTITION=other SQUEUE_STATES=R");
    EXPECT_EQ(shell("grep -c ^squeue calls").out, "2\n");
}

TEST_F(MockFarm, RelaysWarningsOnceAndWithdrawsHalfASubmission) {
    mock("scontrol", "echo 'MaxArraySize = 2'");
    mock("sbatch", R"(n=$(grep -c ^sbatch calls); ((n < 3)) || { echo over the limit >&2; exit 1; }
        echo 'sbatch: low on hours' >&2; echo $n; echo Thank you)");
    const std::string said = farm("-o f.png", 3);
    EXPECT_EQ(split(said, "warning: sbatch: low on hours").size(), 2U) << said;
    EXPECT_TRUE(mentions(said, "over the limit\ncancelled jobs 1 2"));
    EXPECT_TRUE(mentions(calls(), "scancel 1 2\n"));
    folder.write("calls", "");
    mock("scancel", "exit 1");
    EXPECT_TRUE(mentions(farm("-o f.png", 3), "still queued: jobs 1 2"));
}

TEST(WatchQueue, OutlastsARestartButNotAnEndlessOutage) {
    struct Listener final : Reporter {
        int warnings = 0;
        void note(const std::string& /*message*/) override {}
        void warn(const std::string& /*message*/) override { ++warnings; }
        void progress(double /*done*/, const std::string& /*doing*/) override {}
    } listener;
    double pretended = 0;
    const auto pretend = [&](double seconds) { pretended += seconds; };
    // Two outages of ten minutes.
    const auto restarting = [&]() -> std::size_t {
        if (pretended < 600 || (pretended > 700 && pretended < 1300)) throw OutputError("down");
        return pretended < 1400 ? 1 : 0;
    };
    watch_queue(3, restarting, listener, pretend);
    EXPECT_EQ(listener.warnings, 2);
    const auto dead = []() -> std::size_t { throw OutputError("down"); };
    EXPECT_THROW(watch_queue(3, dead, listener, pretend), OutputError);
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
    // Eight tasks are two arrays here, by max_array_tasks.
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

TEST_F(Slurm, WaitsThroughTheUsersFiltersAndRunsOneTaskAtOnce) {
    const ProcessResult result =
        shell("SQUEUE_NAMES=other SQUEUE_STATES=S smear farm s.json -o out/f.png --frames 0-4 --at-once 1 -- -QW");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(folder.list("out").size(), 5U);
    EXPECT_TRUE(mentions(shell("scontrol show job " + std::string(split(result.out, "\n").front())).out,
                         "ArrayTaskThrottle=1"));
}

TEST_F(Slurm, EncodesAVideoInADependentJob) {
    output({"farm", "s.json", "-o", "v.mp4", "--chunk", "3", "--wait"});
    EXPECT_TRUE(mentions(shell("ffprobe -v error -count_frames -show_streams v.mp4").out, "nb_read_frames=6\n"));
    EXPECT_EQ(folder.list("v.mp4.frames").size(), 6U);
}

}  // namespace
}  // namespace smear
