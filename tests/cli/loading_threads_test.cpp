#include "support/program.hpp"

namespace smear {
namespace {

/// The scene's first mesh is read in parallel. Its second is a pipe, at which the program waits
/// while its threads are counted.
class LoadingThreads : public ProgramTest {
protected:
    int threads_of(const std::string& command, const std::string& members, const std::string& before = "") const {
        folder.write("t/s.json", scene_with(members + R"("graph": [{"type": "obj", "file": "../m.obj"},
            {"type": "obj", "file": "../pipe.obj"}])"));
        // A face without vertices then ends the command.
        const std::string count = "timeout 60 bash -c 'exec 3>pipe.obj; ls /proc/$0/task | wc -l; echo f 1 2 3 >&3' $!";
        return std::stoi(
            shell(before + "rm -f pipe.obj; mkfifo pipe.obj; smear " + command + " & " + count + "; wait").out);
    }
};

TEST_F(LoadingThreads, AreLimitedByTheOption) {
    for (const std::string command : {"render t/s.json", "farm t/s.json -o f.png --dry-run", "test t"})
        EXPECT_EQ(threads_of(command + " --threads 1", ""), 1) << command;
}

TEST_F(LoadingThreads, AreLimitedByTheSceneOrItsLayer) {
    for (const std::string command : {"render t/s.json", "check t/s.json", "pose t/s.json --camera --time 0", "test t"})
        EXPECT_EQ(threads_of(command, R"("render": {"threads": 1}, )"), 1) << command;
    folder.write("part.json", R"({"render": {"threads": 1}})");
    EXPECT_EQ(threads_of("check t/s.json", R"("layers": ["../part.json"], )"), 1);
}

TEST_F(LoadingThreads, AreLimitedByASceneThatComesThroughAPipe) {
    const std::string feed = "mkfifo t/piped.json; timeout 60 cp t/s.json t/piped.json & ";
    EXPECT_EQ(threads_of("check t/piped.json", R"("render": {"threads": 1}, )", feed), 1);
}

}  // namespace
}  // namespace smear
