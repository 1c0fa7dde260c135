#include <random>

#include "scene/posed_mesh.hpp"
#include "support/array_files.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

class Arrays : public testing::Test {
protected:
    static std::string square_at(double z) { return npy_of({4, 3}, {-1, -1, z, 1, -1, z, 1, 1, z, -1, 1, z}); }

    [[nodiscard]] LoadedScene load(std::string_view node) const {
        return load_scene(
            folder.write("s.json", fmt::format(R"({{{}}}, {}, "animation": {{"end": 1, "fps": 10}}, "graph": [{}],
            "materials": {{"red": {{"emission": [1, 0, 0]}}, "green": {{"emission": [0, 1, 0]}}}}}})",
                                               flat_camera, render_block(4, 4), node)));
    }
    [[nodiscard]] LoadedScene load_mesh(const NpyFiles& arrays) const {
        write_npz(folder / "m.npz", arrays);
        return load(R"({"type": "mesh", "file": "m.npz", "materials": ["red", "green"]})");
    }
    static double depth_at(const LoadedScene& loaded, double time) {
        return pose_mesh(*loaded.whole.rig, loaded.whole.objects[0], time).positions[0].z;
    }

    TempFolder folder;
    const std::string quad = npy_of<int>({1, 4}, {0, 1, 2, 3});
};

TEST_F(Arrays, MakeTheSameMeshInEveryLayout) {
    const std::string slots = npy_of<int>({2}, {1, 0});
    const Image plain = render_scene(
        load_mesh(
            {{"points", square_at(0)}, {"faces", npy_of<int>({2, 3}, {0, 1, 2, 0, 2, 3})}, {"material_indices", slots}})
            .whole);
    EXPECT_EQ(pixel_of(plain, 3, 3, "G"), 1);
    EXPECT_EQ(pixel_of(plain, 0, 0, "R"), 1);
    std::string swapped = npy_of<int>({6}, {0, 1 << 24, 2 << 24, 0, 2 << 24, 3 << 24});
    swapped[swapped.find('<')] = '>';
    const NpyFiles odd{{"points", npy_of({4, 3}, {-1, 1, 1, -1, -1, -1, 1, 1, 0, 0, 0, 0}, "True")},
                       {"faces", swapped},
                       {"face_sizes", npy_of<int>({2}, {3, 3})},
                       {"material_indices", slots},
                       {"version", npy_of<int>({}, {1})}};
    EXPECT_TRUE(same_pixels(plain, render_scene(load_mesh(odd).whole)));
}

TEST_F(Arrays, MoveInStraightLinesAndAreReadOnlyWhenNeeded) {
    std::vector<double> points;
    for (const double z : {0.0, -1.0, -3.0, double{NAN}})
        points.insert(points.end(), {-1, -1, z, 1, -1, z, 1, 1, z, -1, 1, z});
    for (const bool compresses : {false, true}) {
        write_npz(folder / "m.npz",
                  {{"points", npy_of({4, 4, 3}, points)}, {"frames", npy_of({4}, {0, 2, 4, 6})}, {"faces", quad}},
                  compresses);
        const LoadedScene loaded = load(R"({"type": "mesh", "file": "m.npz"})");
        EXPECT_NEAR(depth_at(loaded, 0.05), -0.25, 1e-6);
        EXPECT_NEAR(depth_at(loaded, 0.3), -2, 1e-6);
        EXPECT_TRUE(mentions(error_from([&] { depth_at(loaded, 0.5); }), "m.npz: points: number 38"));
    }
}

TEST_F(Arrays, HoldAtAHeldKeyOrWhereTheFacesChange) {
    write_npz(folder / "faces.npz", {{"faces", quad}});
    write_npz(folder / "other.npz", {{"faces", npy_of<int>({1, 3}, {0, 1, 2})}});
    for (const int i : {0, 1, 2, 3}) write_npz(folder / fmt::format("{}.npz", i), {{"points", square_at(-i)}});
    const LoadedScene loaded = load(R"({"type": "mesh", "file": "faces.npz", "keyframes": [{"time": 0, "file": "0.npz"},
        {"time": 1, "file": "1.npz", "curve": "hold"}, {"time": 2, "file": "2.npz"}, {"time": 3, "file": ["other.npz", "3.npz"]}]})");
    for (const auto& [time, depth] : {std::pair{0.5, -0.5}, {1.5, -1.0}, {2.5, -2.0}, {3.0, -3.0}})
        EXPECT_NEAR(depth_at(loaded, time), depth, 1e-6);
    write_npz(folder / "1.npz", {{"points", square_at(7)}});
    EXPECT_NE(load(R"({"type": "mesh", "file": ["faces.npz", "1.npz"]})").structure,
              load(R"({"type": "mesh", "file": ["faces.npz", "2.npz"]})").structure);
}

TEST_F(Arrays, ThatAreWrongAreRefusedByName) {
    const std::string whole = square_at(0);
    const std::vector<std::pair<NpyFiles, std::string>> cases{
        {{{"faces", npy_of<int>({1, 3}, {0, 1, 4})}}, "faces: number 2: index 4 is out of range"},
        {{{"faces", npy_of<int>({1, 3}, {0, -1, 2})}}, "faces: number 1"},
        {{{"faces", npy_of({1, 3}, {0, 1, 2})}}, "faces: must hold integers"},
        {{{"points", npy_of({2, 2}, {0, 1, 2, 3})}}, "points: must have the shape (points, 3)"},
        {{{"points", whole.substr(0, whole.size() - 1)}}, "points: is damaged or cut off"},
        {{{"points", npy_of({1ULL << 40, 3}, {})}}, "points: is beyond the limit"},
        {{{"point/uv", npy_of({3, 2}, {0, 0, 0, 0, 0, 0})}}, "point/uv: must have the shape (4, 2)"},
        {{{"material_indices", npy_of<int>({1}, {2})}}, "there are 2 materials"},
        {{{"face", quad}}, R"(did you mean "faces")"},
        {{{"version", npy_of<int>({}, {2})}}, "update smear"}};
    for (const auto& [wrong, message] : cases) {
        NpyFiles arrays = wrong;
        arrays.insert({{"points", whole}, {"faces", quad}});
        EXPECT_TRUE(mentions(error_from([&] { std::ignore = load_mesh(arrays); }), message));
    }
    std::ignore = load_mesh({{"points", whole}, {"faces", quad}});
    std::string bytes = folder.read("m.npz");
    bytes[bytes.find(whole) + whole.size() - 8] ^= 1;
    for (const std::string& damaged : {bytes, bytes.substr(0, 100), std::string()}) {
        folder.write("m.npz", damaged);
        EXPECT_TRUE(mentions(error_from([&] { std::ignore = load(R"({"type": "mesh", "file": "m.npz"})"); }), "m.npz"));
    }
}

// A matrix is a rotation times a symmetric stretch. Where the stretch stays the same and the rotation turns evenly,
// every time between two keys is known.
TEST_F(Arrays, PlaceInstancesExactlyAtAndBetweenTheirKeysWhateverTheirShear) {
    std::mt19937 random(3);
    const auto some = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    for (int round = 0; round < 20; ++round) {
        const Vec3d axis = normalize(Vec3d{some(-1, 1), some(-1, 1), some(0.1, 1)});
        const Quat tilt = round % 2 == 0 ? Quat{} : Quat::from_euler({some(0, 90), some(0, 90), 0});
        const Affine stretch =
            Affine::of({{}, tilt, {round % 3 == 0 ? -2 : some(0.5, 2), some(0.5, 2), some(0.5, 2)}}) *
            Affine::of({{}, tilt.inverse()});
        const auto matrix_at = [&](double time) {
            return Affine::of({axis * time, Quat::about(axis, 2.5 * time)}) * stretch;
        };
        std::vector<double> numbers;
        for (const double time : {0, 1, 2}) {
            const auto& [columns, shift] = matrix_at(time);
            for (int row = 0; row < 3; ++row)
                numbers.insert(numbers.end(), {columns[0][row], columns[1][row], columns[2][row], shift[row]});
        }
        write_npz(folder / "i.npz", {{"matrices", npy_of({3, 1, 3, 4}, numbers)},
                                     {"times", npy_of({3}, {0, 1, 2})},
                                     {"present", npy_of<int>({3, 1}, {1, 1, 0})}});
        const LoadedScene loaded =
            load(R"({"type": "instances", "file": "i.npz", "of": [{"type": "box", "name": "n"}]})");
        const Rig& rig = *loaded.whole.rig;
        const double time = some(0, 2);
        const Vec3d point{1, 2, 3};
        EXPECT_LT(length(rig.world_matrix(find_node(rig, "n[0]"), time).apply(point) - matrix_at(time).apply(point)),
                  1e-4)
            << round;
        EXPECT_TRUE(rig.is_present(find_node(rig, "n[0]"), time) && !rig.is_present(find_node(rig, "n[0]"), 2));
    }
}

}  // namespace
}  // namespace smear
