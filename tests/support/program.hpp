#pragma once

#include <chrono>
#include <thread>

#include "base/process.hpp"
#include "smear/image_file.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {

/// The command that runs the built program with these arguments.
inline std::vector<std::string> smear_command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), SMEAR_PROGRAM);
    return arguments;
}

/// A small sequence of a mesh that crosses the picture, at 24 frames a second.
inline std::string sequence_scene(int frames, std::string_view albedo = "0.5") {
    return fmt::format(
        R"({{{}}}, {}, "animation": {{"end": {}}}, "environment": {{"color": 1}}, "materials": {{"m": {{"albedo": {}}}}},
        "graph": [{{"name": "n", "type": "obj", "file": "m.obj", "material": "m", "transform": {{"scale": 0.4,
            "keyframes": [{{"time": 0}}, {{"time": 3, "translate": [0.5, 0, 0], "rotate": [0, 0, 900]}}]}}}}]}})",
        flat_camera, render_block(16, 16), frames / 24.0, albedo);
}

/// Runs the program in a folder of its own, which holds a sequence of six frames as s.json.
class ProgramTest : public testing::Test {
protected:
    ProgramTest() {
        folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        folder.write("s.json", sequence_scene(6));
    }

    ProcessResult run(const std::vector<std::string>& arguments) const {
        return Process(smear_command(arguments), folder.path()).wait();
    }
    /// A bash command, in which `smear` is the program.
    ProcessResult shell(const std::string& command) const {
        const std::string programs = std::filesystem::path(SMEAR_PROGRAM).parent_path().string();
        return Process({"bash", "-ec", "PATH=$0:$PATH\n" + command, programs}, folder.path()).wait();
    }
    /// Expects that status, and returns all that the program printed.
    std::string output(const std::vector<std::string>& arguments, int status = 0) const {
        const ProcessResult result = run(arguments);
        EXPECT_EQ(result.status, status) << result.out << result.err;
        return result.out + result.err;
    }
    Image image(const std::string& name) const { return read_image(folder / name); }

    /// Polls, for as long as the test may run.
    template <class Condition>
    static void await(Condition condition) {
        while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    TempFolder folder;
};

using Names = std::vector<std::string>;

}  // namespace smear
