#include "compile/assemblies.hpp"

#include "support/pictures.hpp"
#include "support/random_motion.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

/// Parts of random places on one moving parent. If `keyed`, each also moves by itself, but long after the picture.
std::string machine(std::uint64_t seed, bool keyed, int count = 33) {
    Random random(seed);
    const std::array shapes{R"("type": "obj", "file": "lump.obj")", R"("type": "box", "bevel": 0.2)",
                            R"("type": "cylinder")"};
    const auto posed = [&] {
        const std::string pose = random_pose_fields(random);
        return keyed ? fmt::format(R"({{"keyframes": [{{"time": 50, {0}}}, {{"time": 60, {0}}},
                                       {{"time": 70, "translate": [0, 0, 0]}}]}})",
                                   pose)
                     : "{" + pose + "}";
    };
    std::string parts;
    for (int i = 0; i < count; ++i) {
        const std::string part = fmt::format(R"({{{}, "name": "part {}", "material": "{}", "transform": {}}})",
                                             shapes[i % 3], i, i % 2 == 0 ? "red" : "steel", posed());
        parts += i == 0 ? "" : ", ";
        parts += i < 2 * count / 3 ? part : fmt::format(R"({{"transform": {}, "children": [{}]}})", posed(), part);
    }
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 12], "look_at": [0, 0, 0]}}, {}, "environment": {{"color": [1, 1, 1]}},
        "animation": {{"end": 1, "fps": 4}}, "materials": {{"red": {{"albedo": [0.8, 0.2, 0.1]}}, "steel": {{"type": "metal"}}}},
        "graph": [{{"transform": {{"keyframes": [{{"time": 0, "scale": {}}}, {{"time": 1, "rotate": {}}}]}},
                    "children": [{}]}}]}})",
        render_block(32, 8, R"("passes": ["normal", "albedo", "motion", "depth", "cryptomatte"])"),
        seed % 2 == 0 ? "1.2" : "-0.9", json_of(random.point(170)), parts);
}

TEST(Assemblies, LookAsTheirPartsDoOneByOne) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(5)));
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const Scene joined = load_scene(folder.write("joined.json", machine(seed, false))).whole,
                    apart = load_scene(folder.write("apart.json", machine(seed, true))).whole;
        ASSERT_EQ(find_assemblies(joined).size(), 1U);
        ASSERT_TRUE(find_assemblies(apart).empty());
        const Image found = render_scene(joined), expected = render_scene(apart);
        for (const Channel& channel : expected.channels) {
            int differing = 0;
            for (std::size_t i = 0; i < channel.values.size(); ++i) {
                const float value = channel.values[i];
                differing += abs(values_of(found, channel.name)[i] - value) > 1e-2 * max(abs(value), 1.0F) ? 1 : 0;
            }
            // A ray within rounding of an outline may go either way.
            EXPECT_LE(differing, 8) << seed << ' ' << channel.name;
        }
    }
}

TEST(Assemblies, DoNotCopySharedMeshesForAFewParts) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(5)));
    EXPECT_EQ(find_assemblies(load_scene(folder.write("own.json", machine(0, false, 3))).whole).size(), 1U);
    EXPECT_TRUE(find_assemblies(load_scene(folder.write("shared.json", machine(0, false, 9))).whole).empty());
}

}  // namespace
}  // namespace smear
