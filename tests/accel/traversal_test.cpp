#include "accel/traversal.hpp"

#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "support/random_motion.hpp"
#include "support/shapes.hpp"
#include "support/tracing.hpp"

namespace smear {
namespace {

/// The plain twin of the BVH: every shape, posed by the rig, in double precision. In order of distance.
std::vector<double> brute_force(const Scene& scene, double time, const Vec3d& from, const Vec3d& toward) {
    std::vector<double> hits;
    for (const Object& object : scene.objects) {
        const Pose pose = scene.rig->world_pose(object.node, time);
        const Vec3d o = pose.rotation.inverse().rotate(from - pose.translation) / pose.scale,
                    d = pose.rotation.inverse().rotate(toward) / pose.scale;
        if (const Sphere* sphere = std::get_if<Sphere>(&object.shape)) {
            const Vec3d offset = o - sphere->center;
            const double root =
                sqrt(square(dot(offset, d)) - dot(d, d) * (dot(offset, offset) - square(sphere->radius)));
            for (const double sign : {-1, 1}) hits.push_back((sign * root - dot(offset, d)) / dot(d, d));
            continue;
        }
        const Mesh& mesh = *std::get<MeshPointer>(object.shape);
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const auto [a, b, c] = mesh.vertices(i);
            const Vec3d first = (b - a).as<double>(), second = (c - a).as<double>(),
                        offset = o - mesh.origin - a.as<double>();
            const double volume = dot(cross(d, second), first), u = dot(cross(d, second), offset) / volume,
                         v = dot(cross(offset, first), d) / volume;
            if (u >= 0 && v >= 0 && u + v <= 1) hits.push_back(dot(cross(offset, first), second) / volume);
        }
    }
    std::erase_if(hits, [](double distance) { return !(distance > 0); });
    std::ranges::sort(hits);
    return hits;
}

TEST(Traversal, AgreesWithBruteForceOnRandomAnimatedScenes) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(5)));
    folder.write("once.obj", obj_text(make_lump(7)));
    const std::array shapes{R"("type": "sphere", "center": [0.5, 0, 0], "radius": 0.7)",
                            R"("type": "obj", "file": "lump.obj")",
                            R"("type": "quad", "vertices": [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, 0, 1]])"};
    Random random(13);
    int hit_count = 0, disagreements = 0;
    for (int trial = 0; trial <= 12; ++trial) {
        // The last has so many movers that their poses are prefetched.
        const auto [node_count, ray_count] = trial < 12 ? std::pair{25, 501U} : std::pair{2000, 101U};
        std::string graph =
            random_target(random) + R"(, {"type": "obj", "file": "once.obj", "transform": {"scale": [1, -2, 1]}})";
        for (int i = 0; i < node_count; ++i) graph += ", " + random_chain(random, 1 + i % 2, shapes[i % 3]);
        const LoadedScene loaded = load_scene(folder.write("scene.json", scene_with(R"("graph": [)" + graph + "]")));
        const TimeSpan shutter{0.1 * trial, 0.1 * trial + (trial % 2 == 0 ? 0.03 : 0.6)};
        const PreparedScene prepared(loaded.whole, {});
        const Frame frame(prepared, {shutter});
        ASSERT_GT(prepared.movers().size(), trial < 12 ? 0 : 1024);
        Tracing tracing;
        std::vector<std::vector<double>> expected;
        for (std::size_t i = 0; i < ray_count; ++i) {
            const Vec3d origin = random.point(5);
            tracing.add(origin, i % 10 == 0 ? Vec3d{0, 0, -2} : random.point(3) - origin, random.unit());
            expected.push_back(brute_force(loaded.whole, shutter.at(tracing.rays->time[i]),
                                           tracing.rays->origin[i].as<double>(),
                                           tracing.rays->direction[i].as<double>()));
        }
        const auto compare = [&](std::size_t rank) {
            for (std::size_t i = 0; i < expected.size(); ++i) {
                hit_count += rank < expected[i].size() ? 1 : 0;
                disagreements +=
                    abs(tracing.distance(i) - (rank < expected[i].size() ? expected[i][rank] : -1)) > 1e-3 ? 1 : 0;
            }
        };
        tracing.traversal.trace(frame.tlas(), Query::any, *tracing.rays, 0.7F, *tracing.hits);
        for (std::size_t i = 0; i < expected.size(); ++i)
            disagreements +=
                (tracing.hits->instance[i] != no_index) != (!expected[i].empty() && expected[i][0] < 0.7) ? 1 : 0;
        tracing.traversal.trace(frame.tlas(), Query::closest, *tracing.rays, infinity_f, *tracing.hits);
        compare(0);
        for (std::size_t rank = 0; rank < 3; ++rank) {
            tracing.traversal.trace(frame.tlas(), Query::next, *tracing.rays, infinity_f, *tracing.hits);
            compare(rank);
            tracing.rays->least = tracing.hits->distance;
            tracing.rays->from_instance = tracing.hits->instance;
            tracing.rays->from_primitive = tracing.hits->primitive;
        }
    }
    EXPECT_GT(hit_count, 10'000);
    // A ray within rounding of an outline may go either way, and then differs at each rank.
    EXPECT_LE(disagreements, 5);
}

TEST(Traversal, GivesBarycentricsThatLeadBackToTheHit) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(6)));
    Random random(19);
    std::string graph = random_target(random) +
                        R"(, {"type": "quad", "vertices": [[-9, -2, 9], [9, -2, 9], [9, -2, -9], [-9, -2, -9]]})";
    for (int i = 0; i < 12; ++i) graph += ", " + random_chain(random, 1, R"("type": "obj", "file": "lump.obj")");
    const LoadedScene loaded = load_scene(folder.write("scene.json", scene_with(R"("graph": [)" + graph + "]")));
    const PreparedScene prepared(loaded.whole, {});
    const Frame frame(prepared, {{0, 1}});
    Tracing tracing;
    int checked = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const Vec3d from = random.point(5), to = random.point(2);
        tracing.rays->is_coherent = trial % 2 == 0;
        for (tracing.rays->size = 0; tracing.rays->size < 64;)
            tracing.add(from, to - from + random.point(0.2), random.unit());
        tracing.traversal.trace(frame.tlas(), Query::closest, *tracing.rays, infinity_f, *tracing.hits);
        for (std::size_t i = 0; i < tracing.rays->size; ++i) {
            const Hit hit = (*tracing.hits)[i];
            if (hit.instance == no_index) continue;
            const InstanceGeometry& geometry = prepared.geometries()[prepared.geometry_of(hit.instance, hit.primitive)];
            const Object& object = loaded.whole.objects[geometry.object];
            const auto [a, b, c] = geometry.mesh->vertices(hit.primitive - geometry.first_primitive);
            const Vec3d point =
                loaded.whole.rig->world_pose(object.node, tracing.rays->time[i])
                    .apply(geometry.mesh->origin + (a + (b - a) * hit.u + (c - a) * hit.v).as<double>());
            ASSERT_LT(
                length(point - (tracing.rays->origin[i] + tracing.rays->direction[i] * hit.distance).as<double>()),
                1e-3);
            ++checked;
        }
    }
    EXPECT_GT(checked, 1000);
}

TEST(Traversal, LetsNoRayLeakFromAClosedMesh) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(40)));
    Random random(14);
    for (
        const char* transform :
        {"{}", R"({"translate": [900, -70, 3], "rotate": [10, 20, 30], "scale": [1, 2, -3]})", R"({"scale": 1e-6})",
         R"({"scale": 1e6, "keyframes": [{"time": 0}, {"time": 1, "rotate": [100, 400, 0], "translate": [5e6, 0, 0]}]})"}) {
        const LoadedScene loaded = load_scene(folder.write(
            "scene.json",
            scene_with(fmt::format(
                R"("graph": [{{"type": "obj", "name": "n", "file": "lump.obj", "auto_fit": false, "transform": {}}}])",
                transform))));
        const Mesh& mesh = *std::get<MeshPointer>(loaded.whole.objects[0].shape);
        const PreparedScene prepared(loaded.whole, {});
        const Frame frame(prepared, {{0, 1}});
        Tracing tracing;
        for (int batch = 0; batch < 20; ++batch) {
            // At vertices and at points of edges, where a leak would be.
            for (tracing.rays->size = 0; tracing.rays->size < batch_capacity;) {
                const float time = random.unit();
                const Pose pose = pose_of(loaded, time);
                const auto [a, b, c] = mesh.vertices(random.below(static_cast<int>(mesh.triangles.size())));
                const Vec3d origin = pose.apply(random.point(batch % 2 == 0 ? 0 : 0.3)).as<float>().as<double>();
                tracing.add(origin,
                            pose.apply(lerp(a, b, random.below(2) == 0 ? 0 : random.unit()).as<double>()) - origin,
                            time);
            }
            for (const Query query : {Query::closest, Query::any}) {
                tracing.traversal.trace(frame.tlas(), query, *tracing.rays, infinity_f, *tracing.hits);
                ASSERT_EQ(std::count(&tracing.hits->instance[0], &tracing.hits->instance[batch_capacity], no_index), 0)
                    << transform;
            }
        }
    }
}

TEST(Traversal, FindsTheVerySameHitsInPackets) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(12)));
    folder.write("once.obj", obj_text(make_lump(20)));
    Random random(17);
    std::string graph =
        R"({"type": "obj", "file": "once.obj"}, {"type": "obj", "file": "lump.obj", "transform": {"keyframes": [{"time": 0}, {"time": 1, "scale": 2, "translate": [3, 0, 0], "rotate": [0, 400, 0]}]}})";
    for (int i = 0; i < 20; ++i) {
        // Each is there twice, so that every hit is a tie.
        const std::string node = fmt::format(
            R"(, {{{}, "transform": {{{}}}}})",
            i % 3 == 0 ? R"("type": "sphere")" : R"("type": "obj", "file": "lump.obj")", random_pose_fields(random));
        graph += node + node;
    }
    const LoadedScene loaded = load_scene(folder.write("scene.json", scene_with(R"("graph": [)" + graph + "]")));
    const PreparedScene prepared(loaded.whole, {});
    const Frame frame(prepared, {{0, 1}});
    Tracing tracing;
    const auto as_packet = std::make_unique<HitBatch>();
    for (int trial = 0; trial < 100; ++trial) {
        const Vec3d from = trial % 4 == 0 ? Vec3d{0, 0, 6} : random.point(6),
                    to = trial % 4 == 0 ? Vec3d{} : random.point(2);
        for (tracing.rays->size = 0; tracing.rays->size < 150;)
            tracing.add(from + random.point(trial % 2 * 0.05), to - from + random.point(0.2), random.unit());
        for (const Query query : {Query::closest, Query::any}) {
            for (const bool hint : {true, false}) {
                tracing.rays->is_coherent = hint;
                tracing.traversal.trace(frame.tlas(), query, *tracing.rays, query == Query::any ? 0.7F : infinity_f,
                                        hint ? *as_packet : *tracing.hits);
            }
            const auto found = [&](const HitBatch& hits, std::size_t i) {
                return query == Query::any || hits.instance[i] == no_index
                           ? std::tuple(0.0F, hits.instance[i] == no_index ? 0U : 1U, 0U)
                           : std::tuple(hits.distance[i], hits.instance[i], hits.primitive[i]);
            };
            for (std::size_t i = 0; i < tracing.rays->size; ++i)
                ASSERT_EQ(found(*as_packet, i), found(*tracing.hits, i)) << trial;
        }
    }
}

TEST(Traversal, MeetsEachOfManyTrianglesThatCrossOneRayInOneLeaf) {
    // They lean on one edge, as the pages of an open book do, in no order.
    constexpr std::uint32_t pages = 14;
    const auto depth_of = [](std::uint32_t page) { return static_cast<float>(page * 5 % pages); };
    StaticTlas still;
    const auto baked = std::make_shared<BakedTriangles>(0, nullptr);
    still.baked = baked;
    baked->tree = Bvh::over_triangles(
        pages,
        [&](std::uint32_t i) {
            return std::array<Vec3f, 3>{{{-1, -1, 1}, {1, -1, 1}, {0, 1, 1 + 2 * depth_of(i)}}};
        },
        Level::baked);
    still.finish();
    ASSERT_EQ(kind_of(baked->tree.root()), RefKind::triangles);
    const Tlas tlas(still, {}, {}, 1);
    Tracing tracing;
    tracing.add({}, {0, 0, 1}, 0);
    for (std::uint32_t met = 0; met <= pages; ++met) {
        tracing.traversal.trace(tlas, Query::next, *tracing.rays, infinity_f, *tracing.hits);
        ASSERT_NEAR(tracing.distance(0), met < pages ? 1.0 + met : -1, 1e-5);
        const Hit hit = (*tracing.hits)[0];
        tracing.rays->least[0] = hit.distance;
        tracing.rays->from_instance[0] = hit.instance;
        tracing.rays->from_primitive[0] = hit.primitive;
    }
}

TEST(Traversal, CopesWithBoxesThatTheHeuristicCannotPart) {
    // Sizes that grow by powers make a tree as deep as it may be, and equal triangles have no split at all.
    const auto triangle = [](std::uint32_t i) {
        const float size = i < 2000 ? std::pow(1.01F, static_cast<float>(i)) : 1;
        return std::array<Vec3f, 3>{{{-size, -size, size}, {size, -size, size}, {0, size, size}}};
    };
    StaticTlas still;
    const auto baked = std::make_shared<BakedTriangles>(0, nullptr);
    still.baked = baked;
    baked->tree = Bvh::over_triangles(5000, triangle, Level::baked);
    still.finish();
    Tracing tracing;
    tracing.add({}, {0, 0, 1}, 0);
    tracing.traversal.trace(Tlas(still, {}, {}, 1), Query::closest, *tracing.rays, infinity_f, *tracing.hits);
    EXPECT_EQ(tracing.distance(0), 1);
}

}  // namespace
}  // namespace smear
