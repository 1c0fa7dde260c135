// In the manual, a json block is a whole scene, and an sh block is commands that work.

#include "base/text.hpp"
#include "denoise/frame_filter.hpp"
#include "support/grids.hpp"
#include "support/stages.hpp"

namespace smear {
namespace {

std::vector<std::string> manual_pages() {
    std::vector<std::string> pages{"README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(SMEAR_SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") pages.push_back("docs/" + entry.path().filename().string());
    }
    std::ranges::sort(pages);
    return pages;
}

class Manual : public ProgramTest, public testing::WithParamInterface<std::string> {};

TEST_P(Manual, HasWorkingScenesCommandsAndLinks) {
    if (GetParam() == "docs/usd.md" && !reads_usd()) GTEST_SKIP() << "scripts/get-usd has not been run";
    const std::filesystem::path page = std::filesystem::path(SMEAR_SOURCE_DIR) / GetParam();
    const std::string text = read_file(page);
    // Each command runs as written, but renders tiny frames.
    const std::string tiny =
        R"(smear() { if [[ $1 == render ]]; then command smear "$@" --size 16x16 --time-limit 0.001; else command smear "$@"; fi; })"
        "\n";
    // No command may ask a cluster that the machine belongs to.
    std::filesystem::permissions(folder.write("bin/scontrol", "#!/bin/sh\n"), std::filesystem::perms::owner_all);
    for (const char* name : {"scenes", "assets"})
        std::filesystem::create_directory_symlink(std::filesystem::path(SMEAR_SOURCE_DIR) / name, folder / name);
    bool example_denoises = false;
    for (const std::string_view block : split(text, "```")) {
        if (block.starts_with("json\n")) {
            folder.write("example.json", block.substr(5));
            example_denoises = mentions(block, "denoise");
            if ((example_denoises && !can_denoise()) || (mentions(block, ".vdb") && !reads_grids())) continue;
            EXPECT_FALSE(mentions(
                output({"render", "example.json", "--size", "8x8", "--spp", "1", "-o", "example.exr"}), "warning"));
        } else if (block.starts_with("sh\n") && (can_denoise() || !(example_denoises || mentions(block, "denoise")))) {
            if (mentions(block, "oiiotool") && !find_program("oiiotool")) continue;
            const ProcessResult result = shell("PATH=$PWD/bin:$PATH\n" + tiny + std::string(block.substr(3)));
            EXPECT_EQ(result.status, 0) << block << result.err;
        }
    }
    const std::vector<std::string_view> links = split(text, "](");
    for (const std::string_view link : std::span(links).subspan(1)) {
        EXPECT_TRUE(std::filesystem::exists(page.parent_path() / link.substr(0, link.find_first_of("#)"))))
            << link.substr(0, 40);
    }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(manual_pages()));

using MaterialsPage = ProgramTest;

TEST_F(MaterialsPage, ShowsMaterialsThatLoadWithoutAWarning) {
    const std::string page = read_file(SMEAR_SOURCE_DIR "/docs/materials.md");
    const std::vector<std::string_view> rows = split(page, ".png) | `");
    EXPECT_GT(rows.size(), 5U);
    for (const std::string_view row : std::span(rows).subspan(1)) {
        const std::string edit = "/materials/ball=" + std::string(row.substr(0, row.find('`')));
        EXPECT_FALSE(
            mentions(output({"check", SMEAR_SOURCE_DIR "/docs/material-ball.json", "--set", edit}), "warning"));
    }
}

using Help = ProgramTest;

TEST_F(Help, ManPageManualAndCompletionKnowEveryCommandAndOption) {
    const auto completions = [&](const std::string& words) {
        return shell("source " SMEAR_SOURCE_DIR "/scripts/packaging/completion.bash; COMP_WORDS=(smear " + words +
                     "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _smear smear; echo ${COMPREPLY[*]}")
            .out;
    };
    std::string man_page = read_file(SMEAR_SOURCE_DIR "/scripts/packaging/smear.1");
    std::erase(man_page, '\\');
    const std::string reference = read_file(SMEAR_SOURCE_DIR "/docs/cli.md"), commands = completions("''");
    EXPECT_EQ(commands, "--help --version render view check pose plot diff test merge denoise farm init\n");
    for (const std::string_view command : split(commands, " ")) {
        const std::string words = command.starts_with('-') ? "" : completions(std::string(command) + " --");
        EXPECT_TRUE(command != "render" || mentions(words, "--output --frames --spp"));
        for (const std::string_view word : split(words, " "))
            EXPECT_TRUE(mentions(man_page, word) && mentions(reference, word)) << word;
    }
}

}  // namespace
}  // namespace smear
