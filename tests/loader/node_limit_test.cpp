#include "support/messages.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

TEST(NodeLimit, CountsAllFilesBeforeAnyNodeIsRead) {
    const TempFolder folder;
    // The first of these would be refused for its type, if it were read.
    const std::string graph = R"("graph": [{"type": "unheard of", "repeat": {"count": 4000000}}])";
    for (const char* name : {"a.json", "b.json"}) folder.write(name, "{" + graph + "}");
    const std::string message = error_from([&] {
        load_scene(folder.write("s.json", scene_with(graph + R"(, "context": ["a.json"], "layers": ["b.json"])")));
    });
    EXPECT_TRUE(mentions(message, "b.json") && mentions(message, "12000000 nodes are beyond the limit")) << message;
}

}  // namespace
}  // namespace smear
