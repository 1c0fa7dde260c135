#include <atomic>
#include <map>

#include "base/memory.hpp"
#include "compile/frame.hpp"
#include "modeling/subdivider.hpp"
#include "scene/refine.hpp"
#include "support/array_files.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"
#include "support/random_skin.hpp"
#include "support/tracing.hpp"

namespace smear {
namespace {

const std::string rugged = R"("materials": {"m": {"displacement": {"node": "displacement", "scale": 0.2,
    "height": {"node": "noise", "scale": 3, "detail": 4}}}})";

Mesh refined_mesh(std::string_view node) {
    return *std::get<MeshPointer>(
        load_scene_text(scene_with(fmt::format(R"({}, "graph": [{{{}}}])", rugged, node))).whole.objects[0].shape);
}

double farthest_along(const Mesh& mesh, const Vec3f& way) {
    float farthest = -infinity_f;
    for (const Vec3f& position : mesh.positions) farthest = max(farthest, dot(position, way));
    return farthest;
}

/// The edges that no other triangle has in the opposite direction, with the very same ends.
int open_edges(const Mesh& mesh) {
    std::map<std::array<float, 6>, int> edges;
    for (const Corners& corners : mesh.triangles) {
        for (int k = 0; k < 3; ++k) {
            const Vec3f a = mesh.positions[corners[k]], b = mesh.positions[corners[(k + 1) % 3]];
            ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return static_cast<int>(std::ranges::count_if(edges, [](const auto& edge) { return edge.second > 0; }));
}

// Halstead, Kass and DeRose (1993) give the limit of a point of valence n as (n² p + 4 Σ edges + Σ faces) / (n (n +
// 5)).
TEST(Subdivision, PutsACubesPointsOnItsLimitSurface) {
    for (const int level : {1, 3}) {
        const Mesh mesh = refined_mesh(fmt::format(R"("type": "box", "size": 2, "subdivision": {})", level));
        EXPECT_EQ(mesh.triangles.size(), 12U << 2 * level);
        EXPECT_NEAR(farthest_along(mesh, {1, 1, 1}), 3 * 0.5, 1e-4);
        EXPECT_NEAR(farthest_along(mesh, {1, 0, 0}), (16 + 4 * 4 * 0.75 + 4 * 5.0 / 9) / 36, 1e-4);
        EXPECT_EQ(open_edges(mesh), 0);
    }
}

TEST(Subdivision, KeepsWhatIsCreased) {
    for (const std::string_view how : {R"("crease_angle": 30)", R"("scheme": "linear")"}) {
        const Mesh mesh = refined_mesh(fmt::format(R"("type": "box", "size": 2, "subdivision": {{{}}})", how));
        EXPECT_NEAR(farthest_along(mesh, {1, 1, 1}), 3, 1e-5) << how;
    }
    const TempFolder folder;
    std::vector<double> points;
    for (int i = 0; i < 8; ++i) points.insert(points.end(), {i % 2 * 2.0 - 1, (i & 2) - 1.0, (i & 4) / 2.0 - 1});
    write_npz(folder / "m.npz",
              {{"points", npy_of({8, 3}, points)},
               {"faces", npy_of<int>({6, 4}, {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5})},
               {"creases", npy_of<int>({5, 2}, {4, 5, 5, 7, 7, 6, 6, 4, 0, 0})}});
    const Mesh mesh =
        refined_mesh(fmt::format(R"("type": "mesh", "file": "{}", "subdivision": 3)", (folder / "m.npz").string()));
    EXPECT_NEAR(farthest_along(mesh, {0, 0, 1}), 1, 1e-5);
    EXPECT_NEAR(farthest_along(mesh, {-1, -1, -1}), 3, 1e-5);
    EXPECT_NEAR(farthest_along(mesh, {1, 1, -1}), 1.5, 1e-3);
}

TEST(Subdivision, ByPixelsIsFinerNearTheCameraAndHasNoCracksWhenDisplaced) {
    const Mesh mesh = refined_mesh(R"("type": "box", "size": [1, 1, 8], "material": "m",
        "subdivision": {"edge_pixels": 12, "crease_angle": 30})");
    const auto near = std::ranges::count_if(mesh.positions, [](const Vec3f&p) { return p.z > 2; }),
               far = std::ranges::count_if(mesh.positions, [](const Vec3f&p) { return p.z < -2; });
    EXPECT_GT(near, 3 * far);
    EXPECT_EQ(open_edges(mesh), 0);
    EXPECT_EQ(open_edges(refined_mesh(R"("type": "cylinder", "material": "m", "subdivision": {"edge_length": 0.1})")),
              0);
}

TEST(Subdivision, ThatCannotFitInMemoryIsRefusedByName) {
    EXPECT_TRUE(mentions(error_from([] { refined_mesh(R"("type": "cylinder", "name": "pillar", "subdivision": 16)"); }),
                         {"pillar", "memory"}));
}

TEST(Subdivision, ToAVanishingLengthIsRefusedWithoutDicingItAll) {
    std::atomic<double> probes = 0;
    const auto vanishing = [&](const Vec3d&) {
        probes += 1;
        return 1e-30F;
    };
    const Mesh box = refined_mesh(R"("type": "box")");
    EXPECT_TRUE(mentions(error_from([&] { const Subdivider refused(box, {.level = 16}, {{}, vanishing}); }), "memory"));
    // A triangle takes over 100 bytes.
    EXPECT_LT(probes, usable_memory() / 100 / 100);
}

TEST(Displacement, MovesASurfaceAsItsMethodSays) {
    const auto depth_by = [](std::string_view method) {
        return mean_of(
            render_text(fmt::format(
                R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": 1}}, {}, "materials": {{"m": {{"displacement":
            {{"node": "displacement", "height": 0.9, "scale": 2}}, "displacement_method": "{}"}}}}, "graph": [{{{}, "material": "m"}}]}})",
                render_block(2, 1, R"("passes": ["depth"])"), method, unit_card)),
            "Z");
    };
    EXPECT_NEAR(depth_by("both"), 4.2, 1e-3);
    EXPECT_NEAR(depth_by("displacement"), 4.2, 1e-3);
    EXPECT_NEAR(depth_by("bump"), 5, 1e-3);
}

TEST(Displacement, FinerThanTheMeshBecomesBump) {
    const auto normals_by = [](std::string_view method, int level) {
        return values_of(render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 50], "look_at": [0, 0, 0], "vfov": 2}}, {}, "materials": {{"m": {{"displacement": {{"node":
            "displacement", "scale": 0.2, "height": {{"node": "noise", "scale": 2, "detail": 0}}}}, "displacement_method": "{}"}}}},
            "graph": [{{{}, "material": "m", "subdivision": {}}}]}})",
            render_block(48, 4, R"("integrator": "normals")"), method, unit_card, level)));
    };
    const std::vector<float> fine = normals_by("displacement", 7);
    EXPECT_LT(misplaced_share(normals_by("both", 1), fine), 0.01);
    EXPECT_LT(misplaced_share(normals_by("both", 6), fine), 0.01);
    EXPECT_GT(misplaced_share(normals_by("displacement", 1), fine), 0.05);
}

TEST(Displacement, DoesNotPopInASlowDolly) {
    const Scene scene =
        load_scene_text(
            fmt::format(
                R"({{"camera": {{"look_at": [0, 0, 0], "vfov": 35, "keyframes": [{{"time": 0, "look_from": [0, 0, 2.4]}}, {{"time": 1, "look_from": [0, 0, 0.8]}}]}},
        {}, {}, "animation": {{"end": 1, "fps": 40}}, "graph": [{{{}, "material": "m", "subdivision": {{"edge_pixels": 6}}}}]}})",
                render_block(32, 4, R"("lock_noise": true, "passes": ["position"])"), rugged, unit_card))
            .whole;
    Renderer renderer(scene, 1);
    std::vector<float> last;
    std::vector<double> changes;
    for (int frame = 0; frame < 40; ++frame) {
        std::vector<float> heights = values_of(renderer.render({scene.settings, frame}).image, "P.Z");
        for (float& height : heights) height += 1;
        if (frame > 0) changes.push_back(misplaced_share(heights, last));
        last = heights;
    }
    EXPECT_GT(changes.front(), 0);
    for (std::size_t i = 1; i + 1 < changes.size(); ++i)
        EXPECT_NEAR(changes[i] * 2 / (changes[i - 1] + changes[i + 1]), 1, 0.15) << i;
}

TEST(Displacement, OfAClosedSubdividedSkinLeaksNoRay) {
    Random random(41);
    const Material material = load_scene_text(scene_with(rugged)).whole.materials.back();
    ASSERT_NE(material.displacement, nullptr);
    Tracing tracing;
    int aimed = 0;
    for (int trial = 0; trial < 16; ++trial) {
        Scene scene = random_skinned_scene(random, 4);
        scene.materials.assign(1, material);
        scene.objects[0].subdivision = std::make_shared<const Subdivision>(
            Subdivision{.level = trial % 2 == 0 ? 2 : 6, .edge_length = trial % 2 * 0.2});
        RefinedMeshes known;
        refine_meshes(scene, known, nullptr);
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {{0.3, 0.4}}, 1e4);
        const DeformingShape& shape = frame.tlas().deforming()[0];
        ASSERT_GT(shape.tree().mesh()->triangles.size(), 400U);
        ASSERT_EQ(tracing.leaks_through_seams(frame.tlas(), random), 0) << trial;
        aimed += static_cast<int>(tracing.rays->size);
    }
    EXPECT_GT(aimed, 4000);
}

}  // namespace
}  // namespace smear
