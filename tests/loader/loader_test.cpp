#include "smear/image_file.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

void expect_refusals(const Refusals& refusals) {
    for (const auto& refusal : refusals) {
        const std::string message = error_from([&] { load_scene_text(refusal.first); });
        EXPECT_TRUE(mentions(message, "scene.json: "));
        EXPECT_TRUE(mentions(message, refusal.second));
    }
}

const std::string two_keys = R"("keyframes": [{"time": 0}, {"time": 1, "scale": 2}])";

std::string linked(std::string_view a, std::string_view b) {
    return scene_with(fmt::format(
        R"("graph": [{{"name": "a", "transform": {{{}}}, "children": [{{"name": "child"}}, {{"name": "twin"}}]}}, {{"name": "b", "transform": {{{}}}}}, {{"name": "twin"}}])",
        a, b));
}

TEST(Loader, NamesThePlaceAndTheFix) {
    expect_refusals({
        {scene_of_transform(R"({"keyframes": [{"time": 0}, {"time": 1, "rotat": [0, 0, 0]}]})"),
         R"(/graph/0/transform/keyframes/1/rotat: unknown key; did you mean "rotate"?)"},
        {scene_with(R"("render": {"max_samples": "64"})"),
         "/render/max_samples: expected a whole number, but found the string \"64\"; remove the quotes"},
        {scene_with(R"("render": {"seed": 1, "Seed": 2})"), "/render/Seed: duplicate key"},
        {scene_with(R"("graph": [],)"), "line 1, column 72: a trailing comma"},
        {R"({"camera": {"look_from": [0, )", "ends too soon"},
        {"{}", R"("camera" is missing)"},
        {R"({"camera": {"look_from": [1, 2, 3], "look_at": [1, 2, 3]}})",
         "/camera/look_at: look_at is the same point as look_from"},
        {R"({"camera": {"look_from": [0, 2, 0], "look_at": [0, 0, 0]}})",
         "/camera: vup is zero or lies along the view"},
        {scene_with(R"("graph": [{"type": "obj", "file": "gone.obj"}])"), "gone.obj: cannot read"},
        {scene_with(R"("materials": {"a/b": {"albedo_texture": "gone.png"}})"), "/materials/a~1b/albedo_texture: "},
        {scene_with(R"("materials": {"clay": {}}, "graph": [{"type": "sphere", "material": "caly"}])"),
         R"(did you mean "clay"?)"},
        {scene_with(R"("graph": [{"radius": 1}])"), R"(a shape needs a "type")"},
        {scene_with(R"("version": 2, "new_key": 1)"), "/version: version 2 is newer"},
        {scene_with(R"("media": {"fog": {}}, "atmosphere": "fig")"), R"(/atmosphere: no medium is named "fig")"},
        {scene_with(R"("media": {"fog": {"sigma_s": -1}})"), "/media/fog/sigma_s"},
        {scene_with(R"("media": {"fog": {}}, "graph": [{"inside_medium": "fog"}])"), "only a closed shape"},
    });
}

TEST(Loader, RefusesMotionThatMakesNoSense) {
    expect_refusals({
        {linked(R"("follow": {"target": "b", "half_life": -1})", ""), "/follow/half_life: must be at least 0"},
        {linked(two_keys + R"(, "spring": {"tension": -1})", ""), "/spring/tension: must be at least"},
        {linked(R"("gate": {"toggles": [2, 1], "open": {}})", ""), "/gate/toggles/1: toggles must be sorted"},
        {linked(two_keys + R"(, "spring": "slow", "bounce": {})", ""), "/spring: bounce and spring exclude each other"},
        {linked(two_keys + R"(, "spring": "slow", "loop": "repeat")", ""), "/loop: spring and loop exclude each other"},
        {linked(two_keys + R"(, "gate": {})", ""), "/gate: keyframes and gate exclude each other"},
        {linked(R"("aim": {"target": "chld"})", ""), R"(/aim/target: no node is named "chld"; did you mean "child"?)"},
        {linked(R"("aim": {"target": "twin"})", ""), "/aim/target: \"twin\" is ambiguous"},
        {linked(R"("aim": {"target": "b"})", R"("follow": {"target": "a"})"),
         "/graph/1/transform/follow/target: \"a\" depends on this node"},
        {linked(R"("follow": {"target": "child"})", ""),
         "/graph/0/transform/follow/target: \"child\" depends on this node"},
        {linked(R"("aim": {"target": "a"})", ""), "cycle"},
    });
}

TEST(Loader, NamesEachLimit) {
    std::string chain = R"({"name": "0"})";
    for (int i = 1; i < 1100; ++i)
        chain += fmt::format(R"(, {{"name": "{}", "transform": {{"follow": {{"target": "{}"}}}}}})", i, i - 1);
    expect_refusals({
        {scene_with(R"("comment": )" + std::string(100'000, '[')), "limit of 512"},
        {scene_with(R"("render": {"image": {"width": 32769}})"), "limit of 32768"},
        {scene_with(R"("render": {"image": {"width": 32768, "height": 8193}})"), "2^28 pixels"},
        {scene_of_transform(R"({"translate": [0, -2e15, 0]})"), "limit of 1e15"},
        {scene_of_transform(R"({"scale": 1e999})"), "limit of 1e15"},
        {scene_with(R"("environment": {"color": [2e15, 0, 0]})"), "limit of 1e15"},
        {scene_with(R"("render": {"max_samples": 16777217})"), "limit of 16777216"},
        {scene_with(R"("animation": {"end": 1000001, "fps": 1})"), "limit of 1000000"},
        {scene_of_transform(R"({"keyframes": [{"time": 0}, {"time": 1, "rotate": [0, 360000001, 0]}]})"),
         "limit of 1e6 turns"},
        {linked(R"("follow": {"target": "b", "half_life": 1, "start": -3601})", ""), "limit of 3600 s"},
        {scene_with(R"("graph": [)" + chain + "]"), "limit of 1000 deep"},
    });
    const TempFolder folder;
    std::filesystem::resize_file(folder.write("huge.json", "{"), (std::size_t{256} << 20) + 1);
    EXPECT_TRUE(mentions(error_from([&] { load_scene(folder / "huge.json"); }), "limit of 256 MiB"));
}

TEST(Loader, TakesAFileAsPeopleTypeIt) {
    const TempFolder folder;
    folder.write("mes modèles/é.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto pixels = [&](const std::string& text) {
        return render_scene(load_scene(folder.write("scène 1.json", text)).whole);
    };
    const Image clean =
        pixels(R"({"camera": {"look_from": [0, 0, 2], "look_at": [0, 0, 0]}, "environment": {"color": [1, 1, 1]},
        "render": {"max_samples": 4, "filter": "blackman-harris", "image": {"width": 8, "height": 8}}, "graph": [{"type": "obj", "file": "mes modèles/é.obj"}]})");
    EXPECT_LT(mean_of(clean), 0.99);
    EXPECT_TRUE(same_pixels(
        clean,
        pixels("\xEF\xBB\xBF\r\n// A remark.\r\n"
               R"({"$schema": "x", "CAMERA": {"Look-From": [0, 0, 2e0], /* here */ "look_at": [0, 0, 0], "comment": 1},
        "environment": {"color": 1}, "render": {"samples_per_pixel": 4.0, "filter": "Blackman_Harris", "image": {"width": 8, "height": 8.0}},
        "graph": [{"type": "OBJ", "file": ".\\mes modèles\\é.obj"}]})"
               "\r\n\r\n")));
}

TEST(Loader, ReadsEachFileOnce) {
    const TempFolder folder;
    folder.write("m.obj", "v 0 0 0\nv 4 0 0\nv 0 1 0\nf 1 2 3\n");
    const Scene scene =
        load_scene(
            folder.write("scene.json",
                         scene_with(R"("graph": [{"type": "obj", "file": "m.obj"}, {"type": "obj", "file": "./m.obj"}],
        "materials": {"a": {"albedo_texture": ")" SMEAR_SOURCE_DIR
                                    R"(/assets/tiles.png", "normal_texture": ")" SMEAR_SOURCE_DIR
                                    R"(/assets/../assets/tiles.png"}})")))
            .whole;
    EXPECT_EQ(std::get<MeshPointer>(scene.objects[0].shape), std::get<MeshPointer>(scene.objects[1].shape));
    EXPECT_TRUE(is_near(std::get<MeshPointer>(scene.objects[0].shape)->positions[1], {1, -0.25, 0}));
    EXPECT_EQ(scene.materials.back().albedo_texture.bitmap, scene.materials.back().normal_texture.bitmap);
}

TEST(Loader, WarnsOnceOfAnInfiniteTexelAndLightsByTheRest) {
    const TempFolder folder;
    write_image(folder / "sky.exr", {2, 1, {{"Y", {infinity_f, 0.5F}}}});
    const LoadedScene loaded = load_scene(folder.write(
        "scene.json",
        scene_with(R"("environment": {"file": "sky.exr"}, "materials": {"m": {"albedo_texture": "sky.exr"}}, )" +
                   render_block(4, 1))));
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "sky.exr: has infinite or NaN values in 1 texel"));
    EXPECT_NEAR(mean_of(render_scene(loaded.whole)), 0.5, 1e-5);
}

TEST(Layers, ShareTheContextAndKeepTheirOwnSettings) {
    const TempFolder folder;
    folder.write("context.json", R"({"materials": {"m": {"albedo": 0.1}}, "graph": [{"type": "sphere"}]})");
    folder.write(
        "parts/still.json",
        R"({"graph": [{"type": "sphere", "material": "m", "inside_medium": ""}], "render": {"max_samples": 3}, "media": {}})");
    folder.write(
        "moving.json",
        R"({"materials": {"m": {"albedo": 0.9, "albedo_texture": ""}}, "visible": false, "render": {"max_samples": 5, "visibility_depth": 1},
        "graph": [{"type": "sphere", "material": "m", "transform": {)" +
            two_keys + "}}]}");
    const LoadedScene loaded = load_scene(folder.write(
        "scene.json", scene_with(R"("context": ["context.json"], "layers": ["parts/still.json", "moving.json"])")));
    const Scene &still = loaded.layers.at(0).scene, &moving = loaded.layers.at(1).scene;
    EXPECT_EQ(loaded.layers[0].name, "still");
    EXPECT_TRUE(loaded.layers[0].still && !loaded.layers[1].still);
    EXPECT_EQ(still.materials[still.objects.at(1).material].albedo.fixed.x, 0.1F);
    EXPECT_EQ(moving.materials[moving.objects.at(1).material].albedo.fixed.x, 0.9F);
    EXPECT_TRUE(moving.objects[0].visible && !moving.objects[1].visible);
    EXPECT_EQ(std::tuple(still.settings.max_samples, loaded.whole.settings.max_samples, loaded.whole.objects.size()),
              std::tuple(3, 5, 3));
    EXPECT_TRUE(still.settings.transparent_background && !loaded.whole.settings.transparent_background);
    EXPECT_EQ(loaded.warnings.size(), 1U);
}

TEST(Dialect, SkewerFollowsItsProgram) {
    const std::string text = scene_with(
        R"("materials": {"m": {"emission": [0.5, 2, 0]}}, "graph": [{"name": "n", "transform": {"keyframes": [
        {"time": 0}, {"time": 1, "translate": [1, 0, 0], "rotate": [0, 360, 0], "curve": "smoothstep"}]}}])");
    const LoadedScene loaded = load_scene_text(text, Dialect::skewer);
    EXPECT_TRUE(is_near(loaded.whole.materials.back().emission.fixed, {0.21404, 4.95385, 0}, 1e-4));
    EXPECT_TRUE(is_near(pose_of(loaded, 0.25).apply({1, 0, 0}), {1.15625, 0, 0}));
    EXPECT_TRUE(loaded.whole.settings.filter == PixelFilter::box &&
                loaded.whole.settings.display.tone_map == ToneMap::reinhard);
    EXPECT_TRUE(loaded.warnings.empty());
}

TEST(Dialect, IsSuggestedByWhatOnlySkewerUses) {
    const std::string text = scene_with(
        R"("render": {"visibility_depth": 1, "save_sample_map": true, "image": {"outfile": "a", "exrfile": "b"}},
        "graph": [{"transform": {"keyframes": [{"time": 0}, {"time": 1, "curve": "ease"}]}}])");
    const LoadedScene plain = load_scene_text(text), skewer = load_scene_text(text, Dialect::skewer);
    EXPECT_EQ(std::pair(plain.warnings.size(), skewer.warnings.size()), std::pair(std::size_t{5}, std::size_t{4}));
    for (const std::string& warning : plain.warnings) EXPECT_TRUE(mentions(warning, "--dialect skewer"));
    for (const std::string& warning : skewer.warnings) EXPECT_FALSE(mentions(warning, "--dialect"));
}

}  // namespace
}  // namespace smear
