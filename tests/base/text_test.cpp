#include "base/text.hpp"

#include "base/frame_list.hpp"
#include "base/process.hpp"
#include "support/messages.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(FrameList, ReadsEveryForm) {
    EXPECT_EQ(parse_frame_list("7"), std::vector({7}));
    EXPECT_EQ(parse_frame_list("0..2"), std::vector({0, 1, 2}));
    EXPECT_EQ(parse_frame_list("0-5x2"), std::vector({0, 2, 4}));
    EXPECT_EQ(parse_frame_list(" 8-10, 1,5,5"), std::vector({1, 5, 8, 9, 10}));
    EXPECT_EQ(parse_frame_list("-2--1"), std::vector({-2, -1}));
}

TEST(FrameList, RefusesWhatIsNoList) {
    EXPECT_TRUE(mentions(error_from([] { parse_frame_list("5-2"); }), "write 2-5"));
    EXPECT_TRUE(mentions(error_from([] { parse_frame_list("0-9x0"); }), "step"));
    EXPECT_TRUE(mentions(error_from([] { parse_frame_list("0-2000000000"); }), "limit of 1000000"));
    for (const char* text : {"", "a", "1,,2", "1..", "1.5", "99999999999"})
        EXPECT_THROW(parse_frame_list(text), InputError) << text;
}

TEST(FrameList, ReadsBackWhatItWrites) {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<int> frames{random.below(20) - 15};
        while (random.below(10) != 0) frames.push_back(frames.back() + 1 + random.below(3));
        EXPECT_EQ(parse_frame_list(format_frame_list(frames)), frames);
    }
}

TEST(Text, SurvivesAShell) {
    for (const std::string text : {"", "plain", "it's $(x)", "a\nb `c` \\ \" * ~ #", "-n"}) {
        EXPECT_EQ(run_process({"sh", "-c", "printf %s " + shell_quote(text)}).out, text);
    }
}

TEST(Text, StaysTextInMarkupAndJson) {
    EXPECT_EQ(escape_markup("<b>&\"'\x01"), "&lt;b&gt;&amp;&quot;&#39;&#xFFFD;");
    EXPECT_EQ(escape_markup("caf\xE9"), "caf\xEF\xBF\xBD");
    EXPECT_EQ(escape_markup("a\xEF\xBF\xBE\xEF\xBF\xBFz"), "a\uFFFD\uFFFDz");
    EXPECT_EQ(escape_markup("\uFFFC\u0FFF\U0001F3FF"), "\uFFFC\u0FFF\U0001F3FF");
    EXPECT_FALSE(mentions(escape_markup("half of a pair: \xED\xA0\x80"), "\xED"));
    EXPECT_EQ(json_quote("a\"\\\n"), R"("a\"\\\n")");
}

}  // namespace
}  // namespace smear
