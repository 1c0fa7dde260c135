#include "sequence/merge.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

using MergedGuides = ProgramTest;

TEST_F(MergedGuides, AreThoseThatAllPartsHave) {
    std::vector<PartialRender> parts;
    for (const std::string range : {"0..7", "8..15"}) {
        output(
            {"render", "s.json", "--frame", "1", "--passes", "guides,cryptomatte", "--samples", range, "-o", "a.exr"});
        parts.push_back({range, image("a.exr")});
    }
    const Image whole = merge_renders(parts);
    for (PartialRender& part : parts) {
        // As version 1.2.0 wrote it.
        const Image complete = part.image;
        std::erase_if(part.image.channels, [](const Channel& channel) { return is_optional_guide(channel.name); });
        const Image merged = merge_renders(parts);
        EXPECT_EQ(merged.channels.size(), whole.channels.size() - 7);
        for (const std::string_view name : {"R", "guide.albedo.G", "CryptoObject00.G"})
            EXPECT_EQ(values_of(merged, name), values_of(whole, name)) << name;
        part.image = complete;
    }
}

}  // namespace
}  // namespace smear
