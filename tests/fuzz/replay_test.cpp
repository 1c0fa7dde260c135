#include <gtest/gtest.h>

#include "base/files.hpp"
#include "fuzz/targets.hpp"

namespace smear {
namespace {

TEST(FuzzInputs, AreTakenOrRefusedCleanly) {
    for (const auto& folder : std::filesystem::directory_iterator(SMEAR_SOURCE_DIR "/tests/fuzz/inputs")) {
        const std::string name = folder.path().filename().string();
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            bool taken = false;
            EXPECT_NO_THROW(taken = fuzz_target(name, read_file(entry.path()))) << entry.path();
            // A seed that is refused would teach the fuzzer little.
            EXPECT_TRUE(taken || !entry.path().filename().string().starts_with("seed")) << entry.path();
        }
    }
}

}  // namespace
}  // namespace smear
