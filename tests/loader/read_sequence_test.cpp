#include <gtest/gtest.h>

#include "scene/mesh_sequence.hpp"
#include "scene/posed_mesh.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

class MeshSequences : public testing::Test {
protected:
    /// A square of side 2 whose left edge is at `x`.
    static std::string square_at(double x, std::string_view faces = "f 1 2 3 4\n") {
        return fmt::format("v {0} -1 0\nv {1} -1 0\nv {1} 1 0\nv {0} 1 0\n{2}", x, x + 2, faces);
    }
    void write(int number, const std::string& text) const { folder.write(fmt::format("m.{:03}.obj", number), text); }

    /// Frame n starts at n seconds.
    [[nodiscard]] LoadedScene load(std::string_view keys, std::string_view animation = R"("shutter_angle": 0)") const {
        return load_scene(folder.write(
            "scene.json",
            fmt::format(R"({{{}}}, {}, "animation": {{"end": 9, "fps": 1, {}}}, "environment": {{"color": 1}},
            "graph": [{{"type": "obj", "file": "m.###.obj", {}}}]}})",
                        flat_camera, render_block(4, 256, R"("transparent_background": true, "passes": ["motion"])"),
                        animation, keys)));
    }
    static Vec3d corner_at(const LoadedScene& loaded, double time, int corner = 0) {
        return pose_mesh(*loaded.whole.rig, loaded.whole.objects[0], time).positions[corner];
    }

    TempFolder folder;
};

TEST_F(MeshSequences, FileNIsTheShapeAtFrameNAndTheEndsHold) {
    for (const int number : {2, 3, 6}) write(number, square_at(number * number));
    const LoadedScene loaded = load(R"("frames": "2,3,6", "auto_fit": false)");
    for (const auto& [time, x] :
         std::vector<std::pair<double, double>>{{-5, 4}, {2, 4}, {2.2, 5}, {3, 9}, {4, 18}, {6, 36}, {50, 36}})
        EXPECT_NEAR(corner_at(loaded, time).x, x, 1e-6) << time;
    EXPECT_TRUE(loaded.warnings.empty());
    EXPECT_NEAR(corner_at(load(R"("frames": "2,3,6", "auto_fit": false, "delay": 1)"), 3.2).x, 5, 1e-6);
    EXPECT_NEAR(corner_at(load(R"("frames": "2,3,6", "auto_fit": false)", R"("first_frame": 2)"), 1).x, 9, 1e-6);
}

TEST_F(MeshSequences, AutoFitUsesTheFirstFileForAll) {
    write(0, "v 10 0 0\nv 14 0 0\nv 10 4 0\nf 1 2 3\n");
    write(1, "v 12 0 0\nv 20 0 0\nv 12 8 0\nf 1 2 3\n");
    const LoadedScene loaded = load(R"("frames": "0-1")");
    EXPECT_EQ(corner_at(loaded, 0), (Vec3d{-1, -1, 0}));
    EXPECT_EQ(corner_at(loaded, 1, 1), (Vec3d{4, -1, 0}));
}

TEST_F(MeshSequences, FacesThatFoldOrVanishAreTheSameTopology) {
    write(0, "v 0 0 0\nv 0 0 0\nv 0 0 0\nv 0 0 0\nvn 0 0 1\nf 1//1 2//1 3//1 4//1\n");
    write(1, "v 0 0 0\nv 1 3 0\nv 2 0 0\nv 1 4 0\nvn 0 1 0\nvn 0 0 1\nf 1//2 2//1 3//2 4//1\n");
    write(2, "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 2 2 0\r\nv 0 2 0\r\n\r\nvn 0 0 1\r\nf -4//1 -3//1 -2//1 -1//1\r\n");
    const LoadedScene loaded = load(R"("frames": "0-2", "auto_fit": false)");
    EXPECT_TRUE(loaded.warnings.empty());
    EXPECT_EQ(corner_at(loaded, 0.5, 3), (Vec3d{0.5, 2, 0}));
    EXPECT_EQ(corner_at(loaded, 1.5, 3), (Vec3d{0.5, 3, 0}));
}

TEST_F(MeshSequences, ItHoldsBetweenFilesOfOtherTopologyInAnyOrderOfFrames) {
    write(0, square_at(-3));
    write(1, square_at(-2));
    write(2, square_at(-1, "f 1 2 3\nf 1 3 4\n"));
    write(3, square_at(0.5));
    const LoadedScene loaded =
        load(R"("frames": "0-3", "auto_fit": false)", R"("shutter_angle": 360, "shutter_position": "center")");
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_NE(loaded.warnings[0].find("m.002.obj has other faces"), std::string::npos);
    Renderer renderer(loaded.whole, 1);
    // The square covers a half, all and a quarter of the view, each for half of the frames around its file.
    for (const auto& [frame, covered] :
         std::vector<std::pair<int, double>>{{3, 0.625}, {1, 0.4375}, {2, 0.75}, {5, 0.25}, {3, 0.625}}) {
        const Image image = renderer.render({loaded.whole.settings, frame}).image;
        EXPECT_NEAR(mean_of(image, "A"), covered, 0.005) << frame;
        EXPECT_TRUE(same_pixels(image, Renderer(loaded.whole, 2).render({loaded.whole.settings, frame}).image));
    }
}

TEST_F(MeshSequences, MotionVectorsReachTheNextFileUnlessItsFacesDiffer) {
    write(0, square_at(-1));
    write(1, square_at(-0.75));
    write(2, square_at(0, "f 1 2 3\n"));
    const LoadedScene loaded = load(R"("frames": "0-2", "auto_fit": false)");
    Renderer renderer(loaded.whole, 1);
    EXPECT_NEAR(pixel_of(renderer.render({loaded.whole.settings, 0}).image, 2, 2, "motion.u"), 0.5, 1e-5);
    EXPECT_EQ(pixel_of(renderer.render({loaded.whole.settings, 1}).image, 2, 2, "motion.u"), 0);
}

TEST_F(MeshSequences, EachFileKeepsItsOwnMaterials) {
    folder.write("m.mtl", "newmtl dark\nKd 0 0 0\nnewmtl glow\nKd 0 0 0\nKe 2 2 2\n");
    write(0, square_at(-1, "mtllib m.mtl\nusemtl dark\nf 1 2 3 4\n"));
    write(1, square_at(-1, "mtllib m.mtl\nusemtl glow\nf 1 2 3\nf 1 3 4\n"));
    const LoadedScene loaded = load(R"("frames": "0-1")");
    Renderer renderer(loaded.whole, 1);
    for (const int frame : {0, 1})
        EXPECT_NEAR(mean_of(renderer.render({loaded.whole.settings, frame}).image), 2 * frame, 1e-5);
}

TEST_F(MeshSequences, OnlyTheFilesThatAreNeededStayInMemory) {
    for (int number = 0; number < 9; ++number) write(number, square_at(-1 + 0.1 * number));
    const LoadedScene loaded = load(R"("frames": "0-8")", R"("shutter_angle": 180)");
    const std::weak_ptr<const Mesh> early = loaded.whole.objects[0].deformation->sequence->mesh(1);
    Renderer renderer(loaded.whole, 1);
    for (int frame = 0; frame < 8; ++frame) std::ignore = renderer.render({loaded.whole.settings, frame});
    EXPECT_TRUE(early.expired());
}

TEST_F(MeshSequences, FaultsNameTheFile) {
    write(0, square_at(0));
    write(1, square_at(1));
    const auto message = [&](std::string_view keys) { return error_from([&] { std::ignore = load(keys); }); };
    EXPECT_TRUE(mentions(message(R"("frames": "0-2")"), "m.002.obj"));
    EXPECT_TRUE(mentions(message(R"("frames": "one")"), "/graph/0/frames"));
    write(2, "v 0 0 0\nf 1 2 3\n");
    EXPECT_TRUE(mentions(message(R"("frames": "0-2")"), "m.002.obj: line 2"));

    const LoadedScene loaded = load(R"("frames": "0-1")");
    write(1, square_at(2));
    EXPECT_NE(load(R"("frames": "0-1")").fingerprint, loaded.fingerprint);
    EXPECT_TRUE(mentions(error_from([&] { corner_at(loaded, 1); }), "m.001.obj: has changed"));
}

}  // namespace
}  // namespace smear
