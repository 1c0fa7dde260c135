#include "formats/ies.hpp"

#include "support/messages.hpp"

namespace smear {
namespace {

std::string ies_with(const std::string& candelas) {
    return "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 9\n0 90\n0\n" + candelas;
}

std::vector<float> candelas_of(const std::string& text) {
    return std::get<std::vector<float>>(read_ies(text, "l.ies").texels);
}

TEST(Ies, IsReadHoweverItWasSaved) {
    const std::vector<float> plain = candelas_of(ies_with("8.5 2\n"));
    EXPECT_NEAR(plain.front(), 8.5, 1e-3);
    EXPECT_EQ(candelas_of("\xEF\xBB\xBF" + ies_with("8.5,2\r\nEND\r\n\x1A")), plain);
    EXPECT_EQ(candelas_of("[MORE] no tilt=include\r\r tilt = none\r" + ies_with("8.5 2 0").substr(10)), plain);
}

TEST(Ies, RefusesDecimalCommasAndUtf16) {
    EXPECT_TRUE(mentions(error_from([] { candelas_of(ies_with("8,5 2\n")); }), {"l.ies: ", "decimals with a point"}));
    EXPECT_TRUE(mentions(error_from([] { candelas_of({"\xFF\xFET\0I\0L\0", 8}); }), "l.ies: not plain text"));
}

}  // namespace
}  // namespace smear
