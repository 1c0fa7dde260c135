// Blurred frames of deforming cards, against coverage that is worked out from formulas, with no ray tracing.

#include <gtest/gtest.h>

#include <functional>

#include "support/gltf_files.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

using Flat2 = Vec2<double>;
/// The corners of a card, which is the triangles 0,1,2 and 0,2,3, in the plane z = 0.
using Strip = std::array<Flat2, 4>;
using StripAt = std::function<Strip(double)>;
constexpr int card_pixels = 20;
constexpr Strip rest_card{{{0.1, -0.12}, {0.8, -0.12}, {0.8, 0.12}, {0.1, 0.12}}};

Flat2 turned(Flat2 p, double angle_degrees) {
    const double c = std::cos(radians(angle_degrees)), s = std::sin(radians(angle_degrees));
    return {c * p.x - s * p.y, s * p.x + c * p.y};
}

template <class Move>
StripAt card_moved_by(Move move) {
    return [move](double time) {
        Strip card;
        for (int i = 0; i < 4; ++i) card[i] = move(rest_card[i], i, time);
        return card;
    };
}

/// Over the first second.
std::vector<float> strip_coverage(const StripAt& card_at) {
    constexpr int times = 600, points = 24;
    Random random(3);
    std::vector<float> coverage(std::size_t{card_pixels} * card_pixels);
    for (int step = 0; step < times; ++step) {
        const Strip card = card_at((step + 0.5) / times);
        for (int k = 0; k < points; ++k) {
            const double dx = (k + random.between(0, 1)) / points, dy = random.between(0, 1);
            for (int i = 0; i < std::ssize(coverage); ++i) {
                const int row = i / card_pixels;
                const double x = (i % card_pixels + dx) * 2 / card_pixels - 1, y = 1 - (row + dy) * 2 / card_pixels;
                const auto left = [&](const Flat2& a, const Flat2& b) {
                    return (b.x - a.x) * (y - a.y) > (b.y - a.y) * (x - a.x);
                };
                const Flat2* c = card.data();
                const bool diagonal = left(c[0], c[2]);
                if ((left(c[0], c[1]) != diagonal && left(c[1], c[2]) != diagonal) ||
                    (left(c[2], c[3]) == diagonal && left(c[3], c[0]) == diagonal))
                    coverage[i] += 1.0F / (times * points);
            }
        }
    }
    return coverage;
}

class DeformationBlur : public testing::Test {
protected:
    DeformationBlur() {
        std::vector<float> positions;
        for (const auto& [x, y] : rest_card)
            positions.insert(positions.end(), {static_cast<float>(x), static_cast<float>(y), 0});
        // The skin ignores this node's transform.
        card = file.add_node({{"mesh", file.add_mesh(positions, {0, 1, 2, 0, 2, 3})}});
    }

    /// Each corner hangs on the second joint by its share, and on the first by the rest.
    void skin(int first, int second, const std::array<float, 4>& shares) {
        std::vector<float> weights;
        for (const float share : shares) weights.insert(weights.end(), {1 - share, share, 0, 0});
        const int joints = file.add_accessor<std::uint8_t>("VEC4", {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
        const int amounts = file.add_accessor("VEC4", weights), own = file.add("skins", {{"joints", {first, second}}});
        file.primitive(0)["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", amounts}});
        file.json["nodes"][card].update({{"skin", own}, {"translation", {0.5, 0.5, 0}}});
    }

    /// A node that is keyed to those angles about Z, at even times over the first second.
    int bone(const std::vector<double>& angles, const std::string& interpolation = "LINEAR", int parent = -1) {
        const int node = file.add_node({}, parent);
        std::vector<float> times, values;
        for (const double angle : angles) {
            times.push_back(static_cast<float>(times.size()) / static_cast<float>(angles.size() - 1));
            values.insert(values.end(), {0, 0, static_cast<float>(std::sin(radians(angle) / 2)),
                                         static_cast<float>(std::cos(radians(angle) / 2))});
        }
        file.add_channel({{"node", node}, {"path", "rotation"}}, times, "VEC4", values, interpolation);
        return node;
    }

    /// The far end of the card rises by half of the weight.
    void morph(const std::vector<float>& times, const std::vector<float>& values, const std::string& interpolation) {
        const int offsets = file.add_accessor("VEC3", {0, 0, 0, 0, 0.5, 0, 0, 0.5, 0, 0, 0, 0});
        file.primitive(0)["targets"][0]["POSITION"] = offsets;
        file.add_channel({{"node", card}, {"path", "weights"}}, times, "SCALAR", values, interpolation);
    }
    static Flat2 morphed(Flat2 p, int corner, double weight) {
        return {p.x, p.y + (corner == 1 || corner == 2 ? weight / 2 : 0)};
    }

    void expect_blur(const StripAt& card_at, std::string_view node = R"("type": "gltf", "file": "card.glb")") const {
        folder.write("card.glb", file.glb());
        const std::string scene = fmt::format(
            R"({{{}}}, {}, "animation": {{"end": 1, "fps": 1, "shutter_angle": 360}}, "graph": [{{{}}}]}})",
            flat_camera, render_block(card_pixels, 1024, R"("transparent_background": true, "max_depth": 0)"), node);
        const Image image = render_scene(load_scene(folder.write("scene.json", scene)).whole);
        EXPECT_LT(misplaced_share(values_of(image, "A"), strip_coverage(card_at)), 0.03);
    }

    TempFolder folder;
    GltfFile file;
    int card = 0;
};

TEST_F(DeformationBlur, ABoneFollowsItsArcThrough170Degrees) {
    const int still = file.add_node({});
    skin(still, bone({0, 170}), {1, 1, 1, 1});
    const StripAt arc = card_moved_by([](Flat2 p, int, double t) { return turned(p, 170 * t); });
    expect_blur(arc);
    // The measure tells the arc from four straight steps.
    const StripAt steps = card_moved_by([](Flat2 p, int, double t) {
        const double step = std::floor(4 * t), share = 4 * t - step;
        const Flat2 a = turned(p, 42.5 * step), b = turned(p, 42.5 * (step + 1));
        return Flat2{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
    });
    EXPECT_GT(misplaced_share(strip_coverage(steps), strip_coverage(arc)), 0.09);
}

TEST_F(DeformationBlur, ABoneMakesSeveralTurnsInOneShutter) {
    const int still = file.add_node({});
    skin(still, bone({0, 150, 300, 450, 600, 750, 900, 1050, 1200}), {1, 1, 1, 1});
    expect_blur(card_moved_by([](Flat2 p, int, double t) { return turned(p, 1200 * t); }));
}

TEST_F(DeformationBlur, WeightsBlendTwoBones) {
    const int upper = bone({0, 60});
    static constexpr std::array<float, 4> shares{0.1F, 0.9F, 0.7F, 0.3F};
    skin(upper, bone({0, -140}, "LINEAR", upper), shares);
    expect_blur(card_moved_by([](Flat2 p, int corner, double t) {
        const Flat2 a = turned(p, 60 * t), b = turned(p, -80 * t);
        return Flat2{a.x + (b.x - a.x) * shares[corner], a.y + (b.y - a.y) * shares[corner]};
    }));
}

TEST_F(DeformationBlur, AMorphComesBeforeTheSkin) {
    const int still = file.add_node({});
    skin(still, bone({0, 120}), {1, 1, 1, 1});
    morph({0, 1}, {1, -1}, "LINEAR");
    expect_blur(
        card_moved_by([](Flat2 p, int corner, double t) { return turned(morphed(p, corner, 1 - 2 * t), 120 * t); }));
}

TEST_F(DeformationBlur, StepKeysJump) {
    const int still = file.add_node({});
    skin(still, bone({0, 100, 230, 10}, "STEP"), {1, 1, 1, 1});
    morph({0, 0.5}, {0, 1}, "STEP");
    expect_blur(card_moved_by([](Flat2 p, int corner, double t) {
        return turned(morphed(p, corner, t < 0.5 ? 0 : 1), t < 1.0 / 3 ? 0 : t < 2.0 / 3 ? 100 : 230);
    }));
}

TEST_F(DeformationBlur, SplineKeysFollowTheirTangents) {
    const int still = file.add_node({}), joint = file.add_node({});
    skin(still, joint, {1, 1, 1, 1});
    file.add_channel({{"node", joint}, {"path", "rotation"}}, {0, 1}, "VEC4",
                     {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, -2, 0, 0, 0, 1, -1, 0, 0, 1, 0, 0, 0, 0, 0}, "CUBICSPLINE");
    morph({0, 1}, {0, 0, 4, 3, 0.5, 0}, "CUBICSPLINE");
    expect_blur(card_moved_by([](Flat2 p, int corner, double t) {
        const auto hermite = [t](double from, double out, double in, double to) {
            return (2 * t * t * t - 3 * t * t + 1) * from + (t * t * t - 2 * t * t + t) * out +
                   (t * t * t - t * t) * in + (3 * t * t - 2 * t * t * t) * to;
        };
        return turned(morphed(p, corner, hermite(0, 4, 3, 0.5)),
                      degrees(2 * std::atan2(hermite(0, -2, 1, 1), hermite(1, 0, -1, 0))));
    }));
}

TEST_F(DeformationBlur, AStretchedParentShearsItsBone) {
    const int parent =
        file.add_node({{"scale", {1.1, 0.4, 1}}, {"rotation", {0, 0, std::sin(pi / 12), std::cos(pi / 12)}}});
    skin(parent, bone({20, 180}, "LINEAR", parent), {1, 1, 1, 1});
    expect_blur(card_moved_by([](Flat2 p, int, double t) {
        const Flat2 own = turned(p, 20 + 160 * t);
        return turned({own.x * 1.1, own.y * 0.4}, 30);
    }));
}

TEST_F(DeformationBlur, AMorphWithNoSkinRidesItsNode) {
    morph({0, 1}, {0, 1}, "LINEAR");
    file.add_channel({{"node", card}, {"path", "translation"}}, {0, 1}, "VEC3", {0, 0, 0, -1, -0.5, 0});
    expect_blur(card_moved_by([](Flat2 p, int corner, double t) {
        return morphed({p.x - t, p.y - t / 2}, corner, t);
    }));
}

TEST_F(DeformationBlur, ASequenceGoesStraightFromFileToFile) {
    for (int number = 0; number < 3; ++number) {
        std::string text;
        for (const Flat2& corner : rest_card)
            text += fmt::format("v {} {} 0\n", turned(corner, 100 * number).x, turned(corner, 100 * number).y);
        folder.write(fmt::format("card.{:02}.obj", number), text + "f 1 2 3\nf 1 3 4\n");
    }
    expect_blur(card_moved_by([](Flat2 p, int, double t) {
                    const double step = std::floor(t + 0.4), share = t + 0.4 - step;
                    const Flat2 a = turned(p, 100 * step), b = turned(p, 100 * (step + 1));
                    return Flat2{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
                }),
                R"("type": "obj", "file": "card.##.obj", "frames": "0-2", "auto_fit": false, "delay": -0.4)");
}

}  // namespace
}  // namespace smear
