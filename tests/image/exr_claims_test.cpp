#include "image/exr.hpp"
#include "support/messages.hpp"

namespace smear {
namespace {

using namespace std::string_literals;

/// The error of an EXR file with this as its first attribute.
std::string error_of_attribute(const std::string& attribute) {
    std::string bytes = encode_exr({64, 64, {{"R", std::vector<float>(std::size_t{64} * 64)}}}, true);
    return error_from([&] { decode_exr(bytes.insert(8, attribute), "a.exr"); });
}

TEST(ExrClaims, AreCheckedAgainstTheFileBeforeRoomIsMadeForThem) {
    EXPECT_TRUE(mentions(error_of_attribute("note\0string\0\0\0\0\x70"s), {"a.exr: ", "longer than the file"}));
    EXPECT_TRUE(mentions(error_of_attribute("tiles\0tiledesc\0\x09\0\0\0\1\0\0\0\1\0\0\0\0"s), "more tiles than"));
}

}  // namespace
}  // namespace smear
