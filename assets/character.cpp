#include "character.hpp"

#include <functional>

#include "../tests/support/gltf_files.hpp"
#include "image/png.hpp"
#include "math/pose.hpp"

namespace smear {
namespace {

struct Bone {
    std::string name;
    int parent;
    /// At rest, where the fox faces +Z.
    Vec3d place;
    /// In degrees, at a phase of the stride in radians.
    std::function<Vec3d(double)> turn;
};

/// A place along a limb.
struct Station {
    Vec3d center;
    double radius;
    int bone;
};

/// A tube through its stations with rounded ends.
struct Limb {
    std::vector<Station> stations;
    /// At a share of the way along, and in a direction from its axis.
    std::function<Vec3d(double, const Vec3d&)> color;
    /// 2 makes an ellipsoid, and more makes blunter ends.
    double bluntness = 2;
    Vec3d squash{1, 1, 1};
    bool blinks = false;

    /// The station before a share of the way along, and how far it is to the next.
    [[nodiscard]] std::pair<int, double> locate(double along) const {
        const double place = along * static_cast<double>(stations.size() - 1);
        const int station = std::clamp(static_cast<int>(place), 0, static_cast<int>(stations.size()) - 2);
        return {station, place - station};
    }
    /// On the Catmull-Rom spline through the stations.
    template <class Value>
    [[nodiscard]] Value spline(Value Station::*field, double along) const {
        const auto [i, s] = locate(along);
        const Value b = stations[i].*field, c = stations[i + 1].*field;
        const Value a = i > 0 ? stations[i - 1].*field : b * 2.0 - c,
                    d = i + 2 < std::ssize(stations) ? stations[i + 2].*field : c * 2.0 - b;
        return b + ((c - a) + ((a * 2.0 - b * 5.0 + c * 4.0 - d) + ((b - c) * 3.0 + d - a) * s) * s) * (s / 2);
    }
    [[nodiscard]] Vec3d outward(double along, double around) const {
        const Vec3d axis = normalize(spline(&Station::center, along + 0.01) - spline(&Station::center, along - 0.01));
        const Vec3d side = normalize(Vec3d{1, 0, 0} - axis * axis.x);
        return side * std::cos(2 * pi * around) + cross(axis, side) * std::sin(2 * pi * around);
    }
    [[nodiscard]] Vec3d point(double along, double around) const {
        const double rounding = sqrt(max(1 - std::pow(abs(2 * along - 1), bluntness), 0.0));
        return spline(&Station::center, along) +
               outward(along, around) * squash * (spline(&Station::radius, along) * rounding);
    }
    [[nodiscard]] Vec3d normal(double along, double around) const {
        constexpr double step = 1e-5;
        along = std::clamp(along, 2 * step, 1 - 2 * step);
        return normalize(cross(point(along, around + step) - point(along, around - step),
                               point(along + step, around) - point(along - step, around)));
    }
};

constexpr Vec3d fur{0.8, 0.21, 0.03}, cream{0.86, 0.78, 0.64}, dark{0.035, 0.02, 0.015}, teal{0.02, 0.24, 0.32},
    gold{0.9, 0.55, 0.06};

/// From 0 to 1 as `x` passes 0.
double edge(double x, double width = 0.02) { return std::clamp(x / width + 0.5, 0.0, 1.0); }
Vec3d stripes(double along, double count) {
    return lerp(teal, cream, edge(std::sin(2 * pi * count * along) - 0.45, 0.3));
}
auto plain(const Vec3d& color) {
    return [color](double, const Vec3d&) { return color; };
}

struct Fox {
    std::vector<Bone> bones;
    std::vector<Limb> limbs;

    Fox() {
        const int hips = bone("Hips", -1, {0, 0.52, 0}, [](double p) { return Vec3d{10, 8 * std::sin(p), 0}; });
        const int chest = bone("Chest", hips, {0, 0.66, 0}, [](double p) {
            return Vec3d{5 + 3 * std::cos(2 * p), -20 * std::sin(p), 0};
        });
        const int head = bone("Head", chest, {0, 0.86, 0}, [](double p) {
            return Vec3d{-15 + 4 * std::sin(2 * p), 10 * std::sin(p), 3 * std::cos(p)};
        });
        limbs.push_back({{{{0, 0.4, 0}, 0.165, hips},
                          {{0, 0.56, 0.005}, 0.16, hips},
                          {{0, 0.72, 0}, 0.145, chest},
                          {{0, 0.88, 0}, 0.12, chest}},
                         [](double s, const Vec3d&) { return s < 0.2 ? fur : stripes(s, 8); },
                         4,
                         {1, 1, 0.85}});
        limbs.push_back({{{{0, 0.81, 0.005}, 0.115, chest}, {{0, 0.89, 0.005}, 0.115, chest}}, plain(gold), 4});
        limbs.push_back({{{{0, 1.01, -0.15}, 0.17, head},
                          {{0, 1.01, 0}, 0.175, head},
                          {{0, 0.985, 0.15}, 0.1, head},
                          {{0, 0.97, 0.29}, 0.055, head}},
                         [](double s, const Vec3d& out) {
                             return lerp(fur, cream, edge(-out.y - 0.05 - 3 * square(max(0.62 - s, 0.0)), 0.08));
                         },
                         4,
                         {1.12, 0.92, 1}});
        limbs.push_back(
            {{{{0, 0.982, 0.255}, 0.028, head}, {{0, 0.982, 0.305}, 0.028, head}}, plain(dark), 2, {1.15, 0.85, 1}});
        add_tail(hips);
        for (const double side : {1, -1}) {
            add_eye_and_ear(head, side);
            add_arm(chest, side);
            add_leg(hips, side);
        }
    }

private:
    int bone(std::string name, int parent, const Vec3d& place, std::function<Vec3d(double)> turn) {
        bones.push_back({std::move(name), parent, place, std::move(turn)});
        return static_cast<int>(bones.size()) - 1;
    }
    static std::string sided(const std::string& name, double side) { return name + (side > 0 ? ".L" : ".R"); }

    void add_tail(int hips) {
        Limb tail{{{{0, 0.5, -0.06}, 0.03, hips}},
                  [](double s, const Vec3d& out) {
                      return lerp(fur, cream, edge(s - 0.72 + 0.03 * std::sin(7 * std::atan2(out.x, out.y))));
                  },
                  5};
        for (int i = 0; i < 3; ++i) {
            const Vec3d place{0, 0.51 + 0.025 * i * i, -0.21 - 0.16 * i};
            const int joint = bone("Tail." + std::to_string(i), tail.stations.back().bone, tail.stations.back().center,
                                   [i](double p) {
                                       return Vec3d{9 * std::sin(2 * p - 1.1 * i), 18 * std::sin(p - 0.9 * i), 0};
                                   });
            tail.stations.push_back({place, std::array{0.075, 0.11, 0.045}[i], joint});
        }
        limbs.push_back(tail);
    }

    void add_eye_and_ear(int head, double side) {
        const Vec3d base{0.095 * side, 1.09, -0.03}, eye{0.092 * side, 1.068, 0.112};
        const int ear = bone(sided("Ear", side), head, base, [](double p) {
            return Vec3d{-6 + 14 * std::sin(2 * p - 1), 0, 0};
        });
        limbs.push_back({{{base, 0.09, head},
                          {base + Vec3d{0.025 * side, 0.11, 0}, 0.062, ear},
                          {base + Vec3d{0.05 * side, 0.22, 0}, 0.015, ear}},
                         [](double s, const Vec3d& out) {
                             return lerp(lerp(fur, cream, edge(out.z - 0.7, 0.1)), dark, edge(s - 0.72));
                         },
                         8,
                         {1, 1, 0.45}});
        limbs.push_back({{{eye - Vec3d{0, 0.034, 0}, 0.026, head}, {eye + Vec3d{0, 0.034, 0}, 0.026, head}},
                         [](double s, const Vec3d& out) {
                             return lerp(dark, Vec3d::all(0.9),
                                         edge(0.3 - length(Vec3d{out.x - 0.3, 3 * (s - 0.72), out.z - 0.95})));
                         },
                         2,
                         {1, 1, 1},
                         true});
    }

    void add_arm(int chest, double side) {
        const Vec3d top{0.14 * side, 0.77, 0}, middle{0.2 * side, 0.63, 0}, hand{0.23 * side, 0.46, 0};
        const int arm = bone(sided("Arm", side), chest, top, [side](double p) {
            return Vec3d{55 * side * std::sin(p), 0, 10 * side};
        });
        const int forearm = bone(sided("Forearm", side), arm, middle, [side](double p) {
            return Vec3d{-75 + 20 * side * std::sin(p - 0.5), 0, 0};
        });
        limbs.push_back({{{top + Vec3d{-0.03 * side, 0.05, 0}, 0.06, arm},
                          {lerp(top, middle, 0.6), 0.052, arm},
                          {lerp(middle, hand, 0.25), 0.046, forearm},
                          {hand, 0.056, forearm}},
                         [](double s, const Vec3d&) { return lerp(stripes(s, 6), dark, edge(s - 0.8)); },
                         8});
    }

    void add_leg(int hips, double side) {
        const double x = 0.085 * side, lead = side > 0 ? 0 : pi;
        const int thigh = bone(sided("Thigh", side), hips, {x, 0.47, 0}, [lead](double p) {
            return Vec3d{-24 - 46 * std::sin(p + lead), 0, 0};
        });
        const int shin = bone(sided("Shin", side), thigh, {x, 0.28, 0}, [lead](double p) {
            return Vec3d{55 + 45 * std::cos(p + lead + 0.35), 0, 0};
        });
        const int foot = bone(sided("Foot", side), shin, {x, 0.08, 0}, [lead](double p) {
            return Vec3d{-2 - 20 * std::sin(p + lead), 0, 0};
        });
        limbs.push_back({{{{x, 0.53, 0}, 0.085, thigh},
                          {{x, 0.36, 0}, 0.068, thigh},
                          {{x, 0.21, 0}, 0.05, shin},
                          {{x, 0.04, 0}, 0.044, shin}},
                         [](double s, const Vec3d&) { return lerp(fur, dark, edge(s - 0.7, 0.2)); },
                         8});
        limbs.push_back(
            {{{{x, 0.055, -0.06}, 0.05, foot}, {{x, 0.05, 0.14}, 0.062, foot}}, plain(dark), 3.5, {1, 0.85, 1}});
    }
};

void append(std::vector<float>& numbers, const Vec3d& v) {
    for (const double number : {v.x, v.y, v.z}) numbers.push_back(static_cast<float>(number));
}

/// Each limb has a strip of the texture, with the way along it running down.
std::string paint(const Fox& fox) {
    constexpr int strip = 48, height = 256;
    Image image{strip * static_cast<int>(fox.limbs.size()), height, {{"R"}, {"G"}, {"B"}}};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Limb& limb = fox.limbs[x / strip];
            const double along = (y + 0.5) / height, around = ((x % strip + 0.5) / strip - 0.05) / 0.9;
            const Vec3d color = limb.color(along, limb.outward(along, around));
            for (int i = 0; i < 3; ++i) image.channels[i].values.push_back(static_cast<float>(color[i]));
        }
    }
    return encode_tagged_png(image);
}

/// glTF wants the range of positions and of key times.
void note_range(GltfFile& file, int accessor, const std::vector<float>& numbers, std::size_t width) {
    std::vector<float> low(width, infinity_f), high(width, -infinity_f);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        low[i % width] = min(low[i % width], numbers[i]);
        high[i % width] = max(high[i % width], numbers[i]);
    }
    file.json["accessors"][accessor]["min"] = low;
    file.json["accessors"][accessor]["max"] = high;
}

int add_body(GltfFile& file, const Fox& fox, int detail) {
    const int rings = 5 * detail, sides = 5 * detail;
    std::vector<float> positions, normals, uvs, weights, blink;
    std::vector<std::uint8_t> joints;
    std::vector<std::uint32_t> indices;
    for (std::size_t number = 0; number < fox.limbs.size(); ++number) {
        const Limb& limb = fox.limbs[number];
        for (int i = 0; i < (rings + 1) * (sides + 1); ++i) {
            const int ring = i / (sides + 1), side = i % (sides + 1);
            const double along = (1 - std::cos(pi * ring / rings)) / 2, around = double(side % sides) / sides;
            const auto here = static_cast<std::uint32_t>(positions.size() / 3), next = here + sides + 1;
            if (side < sides && ring < rings && ring > 0) indices.insert(indices.end(), {here, here + 1, next + 1});
            if (side < sides && ring < rings - 1) indices.insert(indices.end(), {here, next + 1, next});
            const Vec3d point = limb.point(along, around);
            append(positions, point);
            append(normals, limb.normal(along, around));
            append(blink, {0, limb.blinks ? 0.85 * (limb.spline(&Station::center, 0.5).y - point.y) : 0, 0});
            uvs.push_back(static_cast<float>((static_cast<double>(number) + 0.05 + 0.9 * side / sides) /
                                             static_cast<double>(fox.limbs.size())));
            uvs.push_back(static_cast<float>(along));
            const auto [station, s] = limb.locate(along);
            const auto first = static_cast<std::uint8_t>(limb.stations[station].bone),
                       second = static_cast<std::uint8_t>(limb.stations[station + 1].bone);
            const float share = first == second ? 0 : static_cast<float>(s * s * (3 - 2 * s));
            joints.insert(joints.end(),
                          {share < 1 ? first : std::uint8_t{0}, share > 0 ? second : std::uint8_t{0}, 0, 0});
            weights.insert(weights.end(), {1 - share, share, 0, 0});
        }
    }
    const int mesh = file.add_mesh(positions, indices), morph = file.add_accessor("VEC3", blink),
              texture = file.add_texture(paint(fox));
    file.json["textures"][texture]["sampler"] = file.add("samplers", {{"wrapS", 33071}, {"wrapT", 33071}});
    const int material = file.add(
        "materials", {{"name", "Plush"},
                      {"pbrMetallicRoughness",
                       {{"baseColorTexture", {{"index", texture}}}, {"metallicFactor", 0}, {"roughnessFactor", 0.6}}}});
    const GltfFile::Json attributes{{"NORMAL", file.add_accessor("VEC3", normals)},
                                    {"TEXCOORD_0", file.add_accessor("VEC2", uvs)},
                                    {"JOINTS_0", file.add_accessor<std::uint8_t>("VEC4", joints)},
                                    {"WEIGHTS_0", file.add_accessor("VEC4", weights)}};
    GltfFile::Json& primitive = file.primitive(mesh);
    primitive["attributes"].update(attributes);
    primitive["targets"][0]["POSITION"] = morph;
    primitive["material"] = material;
    note_range(file, primitive["attributes"]["POSITION"], positions, 3);
    note_range(file, morph, blink, 3);
    return mesh;
}

/// Bone i is node i.
int add_skin(GltfFile& file, const Fox& fox) {
    std::vector<int> nodes;
    std::vector<float> unbinding;
    for (const Bone& bone : fox.bones) {
        const Vec3d local = bone.place - (bone.parent < 0 ? Vec3d{} : fox.bones[bone.parent].place);
        nodes.push_back(
            file.add_node({{"name", bone.name}, {"translation", {local.x, local.y, local.z}}}, bone.parent));
        unbinding.insert(unbinding.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
        append(unbinding, -bone.place);
        unbinding.push_back(1);
    }
    return file.add("skins", {{"joints", nodes}, {"inverseBindMatrices", file.add_accessor("MAT4", unbinding)}});
}

void add_run(GltfFile& file, const Fox& fox, int body) {
    constexpr int keys = 49, keys_per_second = 24, keys_per_stride = 16;
    const auto add_channel = [&](int node, const char* path, const std::vector<float>& times, const char* type,
                                 const std::vector<float>& values) {
        file.add_channel({{"node", node}, {"path", path}}, times, type, values);
        note_range(file, file.json["animations"][0]["samplers"].back()["input"], times, 1);
    };
    const auto phase_at = [](int key) { return 2 * pi * key / keys_per_stride; };
    std::vector<float> times, bounce;
    for (int key = 0; key < keys; ++key) {
        times.push_back(static_cast<float>(key) / keys_per_second);
        append(bounce, fox.bones[0].place + Vec3d{0, 0.012 - 0.035 * std::cos(2 * phase_at(key) + 0.3), 0});
    }
    add_channel(0, "translation", times, "VEC3", bounce);
    for (int node = 0; node < std::ssize(fox.bones); ++node) {
        std::vector<float> rotations;
        for (int key = 0; key < keys; ++key) {
            const Quat rotation = Quat::from_euler(fox.bones[node].turn(phase_at(key)));
            append(rotations, rotation.v);
            rotations.push_back(static_cast<float>(rotation.w));
        }
        add_channel(node, "rotation", times, "VEC4", rotations);
    }
    add_channel(body, "weights", {1.1F, 1.2F, 1.35F}, "SCALAR", {0, 1, 0});
    file.json["animations"][0]["name"] = "run";
}

}  // namespace

std::string make_character(int detail) {
    const Fox fox;
    GltfFile file;
    const int skin = add_skin(file, fox), mesh = add_body(file, fox, detail);
    add_run(file, fox, file.add_node({{"name", "Fox"}, {"mesh", mesh}, {"skin", skin}}));
    return file.glb();
}

}  // namespace smear
