#include <gtest/gtest.h>

#include "accel/deformation/skin_poser.hpp"
#include "compile/frame.hpp"
#include "scene/posed_mesh.hpp"
#include "support/random_skin.hpp"
#include "support/tracing.hpp"

namespace smear {
namespace {

Vec3x16 posed(const DeformingShape& shape, const SkinBlock& block, float time) {
    SkinPoser<1> poser;
    poser.add(0, shape, block, time);
    poser.finish();
    return poser[0];
}

TimeSpan some_shutter(Random& random) {
    const double start = random.between(-0.2, 2);
    return {start, start + (random.below(8) == 0 ? 0 : std::pow(10, random.between(-2.5, 0.3)))};
}

/// How many vertices below `ref` lie outside a box above them.
int escaped_vertices(const DeformingShape& shape, Ref ref, float time, const Box3f& within) {
    const DeformingShape::Slice& slice = shape.slice_at(time);
    int escaped = 0;
    if (kind_of(ref) == RefKind::skin_block) {
        const Vec3x16 vertices = posed(shape, shape.tree().block_at(payload_of(ref)), time);
        for (int lane = 0; lane < SkinBlock::width; ++lane) escaped += within.contains(lane_of(vertices, lane)) ? 0 : 1;
    }
    if (kind_of(ref) != RefKind::motion_node) return escaped;
    const auto& node = target_in<MotionNode>(slice.tree.memory(), ref);
    Node now = node.at_start;
    for (int child = 0; child < node_width; ++child) {
        for (int plane = 0; plane < 6; ++plane)
            now.planes[plane][child] += node.shifts[plane][child] * slice.times.share_at(time);
        const Box3f box = now.box(child);
        escaped += escaped_vertices(shape, now.children[child], time,
                                    {max_each(box.low, within.low), min_each(box.high, within.high)});
    }
    return escaped;
}

TEST(DeformingShape, IsTheRealMotionAndStaysWithinEveryBox) {
    Random random(21);
    std::size_t sliced = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Scene scene = random_skinned_scene(random, 5);
        const TimeSpan span = some_shutter(random);
        const PreparedScene prepared(scene, {});
        // With few paths there are few slices, and jumps fall within them.
        const Frame frame(prepared, {span}, trial % 2 == 0 ? 1 : 1e4);
        const DeformingShape& shape = frame.tlas().deforming()[0];
        sliced += &shape.slice_at(0) != &shape.slice_at(1) ? 1 : 0;
        for (int i = 0; i < 24; ++i) {
            const float time = i == 0 ? 0 : random.unit();
            const Box3f& whole = frame.tlas().slices()[frame.tlas().slice_at(time)].bounds();
            ASSERT_NE(shape.slice_at(time).tree.root(), no_ref);
            ASSERT_EQ(escaped_vertices(shape, shape.slice_at(time).tree.root(), time, whole), 0) << trial;

            // A float time stands for a few nanoseconds, in which the mesh moves too.
            const PosedMesh exact = pose_mesh(*scene.rig, scene.objects[0], span.at(time)),
                            soon = pose_mesh(*scene.rig, scene.objects[0], span.at(time + 2e-7));
            const std::uint32_t number = random.below(static_cast<int>(exact.mesh->triangles.size()));
            const DeformedTriangle triangle = shape.triangle(number, time);
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t vertex = exact.mesh->triangles[number][k];
                const Vec3d& expected = exact.positions[vertex];
                ASSERT_LE(length(triangle.corners[k].as<double>() - expected),
                          2e-5 * (2 + length(expected)) + length(soon.positions[vertex] - expected))
                    << trial;
                ASSERT_TRUE(shape.bounds(number, 0, 1).box.contains(triangle.corners[k])) << trial;
                const auto [block, lane] = shape.tree().find(number);
                ASSERT_EQ(lane_of(posed(shape, block, time), block.lanes_of_triangle(lane)[k]), triangle.corners[k])
                    << trial;
            }
        }
    }
    EXPECT_GT(sliced, 50U);
}

double nearest_by_brute_force(const DeformingShape& shape, const Vec3d& from, const Vec3d& toward, float time) {
    double nearest = infinity;
    for (std::uint32_t i = 0; i < shape.tree().mesh()->triangles.size(); ++i) {
        const auto [a, b, c] = shape.triangle(i, time).corners;
        const Vec3d first = (b - a).as<double>(), second = (c - a).as<double>(), offset = from - a.as<double>();
        const double volume = dot(cross(toward, second), first), u = dot(cross(toward, second), offset) / volume,
                     v = dot(cross(offset, first), toward) / volume,
                     distance = dot(cross(offset, first), second) / volume;
        if (u >= 0 && v >= 0 && u + v <= 1 && distance > 0) nearest = min(nearest, distance);
    }
    return nearest;
}

TEST(DeformingShape, RaysFindWhatBruteForceFindsAloneOrInPackets) {
    Random random(22);
    Tracing tracing;
    int met = 0;
    for (int trial = 0; trial < 30; ++trial) {
        const Scene scene = random_skinned_scene(random, 6);
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {some_shutter(random)}, 1e4);
        const DeformingShape& shape = frame.tlas().deforming()[0];
        const Vec3f eye = (random.direction() * 60.0).as<float>();
        tracing.rays->size = 0;
        std::vector<double> expected;
        for (int i = 0; i < 70; ++i) {
            const float time = random.unit();
            const Vec3f goal = shape.triangle(random.below(120), time).corners[0] + random.point(0.3).as<float>();
            tracing.add(eye, goal - eye, time);
            expected.push_back(nearest_by_brute_force(shape, eye.as<double>(), (goal - eye).as<double>(), time));
        }
        tracing.rays->is_coherent = trial % 2 == 0;
        for (const Query query : {Query::any, Query::closest}) {
            tracing.traversal.trace(frame.tlas(), query, *tracing.rays, infinity_f, *tracing.hits);
            for (std::size_t i = 0; i < expected.size(); ++i) {
                ASSERT_EQ(tracing.hits->instance[i] != no_index, expected[i] < infinity) << trial;
                if (query == Query::any || expected[i] == infinity) continue;
                ASSERT_NEAR(tracing.hits->distance[i], expected[i], 1e-4) << trial;
                ++met;
            }
        }
    }
    EXPECT_GT(met, 1000);
}

TEST(DeformingShape, PacketsFindTheVerySameHitsFromAfarAndFromItsOwnSurface) {
    Random random(24);
    Tracing tracing;
    RayBatch& rays = *tracing.rays;
    const auto as_packet = std::make_unique<HitBatch>();
    int met = 0;
    for (int trial = 0; trial < 60; ++trial) {
        const Scene scene = random_skinned_scene(random, 12);
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {some_shutter(random)}, 1e6);
        const DeformingShape& shape = frame.tlas().deforming()[0];
        const Vec3f way = random.direction().as<float>();
        for (rays.size = 0; rays.size < 150;) {
            const float time = random.below(10) == 0 ? static_cast<float>(random.below(2)) : random.unit();
            const std::uint32_t number = random.below(120);
            const auto [a, b, c] = shape.triangle(number, time).corners;
            const bool leaves = trial % 2 == 0;
            tracing.add(leaves ? (a + b + c) / 3.0F : a - way * 20.0F,
                        way + random.point(leaves ? 0.03 : 0).as<float>(), time);
            rays.from_instance[rays.size - 1] = leaves ? shape.instance() : no_index;
            rays.from_primitive[rays.size - 1] = number;
        }
        for (const Query query : {Query::closest, Query::any}) {
            for (const bool hint : {true, false}) {
                rays.is_coherent = hint;
                tracing.traversal.trace(frame.tlas(), query, rays, infinity_f, hint ? *as_packet : *tracing.hits);
            }
            for (std::size_t i = 0; i < rays.size; ++i) {
                const Hit together = (*as_packet)[i], alone = (*tracing.hits)[i];
                ASSERT_EQ(together.instance, alone.instance) << trial;
                if (query == Query::any || alone.instance == no_index) continue;
                ASSERT_EQ(std::tie(together.distance, together.primitive, together.u, together.v),
                          std::tie(alone.distance, alone.primitive, alone.u, alone.v))
                    << trial;
                ++met;
            }
        }
    }
    EXPECT_GT(met, 3000);
}

/// The mesh with three vertices of its own for each triangle, as a flat-shaded file has it.
Mesh split_apart(const Mesh& mesh) {
    Mesh split{.morphs = std::vector<MorphTarget>(mesh.morphs.size())};
    for (const Corners& corners : mesh.triangles) {
        const auto first = static_cast<std::uint32_t>(split.positions.size());
        split.triangles.push_back({first, first + 1, first + 2});
        for (const std::uint32_t corner : corners) {
            split.positions.push_back(mesh.positions[corner]);
            std::ranges::copy(mesh.influences_on(corner), std::back_inserter(split.influences));
            for (std::size_t i = 0; i < mesh.morphs.size(); ++i)
                split.morphs[i].positions.push_back(mesh.morphs[i].positions[corner]);
        }
    }
    return split;
}

// A line through a closed surface crosses it.
TEST(DeformingShape, AClosedMeshLeaksNoRay) {
    Random random(23);
    Tracing tracing;
    int aimed = 0;
    for (int trial = 0; trial < 40; ++trial) {
        Scene scene = random_skinned_scene(random, 8);
        const MeshPointer whole = std::get<MeshPointer>(scene.objects[0].shape);
        if (trial % 2 == 0) scene.objects[0].shape = std::make_shared<const Mesh>(split_apart(*whole));
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {some_shutter(random)}, 1e4);
        ASSERT_EQ(tracing.leaks_through_seams(frame.tlas(), random), 0) << trial;
        aimed += static_cast<int>(tracing.rays->size);
    }
    EXPECT_GT(aimed, 15000);
}

TEST(DeformingShape, KeepsItsTreeUnlessThePoseNoLongerSuitsIt) {
    Random random(24);
    Scene scene = load_scene_text(scene_with(R"("graph": [{"name": "n"}])")).whole;
    // Chips that trade places as the weight goes to 1.
    Mesh mesh{.morphs = {{}}};
    for (std::uint32_t i = 0; i < 600; ++i) {
        const Vec3f place = random.point(1).as<float>(), shift = random.point(1).as<float>() - place;
        for (int k = 0; k < 3; ++k) mesh.positions.push_back(place + random.point(0.05).as<float>());
        mesh.morphs[0].positions.resize(mesh.positions.size(), shift);
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    const AnimatedValue weight = animate_by_keys({.form = Field::Form::number}, {{0}, {1, {1, 0, 0}}});
    scene.objects.push_back({.shape = std::make_shared<const Mesh>(mesh),
                             .deformation = std::make_shared<const Deformation>(Deformation{.weights = {weight}})});
    const PreparedScene prepared(scene, {});
    const SkinBvh* first = prepared.deforming()[0].tree.get();
    EXPECT_EQ(&Frame(prepared, {{0.01, 0.02}}).tlas().deforming()[0].tree(), first);
    const Frame late(prepared, {{0.98, 0.99}});
    const DeformingShape& shape = late.tlas().deforming()[0];
    EXPECT_NE(&shape.tree(), first);
    EXPECT_LT(sah_cost_at_start(shape.tree(), shape.slice_at(0).pose), 1.5 * first->normalized_sah_cost());
}

}  // namespace
}  // namespace smear
