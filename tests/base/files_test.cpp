#include "base/files.hpp"

#include "support/messages.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

TEST(Files, AppearOnlyWhenCommitted) {
    const TempFolder folder;
    folder.write("a/out.txt", "old");
    {
        const PendingFile pending(folder / "a/out.txt");
        EXPECT_EQ(folder.list("a").size(), 2U);
    }
    EXPECT_EQ(folder.list("a"), std::vector<std::string>{"out.txt"});
    EXPECT_EQ(folder.read("a/out.txt"), "old");
}

TEST(Files, HoldOffASuddenExitWhileTheyArePending) {
    const TempFolder folder;
    const PendingFile pending(folder / "out.txt");
    EXPECT_FALSE(ExitGuard::claim_exit());
}

TEST(Files, LeftByAKilledRunAreRemovedAndNoOthers) {
    const TempFolder folder;
    folder.write(".a.png.pending-0123abcd", "");
    folder.write(".b.png.pending-0123abcd", "");
    remove_abandoned_files(std::array{folder / "a.png"});
    EXPECT_EQ(folder.list(), std::vector<std::string>{".b.png.pending-0123abcd"});
}

TEST(Files, NameThemselvesAndTheCause) {
    const TempFolder folder;
    folder.write("file", "12345");
    EXPECT_TRUE(mentions(error_from([&] { read_file(folder / "absent"); }), "absent: cannot read: No such file"));
    EXPECT_TRUE(mentions(error_from([&] { read_file(folder.path()); }), "directory"));
    EXPECT_TRUE(mentions(error_from([&] { read_file(folder / "file", 4); }), "limit"));
    EXPECT_TRUE(
        mentions(error_from<OutputError>([&] { check_writable(folder / "file/below"); }), "below: cannot write"));
}

}  // namespace
}  // namespace smear
