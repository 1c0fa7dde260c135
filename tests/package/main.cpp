// Uses every public header on the scene that `smear init` writes.

#include <iostream>
#include <smear/compare.hpp>
#include <smear/error.hpp>
#include <smear/image_file.hpp>
#include <smear/motion.hpp>
#include <smear/scene_file.hpp>

/// A scene from text, with a mesh from arrays.
bool shows_a_triangle() {
    const std::array<double, 9> points{-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const std::array<std::int64_t, 3> faces{0, 1, 2};
    smear::SceneFile scene = smear::SceneFile::from_text(
        {R"({"graph": [{"type": "mesh", "mesh": "sail"}]})", ".", {{"sail", smear::ArrayMesh({points, faces})}}});
    const smear::Image image = scene.render(0, {.width = 9, .height = 9, .passes = {{"id"}}});
    return image.find("id")->values[40] == 1 && scene.camera(0).intrinsics[0][0] > 0;
}

/// The library finds the program that reads grids.
bool reads_a_grid() { return smear::SceneFile("/usr/share/smear/scenes/smoke.json").frame_count() > 1; }

int main() try {
    smear::SceneFile scene("scene.json");
    const smear::Image image = scene.render(3, {.width = 64, .height = 36, .seed = 1, .measure_noise = true});
    smear::write_image("frame.exr", image);
    const smear::Image again = scene.render(3, {.width = 64, .height = 36, .seed = 2, .measure_noise = true});
    const smear::Comparison result = smear::compare_images(again, smear::read_image("frame.exr"));
    std::cout << result.summary << '\n';

    smear::SteppedSpring spring(0, 1, 0, 200, 20);
    spring.step(smear::ease(smear::Easing::linear, 0.05) * smear::cubic_bezier(0, 0, 1, 1, 1));
    const bool moves = scene.pose("moon", 0)[0][3] > 2 && scene.pose("moon", 0.5)[0][3] < -2 && spring.position() > 0;
    try {
        (void)scene.pose("no such node", 0);
    } catch (const smear::InputError&) {
        return result.passed && moves && shows_a_triangle() && reads_a_grid() &&
                       smear::heat_map(image, again).width == 64
                   ? 0
                   : 1;
    }
    return 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
