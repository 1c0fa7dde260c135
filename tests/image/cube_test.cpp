#include "image/view_transform.hpp"
#include "support/messages.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

float white_through_cube(std::string_view text) {
    const TempFolder folder;
    return ViewTransform::of_lut(folder.write("look.CUBE", text))->apply({1, 1, 1}).y;
}

TEST(CubeFile, IsReadHoweverItWasSaved) {
    EXPECT_FLOAT_EQ(white_through_cube("\xEF\xBB\xBFLUT_1D_SIZE 2\r\n0 0 0\r\n1 0.5 1\r\n"), 0.5);
    EXPECT_FLOAT_EQ(white_through_cube("TITLE \"1,2\"\r# 3,4\rLUT_1D_SIZE 2\r0 0 0\r1 0.5 1"), 0.5);
}

TEST(CubeFile, RefusesDecimalCommasAndUtf16) {
    EXPECT_TRUE(mentions(error_from([] { white_through_cube("LUT_1D_SIZE 2\r\n0 0 0\r\n1 0,5 1\r\n"); }),
                         R"(look.CUBE: line 3: "1 0,5 1" has a comma)"));
    EXPECT_TRUE(mentions(error_from([] { white_through_cube({"\xFF\xFEL\0U\0T\0", 8}); }), "save it as UTF-8"));
}

TEST(CubeFile, IsNamedInErrorsByItsOwnPath) {
    const TempFolder folder;
    const std::filesystem::path file = folder.write("short.cube", "LUT_1D_SIZE 2\n0 0 0\n");
    EXPECT_TRUE(mentions(error_from([&] { ViewTransform::of_lut(file); }), "(" + file.string() + ")"));
}

}  // namespace
}  // namespace smear
