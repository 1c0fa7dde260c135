// Writes the meshes and images in this folder: `cmake --build build --target assets`.

#include <fmt/core.h>

#include <functional>

#include "base/files.hpp"
#include "character.hpp"
#include "math/pose.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

class ObjWriter {
public:
    /// A smooth sheet through `point(u, v)`, for u and v from 0 to 1. It closes up in v, and in u if `is_ring`.
    void add_tube(int along, int around, bool is_ring, const std::function<Vec3d(double, double)>& point) {
        const int rows = is_ring ? along : along + 1, first = count_ + 1;
        for (int i = 0; i < rows * around; ++i)
            add_vertex(point(static_cast<double>(i - i % around) / around / along, double(i % around) / around));
        const auto at = [&](int i, int j) { return first + i % rows * around + j % around; };
        text_ += "s 1\n";
        for (int i = 0; i < along; ++i) {
            for (int j = 0; j < around; ++j)
                text_ += fmt::format("f {} {} {} {}\n", at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j));
        }
    }

    /// A counter-clockwise outline in X and Y, drawn out along Z.
    void add_prism(const std::vector<Vec2<double>>& outline, double depth) {
        const int n = static_cast<int>(outline.size()), first = count_ + 1;
        std::string front = "f", back = "f";
        text_ += "s off\n";
        for (const auto& [x, y] : outline) {
            add_vertex({x, y, depth / 2});
            add_vertex({x, y, -depth / 2});
        }
        for (int i = 0; i < n; ++i) {
            const int here = first + 2 * i, next = first + 2 * ((i + 1) % n);
            text_ += fmt::format("f {} {} {} {}\n", here, here + 1, next + 1, next);
            front += fmt::format(" {}", here);
            back += fmt::format(" {}", first + 2 * (n - 1 - i) + 1);
        }
        text_ += front + "\n" + back + "\n";
    }

    void write(const std::string& name) const { write_file(name, text_); }

private:
    void add_vertex(const Vec3d& p) {
        text_ += fmt::format("v {:.4f} {:.4f} {:.4f}\n", p.x, p.y, p.z);
        ++count_;
    }

    std::string text_;
    int count_ = 0;
};

void write_prism(const std::string& name, const std::vector<Vec2<double>>& outline, double depth) {
    ObjWriter obj;
    obj.add_prism(outline, depth);
    obj.write(name);
}

void write_meshes() {
    write_prism("box.obj", {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 2);

    std::vector<Vec2<double>> teeth;
    for (int i = 0; i < 96; ++i) {
        const double radius = i % 4 < 2 ? 1 : 0.88, angle = 2 * pi * i / 96;
        teeth.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    write_prism("gear.obj", teeth, 0.12);

    ObjWriter ring;
    ring.add_tube(96, 8, true, [](double u, double v) {
        return Quat::about({0, 1, 0}, -2 * pi * u)
            .rotate({1 + 0.012 * std::cos(2 * pi * v), 0.012 * std::sin(2 * pi * v), 0});
    });
    ring.write("ring.obj");

    ObjWriter propeller;
    for (int blade = 0; blade < 3; ++blade) {
        propeller.add_tube(16, 10, false, [blade](double u, double v) {
            const double chord = 0.15 * sqrt(max(std::sin(pi * std::pow(u, 1.3)), 0.0));
            const Vec3d section{0, chord * std::cos(2 * pi * v), 0.15 * chord * std::sin(2 * pi * v)};
            return Quat::about({0, 0, 1}, 2 * pi * blade / 3)
                .rotate(Quat::about({1, 0, 0}, 0.9 - 0.7 * u).rotate(section) + Vec3d{u, 0, 0});
        });
    }
    propeller.write("propeller.obj");
}

/// Block letters on a grid 4 wide and 5 high.
void write_letters() {
    write_prism("letter-s.obj",
                {{0, 0}, {4, 0}, {4, 3}, {1, 3}, {1, 4}, {4, 4}, {4, 5}, {0, 5}, {0, 2}, {3, 2}, {3, 1}, {0, 1}}, 1);
    write_prism(
        "letter-m.obj",
        {{0, 0}, {1, 0}, {1, 3.2}, {2, 1.7}, {3, 3.2}, {3, 0}, {4, 0}, {4, 5}, {3, 5}, {2, 3.4}, {1, 5}, {0, 5}}, 1);
    write_prism("letter-e.obj",
                {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 2}, {3, 2}, {3, 3}, {1, 3}, {1, 4}, {4, 4}, {4, 5}, {0, 5}}, 1);
    // These two have a hole, which the outline reaches through a slit.
    write_prism(
        "letter-a.obj",
        {{0, 0}, {1, 0}, {1, 4}, {3, 4}, {3, 3}, {1.001, 3}, {1.001, 2}, {3, 2}, {3, 0}, {4, 0}, {4, 5}, {0, 5}}, 1);
    write_prism("letter-r.obj",
                {{0, 0},
                 {1, 0},
                 {1, 4},
                 {3, 4},
                 {3, 3},
                 {1.001, 3},
                 {1.001, 2},
                 {1.6, 2},
                 {2.8, 0},
                 {4, 0},
                 {2.8, 2},
                 {4, 2},
                 {4, 5},
                 {0, 5}},
                1);
}

/// `paint` is given u and v, with v up, and returns linear colour and alpha.
void write_picture(const std::string& name, int width, int height,
                   const std::function<std::pair<Vec3d, double>(double, double)>& paint) {
    Image image{width, height, {{"R"}, {"G"}, {"B"}, {"A"}}};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const auto [color, alpha] = paint((x + 0.5) / width, 1 - (y + 0.5) / height);
            for (int c = 0; c < 4; ++c)
                image.channels[c].values.push_back(static_cast<float>(c < 3 ? color[c] * alpha : alpha));
        }
    }
    write_image(name, image, {.half = true});
}

void write_pictures() {
    constexpr double tiles = 8;
    const auto within_tile = [](double t) { return 2 * (t * tiles - std::floor(t * tiles)) - 1; };
    write_picture("tiles.png", 256, 256, [&](double u, double v) {
        const bool grout = max(abs(within_tile(u)), abs(within_tile(v))) > 0.94;
        const bool dark = (static_cast<int>(u * tiles) + static_cast<int>(v * tiles)) % 2 == 0;
        return std::pair{grout ? Vec3d::all(0.05) : dark ? Vec3d{0.05, 0.2, 0.25} : Vec3d{0.7, 0.65, 0.55}, 1.0};
    });
    write_picture("tiles-normal.png", 256, 256, [&](double u, double v) {
        const Vec3d codes =
            normalize(Vec3d{std::pow(within_tile(u), 15), std::pow(within_tile(v), 15), 1}) * 0.5 + Vec3d::all(0.5);
        // A PNG is written through the sRGB curve, and these are to be stored as they are.
        const auto undone = [](double code) { return std::pow((code + 0.055) / 1.055, 2.4); };
        return std::pair{Vec3d{undone(codes.x), undone(codes.y), undone(codes.z)}, 1.0};
    });
    write_picture("lattice.png", 256, 256, [&](double u, double v) {
        const bool hole = std::hypot(within_tile(u), within_tile(v)) < 0.8;
        return std::pair{Vec3d{0.6, 0.12, 0.05}, hole ? 0.0 : 1.0};
    });
    write_picture("sky.exr", 256, 128, [](double u, double v) {
        const double heading = 2 * pi * (u - 0.5), height = -std::cos(pi * v), level = std::sin(pi * v);
        const Vec3d direction{level * std::sin(heading), height, -level * std::cos(heading)};
        const double from_sun = length(direction - normalize(Vec3d{-0.8, 0.55, -0.35}));
        const Vec3d air = lerp(Vec3d{0.9, 0.7, 0.55}, Vec3d{0.12, 0.25, 0.6}, sqrt(max(height, 0.0)));
        const double glow = 500 * std::exp(-square(from_sun / 0.04)) + std::exp(-4 * from_sun);
        return std::pair{height < 0 ? Vec3d{0.2, 0.17, 0.15} : air + Vec3d{1, 0.85, 0.65} * glow, 1.0};
    });
}

}  // namespace
}  // namespace smear

int main() {  // NOLINT(bugprone-exception-escape)
    smear::write_meshes();
    smear::write_letters();
    smear::write_pictures();
    smear::write_file("character.glb", smear::make_character(4));
}
