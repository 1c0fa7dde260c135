// A blurred frame is the mean of sharp ones. Each sharp frame is a scene with no track, whose value the test works out.

#include <gtest/gtest.h>

#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

struct KeyedCase {
    std::string name;
    /// Where the property goes, and what else the scene needs for it to show.
    std::string pointer;
    std::vector<std::string> edits;
    Vec3d from;
    Vec3d to;
    int count = 3;
    /// The picture is in proportion to it, so a flash may be very short and very bright.
    bool is_brightness = false;

    [[nodiscard]] std::string json(const Vec3d& value) const {
        return count == 3   ? json_of(value)
               : count == 2 ? fmt::format("[{}, {}]", value.x, value.y)
                            : fmt::format("{}", value.x);
    }
    friend void PrintTo(const KeyedCase& keyed, std::ostream* out) { *out << keyed.name; }
};

std::vector<KeyedCase> keyed_cases() {
    const std::string sky = "/environment/color=1", glow = "/materials/m/emission=1",
                      small = "/graph/0/transform/scale=0.4", metal = "/materials/m/type=metal",
                      glass = "/materials/m/type=dielectric", principled = "/materials/m/type=principled",
                      black = "/materials/m/albedo=0",
                      sun = R"(/environment/sun={"direction": [0, 0, 1], "irradiance": 3, "angle": 40})",
                      lamp = R"(/graph/-={"transform": {"translate": [0, 0, 0.7], "rotate": [0, 180, 0]}})",
                      point = "/graph/1/type=point", spot = "/graph/1/type=spot", area = "/graph/1/type=area",
                      bar = "/graph/0/transform/scale=[1, 0.2, 1]",
                      map = "/environment/file=" SMEAR_SOURCE_DIR "/assets/tiles.png";
    const Vec3d dim{0.1, 0.2, 0.1}, bright{0.9, 0.7, 1};
    return {{"Albedo", "/materials/m/albedo", {sky}, dim, bright},
            {"Roughness", "/materials/m/roughness", {metal, sun}, {0.05}, {0.9}, 1},
            {"Metallic", "/materials/m/metallic", {principled, sun}, {0}, {1}, 1},
            {"Ior", "/materials/m/ior", {glass, black, sky}, {3}, {12}, 1},
            {"Specular", "/materials/m/specular", {principled, black, "/materials/m/ior=10", sky}, {0}, {1}, 1},
            {"Transmission", "/materials/m/transmission", {principled, "/materials/m/specular=0", sun}, {0}, {1}, 1},
            {"Clearcoat",
             "/materials/m/clearcoat",
             {principled, black, "/materials/m/specular=0", "/materials/m/clearcoat_roughness=0.6", sun},
             {0},
             {1},
             1},
            {"Sheen", "/materials/m/sheen", {principled, black, "/materials/m/specular=0", sky}, dim, bright},
            {"Emission", "/materials/m/emission", {}, dim, bright, 3, true},
            {"EmissionAsALamp",
             "/materials/e/emission",
             {lamp, "/graph/1/type=sphere", "/graph/1/radius=0.2", "/graph/1/material=e", "/graph/1/visible=false"},
             dim,
             bright,
             3,
             true},
            {"Opacity", "/materials/m/opacity", {glow}, dim, bright},
            {"SkyColor", "/environment/color", {}, dim, bright, 3, true},
            {"SkyIntensity", "/environment/intensity", {map}, {0.1}, {1}, 1, true},
            {"SkyRotate", "/environment/rotate", {map, "/graph=[]", "/camera/vfov=20"}, {0}, {100}, 1},
            {"SunDirection", "/environment/sun/direction", {sun}, {3, 0, 0.5}, {-1, 0, 2}},
            {"SunIrradiance", "/environment/sun/irradiance", {sun, "/environment/color=0.02"}, dim, bright, 3, true},
            {"SunAngle", "/environment/sun/angle", {sun, metal}, {40}, {120}, 1},
            {"LookFrom", "/camera/look_from", {glow, small}, {0, 0, 0.5}, {1, 0, 2}},
            {"LookAt", "/camera/look_at", {glow, small}, {-0.6, 0, 0}, {0.6, 0.3, 0}},
            {"Vup", "/camera/vup", {glow, bar}, {0, 1, 0}, {1, 0, 0}},
            {"Vfov", "/camera/vfov", {glow, small}, {40}, {130}, 1},
            {"Aperture", "/camera/aperture_radius", {glow, small, "/camera/focus_distance=0.5"}, {0}, {1.2}, 1},
            {"Focus", "/camera/focus_distance", {glow, small, "/camera/aperture_radius=1.5"}, {1}, {0.4}, 1},
            {"Translate", "/graph/0/transform/translate", {glow, small}, {-0.6, 0, 0}, {0.6, 0.3, 0}},
            {"Rotate", "/graph/0/transform/rotate", {glow, bar}, {0, 0, 0}, {0, 0, 130}},
            {"Scale", "/graph/0/transform/scale", {glow}, {0.2, 0.2, 1}, {1, 0.8, 1}},
            {"PointIntensity", "/graph/1/intensity", {lamp, point}, dim, bright, 3, true},
            {"PointRadius",
             "/graph/1/radius",
             {lamp, point, metal, "/materials/m/roughness=0.3", "/graph/1/transform/translate/2=2"},
             {0.6},
             {1.8},
             1},
            {"SpotIntensity", "/graph/1/intensity", {lamp, spot}, dim, bright, 3, true},
            {"SpotInnerAngle", "/graph/1/inner_angle", {lamp, spot, "/graph/1/outer_angle=60"}, {0}, {58}, 1},
            {"SpotOuterAngle", "/graph/1/outer_angle", {lamp, spot}, {25}, {80}, 1},
            {"AreaRadiance", "/graph/1/radiance", {lamp, area}, dim, bright, 3, true},
            {"AreaSize", "/graph/1/size", {lamp, area}, {0.3, 0.4}, {1.5, 1}, 2}};
}

class TrackBlur : public testing::TestWithParam<KeyedCase> {
protected:
    static constexpr int samples = 2048;
    /// Noise stays below this share of the picture, and below this share of what a frozen value would misplace.
    static constexpr double allowed_error = 0.04, allowed_share_of_fault = 0.4;

    std::vector<float> picture(const std::string& value, int sample_count) {
        std::vector<JsonEdit> edits;
        for (const std::string& edit : GetParam().edits) edits.push_back(JsonEdit::parse(edit));
        edits.push_back({GetParam().pointer, value});
        Scene scene = load_scene(file, std::nullopt, edits).whole;
        scene.settings.max_samples = sample_count;
        scene.settings.seed = random.below(1000000);
        return values_of(render_scene(scene));
    }

    void add_sharp(const Vec3d& value, double weight, int sample_count) {
        const std::vector<float> sharp = picture(GetParam().json(value), sample_count);
        mean.resize(sharp.size());
        for (std::size_t i = 0; i < sharp.size(); ++i) mean[i] += static_cast<float>(weight) * sharp[i];
    }

    [[nodiscard]] static std::string key(double time, const Vec3d& value, std::string_view curve) {
        return fmt::format(R"({{"time": {}, "value": {}, "curve": "{}"}})", time, GetParam().json(value), curve);
    }

    /// The frame frozen at mid-shutter is a planted fault, which must stand out.
    void expect_mean(const std::string& keys, const Vec3d& at_middle) {
        // A very short flash gets few of the samples.
        const int blurred_samples = GetParam().is_brightness ? 4 * samples : samples;
        const double error = misplaced_share(picture(R"({"keyframes": [)" + keys + "]}", blurred_samples), mean),
                     fault = misplaced_share(picture(GetParam().json(at_middle), samples / 2), mean);
        EXPECT_LT(error, allowed_error) << keys;
        EXPECT_LT(error, allowed_share_of_fault * fault) << keys;
    }

    TempFolder folder;
    std::filesystem::path file = folder.write(
        "scene.json", fmt::format(R"({{{}, "shutter_close": 1}}, {}, "materials": {{"m": {{"albedo": 0.8}}}},
            "graph": [{{{}, "material": "m"}}]}})",
                                  flat_camera, render_block(4, 1, R"("threads": 1)"), unit_card));
    Random random{14};
    std::vector<float> mean;
};

TEST_P(TrackBlur, AFadeIsTheMeanOfSharpFrames) {
    constexpr int steps = 32;
    const KeyedCase& keyed = GetParam();
    const double turn = random.between(0.45, 0.55);
    const auto value_at = [&](double time) {
        const double u = time < turn ? 1 - time / turn : (time - turn) / (1 - turn);
        return keyed.from + (keyed.to - keyed.from) * (time < turn ? u * u * (3 - 2 * u) : u);
    };
    for (int i = 0; i < steps; ++i) add_sharp(value_at((i + 0.5) / steps), 1.0 / steps, 2 * samples / steps);
    expect_mean(key(0, keyed.to, "smoothstep") + "," + key(turn, keyed.from, "linear") + "," + key(1, keyed.to, "hold"),
                value_at(0.5));
}

TEST_P(TrackBlur, AFlashWithinTheShutterIsTheMeanOfSharpFrames) {
    const KeyedCase& keyed = GetParam();
    const double duration = keyed.is_brightness ? 1.0 / 32 : 0.3, start = random.between(0.05, 0.45 - duration);
    const Vec3d flash = keyed.is_brightness ? keyed.to * 8.0 : keyed.to;
    add_sharp(keyed.from, 1 - duration, samples);
    add_sharp(flash, duration, samples);
    expect_mean(
        key(0, keyed.from, "hold") + "," + key(start, flash, "hold") + "," + key(start + duration, keyed.from, "hold"),
        keyed.from);
}

INSTANTIATE_TEST_SUITE_P(Properties, TrackBlur, testing::ValuesIn(keyed_cases()), testing::PrintToStringParamName());

}  // namespace
}  // namespace smear
