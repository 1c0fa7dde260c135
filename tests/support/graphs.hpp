#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "loader/read_shader_nodes.hpp"
#include "materials/graph/evaluator.hpp"
#include "nodes/expansion.hpp"
#include "support/random.hpp"
#include "support/temp_folder.hpp"

namespace smear {

/// A node with no scene around it. In its JSON, `P` is the point, and `X`, `Y` and `Z` are the point's components.
class LoneGraph {
public:
    explicit LoneGraph(std::string_view node, const std::filesystem::path& folder = ".") {
        std::string text = R"({"nodes": {"p": {"node": "geometry"}}, "result": )";
        for (const char c : node) {
            const std::string axis(1, static_cast<char>(std::tolower(c)));
            text += c == 'P' ? R"({"use": "p"})"
                    : c >= 'X' && c <= 'Z'
                        ? R"({"node": "separate_xyz", "vector": {"use": "p"}, "output": ")" + axis + "\"}"
                        : std::string(1, c);
        }
        Assets assets;
        std::vector<WrittenTrack> tracks;
        const ReadContext reading{Dialect::smear, {.is_sequence = true, .frame_count = 10}, assets, tracks};
        const JsonDocument document(folder / "graph.json", text + "}", assets.warnings());
        ShaderNodeReader nodes(document.root(), reading);
        Expansion graph(GraphDomain::medium, assets.skies());
        const Triple result = graph.read(nodes.input(document.root().at("result"), SocketType::color)).value;
        program = graph.builder.compile(std::array{result.x, result.y, result.z});
    }

    [[nodiscard]] std::vector<Vec3f> at(std::span<const Vec3f> points, double seconds = 0) const {
        const BoundProgram bound(program, {seconds, seconds});
        const GraphScene scene;
        std::vector<Vec3f> results;
        for (; !points.empty(); points = points.subspan(min(points.size(), column_length))) {
            const std::size_t count = min(points.size(), column_length);
            GraphRun run(bound, scene, count);
            for (std::size_t first = 0; first < count; first += lane_count) {
                GraphPoints8 eight;
                for (int lane = 0; lane < lane_count; ++lane)
                    set_lane(eight.position, lane, points[min(first + lane, count - 1)]);
                eight.local = eight.position;
                run.add(eight);
            }
            run.run();
            for (std::size_t i = 0; i < count; ++i)
                results.push_back(lane_of(run.triple(0, i - i % lane_count), i % lane_count));
        }
        return results;
    }
    [[nodiscard]] Vec3f at(const Vec3f& point, double seconds = 0) const { return at(std::array{point}, seconds)[0]; }

    [[nodiscard]] std::ptrdiff_t count_of(Op op) const {
        return std::ranges::count(program.instructions, op, &Instruction::op);
    }

    Program program;
};

/// Half are scattered within `reach` of the origin, and half come in clusters of sixteen, as a pixel's samples do.
inline std::vector<Vec3f> graph_test_points(double reach) {
    Random random(7);
    std::vector<Vec3f> points;
    points.reserve(256);
    for (int i = 0; i < 256; ++i)
        points.push_back(i < 128 || i % 16 == 0 ? random.point(reach).as<float>()
                                                : points.back() + random.point(reach * 0.004).as<float>());
    return points;
}

/// Compares a node with its plain twin, which gives a `double` or a `Vec3d`. A point may lie on a jump, so a few may
/// differ.
template <class Twin>
void expect_twins(std::string_view node, const Twin& twin, double reach = 2, double tolerance = 2e-4,
                  const std::filesystem::path& folder = ".") {
    const std::vector<Vec3f> points = graph_test_points(reach), found = LoneGraph(node, folder).at(points);
    int wrong = 0;
    double worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        Vec3d expected;
        if constexpr (std::is_same_v<decltype(twin(Vec3d{})), Vec3d>) {
            expected = twin(points[i].as<double>());
        } else {
            expected = Vec3d::all(twin(points[i].as<double>()));
        }
        const double error = length(found[i].as<double>() - expected) / max(length(expected), 1.0);
        wrong += error <= tolerance ? 0 : 1;
        worst = max(worst, error);
    }
    EXPECT_LE(wrong, 2) << node << ": off by up to " << worst;
}

}  // namespace smear
