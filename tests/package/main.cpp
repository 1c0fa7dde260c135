// Uses every public header on the scene that `smear init` writes.

#include <iostream>
#include <smear/compare.hpp>
#include <smear/error.hpp>
#include <smear/image_file.hpp>
#include <smear/motion.hpp>
#include <smear/scene_file.hpp>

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
        return result.passed && moves && smear::heat_map(image, again).width == 64 ? 0 : 1;
    }
    return 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
