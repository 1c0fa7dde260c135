#include <fmt/core.h>

#include "support/graphs.hpp"
#include "support/messages.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

TEST(GraphCompiler, FoldsConstantsAndDropsWhatChangesNothing) {
    const LoneGraph constant(R"({"node": "ramp", "factor": {"node": "math", "operation": "sine", "a": 0.5236}})");
    EXPECT_TRUE(constant.program.instructions.empty());
    EXPECT_NEAR(constant.at(Vec3f{}).x, 0.5, 1e-5);
    EXPECT_EQ(LoneGraph(R"({"node": "mapping", "vector": P})").program.instructions.size(),
              LoneGraph("P").program.instructions.size());
}

TEST(GraphCompiler, SharesNodesThatAreWrittenTwiceAndDropsDeadBranches) {
    EXPECT_EQ(LoneGraph(R"({"node": "math", "a": {"node": "noise"}, "b": {"node": "noise", "output": "color"}})")
                  .count_of(Op::perlin),
              9);
    const LoneGraph dead(
        R"({"node": "mix", "factor": {"node": "math", "a": 2, "b": 1}, "a": {"node": "voronoi"}, "b": {"node": "noise"}})");
    EXPECT_EQ(dead.count_of(Op::voronoi), 0);
    EXPECT_EQ(dead.count_of(Op::perlin), 3);
}

TEST(GraphCompiler, GuardsABranchThatOnlyAMixNeeds) {
    const auto guards = [](const char* factor) {
        const LoneGraph graph(fmt::format(
            R"({{"node": "mix", "factor": {}, "a": {{"node": "voronoi"}}, "b": {{"node": "noise"}}}})", factor));
        return std::ranges::count_if(graph.program.instructions,
                                     [](const Instruction& own) { return own.guard != no_slot; });
    };
    EXPECT_EQ(guards("X"), 4);
    EXPECT_EQ(guards(R"({"node": "noise"})"), 1);
}

TEST(GraphCompiler, AgreesWithEachStepDoneApartInRandomGraphs) {
    const std::vector<Vec3f> points = graph_test_points(2);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        // Each term is its JSON, and its values at the points.
        std::vector<std::pair<std::string, std::vector<Vec3f>>> terms;
        for (const char* leaf : {"X", "1", "0", R"({"node": "noise"})", R"({"node": "voronoi"})",
                                 R"({"node": "checker", "scale": 0.3, "output": "factor"})"})
            terms.emplace_back(leaf, LoneGraph(leaf).at(points));
        for (int step = 0; step < 7; ++step) {
            const auto pick = [&] {
                return terms[max(random.below(static_cast<int>(terms.size())),
                                 random.below(static_cast<int>(terms.size())))];
            };
            const auto a = pick(), b = pick(), c = pick();
            const auto form = fmt::runtime(std::array{
                R"({{"node": "mix", "type": "number", "a": {}, "b": {}, "factor": {}}})",
                R"({{"node": "math", "operation": "smooth_min", "a": {}, "b": {}, "c": {}}})",
                R"({{"node": "math", "operation": "multiply_add", "a": {}, "b": {}, "c": {}}})"}[random.below(5) % 3]);
            std::vector<Vec3f> operands;
            for (std::size_t i = 0; i < points.size(); ++i)
                operands.push_back({a.second[i].x, b.second[i].x, c.second[i].x});
            terms.emplace_back(fmt::format(form, a.first, b.first, c.first),
                               LoneGraph(fmt::format(form, "X", "Y", "Z")).at(operands));
        }
        const std::vector<Vec3f> found = LoneGraph(terms.back().first).at(points);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_NEAR(found[i].x, terms.back().second[i].x, 1e-4 * max(abs(found[i].x), 1.0F)) << seed;
    }
}

std::string material_error(std::string_view material) {
    return error_from([&] { load_scene_text(scene_with(fmt::format(R"("materials": {{"m": {}}})", material))); });
}

/// Each of `count` named nodes is `kind` of the one before.
std::string chain_of(int count, std::string_view kind, bool names_ascend) {
    const auto name = [&](int i) { return fmt::format("{:05}", names_ascend ? i : count - i); };
    std::string nodes = fmt::format(R"("{}": {{"node": "noise"}})", name(0));
    for (int i = 1; i <= count; ++i)
        nodes += fmt::format(R"(, "{}": {{{}: {{"use": "{}"}}}})", name(i), kind, name(i - 1));
    return fmt::format(R"({{"albedo": {{"use": "{}"}}, "nodes": {{{}}}}})", name(count), nodes);
}

TEST(GraphReader, RefusesCyclesAndGraphsPastItsLimits) {
    EXPECT_TRUE(mentions(
        material_error(
            R"({"nodes": {"a": {"node": "math", "a": {"use": "b"}}, "b": {"node": "math", "b": {"use": "a"}}}})"),
        R"(/materials/m/nodes/b/b/use: the node "a" is part of a cycle)"));
    for (const bool names_ascend : {true, false}) {
        EXPECT_EQ(material_error(chain_of(255, R"("node": "math", "a")", names_ascend)), "(nothing was thrown)");
        EXPECT_TRUE(
            mentions(material_error(chain_of(9000, R"("node": "math", "a")", names_ascend)), "limit of 256 nodes"));
    }
    EXPECT_TRUE(mentions(material_error(chain_of(10'000, R"("node": "math", "a")", true)), "limit of 10000 nodes"));
    EXPECT_TRUE(mentions(material_error(chain_of(250, R"("node": "noise", "output": "color", "detail")", true)),
                         "/materials/m: the graph comes to more than the limit of 30000 instructions"));
}

TEST(GraphReader, NamesThePlaceAndTheCauseOfAMistake) {
    for (const auto& [material, message] : std::map<std::string, std::string>{
             {R"({"albedo": {"node": "noice"}})", R"(/materials/m/albedo/node: )"},
             {R"({"albedo": {"node": "noise", "scael": 1}})", R"(did you mean "scale"?)"},
             {R"({"albedo": {"node": "noise", "output": "colour"}})", R"(did you mean "color"?)"},
             {R"({"albedo": {"node": "noise", "scale": [1, 2, 3]}})", "/albedo/scale: expected a number"},
             {R"({"albedo": {"node": "noise", "dimensions": 5}})", "/albedo/dimensions: "},
             {R"({"albedo": {"use": "n"}})", R"(no node is named "n")"},
             {R"({"albedo": {"node": "ramp", "stops": [[0]]}})", "/stops/0: expected [position, colour]"},
             {R"({"albedo": {"node": "float_curve", "points": [[0, 1], [0, 2]]}})", "two points that differ in x"},
             {R"({"albedo": {"node": "image", "file": "none.png"}})", "/albedo/file: "},
             {R"({"albedo": {"node": "mix", "factor": 0, "b": {"node": "none"}}})", "/albedo/b/node: "},
             {R"({"bump_height": {"node": "noise"}})", "/bump_height: must be the same everywhere"},
             {R"({"type": "mix", "materials": [{}]})", "/materials/m/materials: "},
             {R"({"type": "add", "materials": [{"type": "dielectric", "thin": true}]})",
              "/materials/0/thin: unknown key"}})
        EXPECT_TRUE(mentions(material_error(material), message));
}

TEST(GraphReader, LeavesNoGraphWhereAllFoldsToConstants) {
    const Scene scene =
        load_scene_text(
            scene_with(R"("materials": {"m": {"type": "mix", "factor": 1, "materials": [{"albedo": {"node": "noise"}},
        {"type": "metal", "roughness": {"node": "math", "a": 3}, "albedo": {"node": "Invert", "Color": "#ff0000"}}]}})"))
            .whole;
    const Material& material = scene.materials.back();
    EXPECT_EQ(material.graph, nullptr);
    EXPECT_EQ(material.kind, MaterialKind::metal);
    EXPECT_EQ(material.roughness.fixed.x, 1);
    EXPECT_EQ(material.albedo.fixed, (Vec3d{0, 1, 1}));
}

}  // namespace
}  // namespace smear
