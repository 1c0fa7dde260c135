#include "integrator/kernels.hpp"

#include "support/program.hpp"

namespace smear {
namespace {

using Kernels = ProgramTest;

TEST_F(Kernels, TheSlowerOnesPassTheStoredReferencesToo) {
    const std::vector<Kernel> kernels = usable_kernels();
    if (kernels.size() < 2) GTEST_SKIP() << "only one kernel runs here";
    for (const Kernel& kernel : std::span(kernels).subspan(1)) {
        const ProcessResult result = shell(
            fmt::format(SMEAR_SOURCE_DIR "/scripts/example-suite {0} && SMEAR_KERNEL={0} smear test {0}", kernel.name));
        EXPECT_EQ(result.status, 0) << kernel.name << result.err;
    }
}

TEST_F(Kernels, AllDrawASkinnedModelAlikeButForRounding) {
    if (usable_kernels().size() < 2) GTEST_SKIP() << "only one kernel runs here";
    std::filesystem::copy(SMEAR_SOURCE_DIR "/assets/character.glb", folder.path());
    for (const Kernel& kernel : usable_kernels()) {
        ASSERT_EQ(shell(fmt::format("SMEAR_KERNEL={0} smear render character.glb --frame 3 --size 32x18 --spp 32 "
                                    "--denoise=off -o {0}.exr",
                                    kernel.name))
                      .status,
                  0);
        const Image fastest = image(fmt::format("{}.exr", usable_kernels().front().name));
        EXPECT_LE(misplaced_share(values_of(image(fmt::format("{}.exr", kernel.name))), values_of(fastest)),
                  kernel.name == "sse4" ? 0.002 : 0);
    }
}

TEST_F(Kernels, AnUnknownOneIsAnErrorThatListsTheOthers) {
    const ProcessResult result = shell("SMEAR_KERNEL=mmx smear render s.json --frame 0 -o x.exr");
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(mentions(result.err, std::string(usable_kernels().back().name)));
}

TEST_F(Kernels, AProcessorWithoutAvxRendersAndOneWithoutSse4GetsAMessage) {
#if !defined(SMEAR_HAS_KERNELS) || defined(SMEAR_AVX2) || defined(SMEAR_SANITIZE)
    GTEST_SKIP() << "this build does not choose at run time, or cannot be emulated";
#endif
    if (!find_program("qemu-x86_64")) GTEST_SKIP() << "qemu-x86_64 is not installed";
    ASSERT_EQ(shell("qemu-x86_64 -cpu Nehalem $(command -v smear) render s.json --frame 1 -o old.exr\n"
                    "SMEAR_KERNEL=SSE4 smear render s.json --frame 1 -o new.exr")
                  .status,
              0);
    EXPECT_LT(misplaced_share(values_of(image("old.exr")), values_of(image("new.exr"))), 1e-4);
    const ProcessResult result = run_process({"qemu-x86_64", "-cpu", "Conroe", SMEAR_PROGRAM, "--version"});
    EXPECT_EQ(result.status, 3);
    EXPECT_TRUE(mentions(result.err, "-DSMEAR_PORTABLE=ON"));
}

}  // namespace
}  // namespace smear
