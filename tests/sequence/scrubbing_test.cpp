#include "sequence/job.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

TEST(Job, WarnsOfTheSamplesThatWereMadeBlack) {
    struct Warnings final : Reporter {
        std::vector<std::string> heard;
        void note(const std::string&) override {}
        void warn(const std::string& message) override { heard.push_back(message); }
        void progress(double, const std::string&) override {}
    } warnings;
    const TempFolder folder;
    LoadedScene loaded =
        load_scene_text(scene_with(render_block(4, 3) + R"(, "environment": {"color": 1}, "graph": [])"));
    JobOptions options;
    options.outputs = {(folder / "a.exr").string()};
    run_job(loaded, options, warnings);
    EXPECT_TRUE(warnings.heard.empty());

    // No file can say this.
    loaded.whole.environment.map = std::make_shared<Bitmap>(Bitmap{1, 1, 3, std::vector<float>{3, -1, 3}});
    run_job(loaded, options, warnings);
    ASSERT_EQ(warnings.heard.size(), 1U);
    EXPECT_TRUE(mentions(warnings.heard[0], "frame 0: 48 of 48 samples were NaN or negative"));
}

}  // namespace
}  // namespace smear
