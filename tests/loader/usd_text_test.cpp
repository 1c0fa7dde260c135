#include "support/stages.hpp"

namespace smear {
namespace {

class UsdText : public StageTest {
protected:
    LoadedScene load_materialx(std::string_view input) const {
        folder.write("m.mtlx", fmt::format(R"(<materialx version="1.39">
            <surface_unlit name="s" type="surfaceshader"><input {}/></surface_unlit></materialx>)",
                                           input));
        return load_scene(
            folder.write("s.json", scene_with(R"("materials": {"m": {"type": "materialx", "file": "m.mtlx"}})")));
    }
};

TEST_F(UsdText, NamesTheFaultOfAStageThatWasSavedWrongly) {
    write_stage("", "doc = \"Caf\xE9\"");
    EXPECT_TRUE(mentions(error_from([&] { place(); }), {"s.usda:3:11: cannot be parsed at", "save it as UTF-8"}));
    folder.write("s.usda", "\n#usda 1.0\n");
    EXPECT_TRUE(mentions(error_from([&] { place(); }), "its first line must be"));
}

TEST_F(UsdText, RefusesDecimalCommasInMaterialX) {
    EXPECT_TRUE(mentions(error_from([&] { load_materialx(R"(name="emission" type="float" value="0,5")"); }),
                         R"(m.mtlx: s/emission: "0,5" has 2 numbers, but a float has 1)"));
}

TEST_F(UsdText, WarnsOfAnInputThatItsNodeLacks) {
    EXPECT_TRUE(mentions(load_materialx(R"(name="Emission" type="float" value="2")").warnings.at(0),
                         R"("surface_unlit" has no input "Emission")"));
}

}  // namespace
}  // namespace smear
