#include "studio/studio_setup.hpp"

#include <fmt/format.h>

#include "base/number_range.hpp"
#include "base/text.hpp"

namespace smear {
namespace {

/// The ground reaches this many diagonals of the model's box from its middle, and lies this share of one below it.
constexpr double ground_reach = 30, ground_gap = 2e-4;
/// A still is looked at for longer than a frame of a film, and there is only one to wait for.
constexpr int still_samples = 64, film_samples = 16;
constexpr int raw_still_samples = 128, raw_film_samples = 64;

/// In degrees. The azimuth runs from the camera toward its right.
struct SphericalDirection {
    double azimuth;
    double elevation;
};

struct Softbox {
    std::string_view role;
    SphericalDirection direction;
    /// As shares of its distance.
    Vec2<double> size;
    double radiance;
};

// A wide sun is the key light and a plain dome the room, since these two leave the least noise. The soft boxes are for
// polished surfaces to reflect, and hardly cast a shadow. Together they show a matte surface in about its own colour.
constexpr SphericalDirection key_light{-42, 44};
constexpr std::array<Softbox, 3> softboxes{{{"The fill light.", {75, 22}, {0.6, 0.7}, 1},
                                            {"The rim light.", {150, 28}, {0.24, 0.8}, 2.2},
                                            {"The top light.", {-150, 66}, {1, 0.5}, 1}}};
/// In diagonals of the model's box.
constexpr double softbox_distance = 4;

class StudioWriter {
public:
    explicit StudioWriter(const StudioSetup& setup)
        : setup_(setup),
          size_(!setup.box.empty() && max_of(setup.box.size()) > 0 ? length(setup.box.size()) : 1),
          middle_(setup.box.empty() ? Vec3d{} : setup.box.center()) {}

    [[nodiscard]] std::string members() const {
        std::vector<std::string> lines{R"("version": 1)", camera(),    animation(), render(),
                                       environment(),     materials(), graph()};
        std::erase(lines, "");
        return fmt::format("  {}\n", fmt::join(lines, ",\n  "));
    }

private:
    [[nodiscard]] std::string distance(double value) const {
        const double step = std::pow(10, std::floor(std::log10(size_)) - 4);
        return fmt::format("{:.14g}", std::round(value / step) * step + 0.0);
    }
    [[nodiscard]] std::string point(const Vec3d& p) const {
        return fmt::format("[{}, {}, {}]", distance(p.x), distance(p.y), distance(p.z));
    }

    [[nodiscard]] std::string camera() const {
        if (setup_.camera_name)
            return fmt::format(R"("camera": {{"use": {}{}{}}})", json_quote(*setup_.camera_name),
                               setup_.shot.lens.empty() ? "" : ", ", setup_.shot.lens);
        if (!setup_.camera) return "";
        const auto& [from, at, up, vfov, aperture_radius, focus_distance, ortho_height, clip_start, clip_end, shift,
                     optics] = *setup_.camera;
        // The point that it looks at is far enough off that rounding does not turn it.
        const Vec3d ahead = normalize(at - from) * max(length(at - from), size_ / 4);
        return fmt::format(
            R"("camera": {{"look_from": {}, "look_at": {}, {}"{}": {:.6g}, "focus_distance": {:.6g}{}}})", point(from),
            point(from + ahead),
            up == Vec3d{0, 1, 0} ? "" : fmt::format(R"("vup": [{:.6g}, {:.6g}, {:.6g}], )", up.x, up.y, up.z),
            ortho_height ? "ortho_height" : "vfov", ortho_height.value_or(vfov), length(ahead),
            clip_start > 0 ? fmt::format(R"(, "clip_start": {:.6g})", clip_start) : "");
    }

    [[nodiscard]] std::string animation() const {
        if (setup_.frames == 0) return "";
        const double start = setup_.shot.start, first = std::round(start * setup_.fps);
        return fmt::format(R"("animation": {{"start": {}, "end": {:.10g}, "fps": {}, {}{}}})", start,
                           start + setup_.frames / setup_.fps, setup_.fps,
                           first > 0 ? fmt::format(R"("first_frame": {:.0f}, )", first) : "", setup_.shot.shutter);
    }

    [[nodiscard]] int samples() const {
        if (setup_.is_denoised) return setup_.frames == 0 ? still_samples : film_samples;
        return setup_.frames == 0 ? raw_still_samples : raw_film_samples;
    }

    [[nodiscard]] std::string render() const {
        return fmt::format(R"("render": {{
    "image": {{"width": {}, "height": {}}},
    "max_samples": {}, "min_samples": 16, "noise_threshold": 0.02, "filter_glossy": 1,
    "exposure": {}, "tonemap": "{}", {}"denoise": {}
  }})",
                           setup_.width, setup_.height, samples(), setup_.exposure_stops + 0.0,
                           setup_.lighting == Lighting::unlit ? "none" : "neutral", background(), setup_.is_denoised);
    }

    [[nodiscard]] std::string background() const {
        if (setup_.lighting == Lighting::own && setup_.shot.has_dome) return "";
        return fmt::format(R"("background": "{}", )", setup_.lighting == Lighting::own ? "#17181b" : "#d4d7dc");
    }

    [[nodiscard]] std::string environment() const {
        if (setup_.lighting != Lighting::studio && setup_.lighting != Lighting::indoors) return "";
        const Vec3d sun = toward(key_light);
        return fmt::format(R"("environment": {{"color": 0.2, "sun": {{"direction": [{:.3f}, {:.3f}, {:.3f}], )"
                           R"({}}}}})",
                           sun.x, sun.y, sun.z,
                           setup_.lighting == Lighting::studio ? R"("irradiance": [2.8, 2.72, 2.6], "angle": 36)"
                                                               : R"("irradiance": 2.7, "shadows": false)");
    }

    [[nodiscard]] double azimuth_of(const SphericalDirection& direction) const {
        return std::round(setup_.studio_heading) + direction.azimuth;
    }
    [[nodiscard]] Vec3d toward(const SphericalDirection& direction) const {
        return Quat::from_euler({-direction.elevation, azimuth_of(direction), 0}).rotate({0, 0, 1});
    }

    [[nodiscard]] std::string softbox(const Softbox& box) const {
        const double far = min(softbox_distance * size_, max_magnitude / 2);
        return fmt::format(R"({{"comment": "{}", "type": "area", "radiance": {}, "size": [{:.3g}, {:.3g}],
     "transform": {{"translate": {}, "rotate": [{}, {}, 0]}}}})",
                           box.role, box.radiance, box.size.x * far, box.size.y * far,
                           point(middle_ + toward(box.direction) * far), box.direction.elevation,
                           std::remainder(azimuth_of(box.direction) + 180, 360));
    }

    [[nodiscard]] std::string materials() const {
        std::vector<std::string_view> lines;
        if (setup_.is_bare)
            lines.emplace_back(R"("clay": {"type": "principled", "albedo": "#b98568", "roughness": 0.35})");
        if (setup_.has_ground) lines.emplace_back(R"("ground": {"type": "shadow_catcher", "albedo": 0.45})");
        return lines.empty() ? "" : fmt::format("\"materials\": {{\n    {}\n  }}", fmt::join(lines, ",\n    "));
    }

    /// The names here are ones that no node of the file is likely to have, since they would come first.
    [[nodiscard]] std::string model() const {
        const std::string own =
            fmt::format(R"("type": "{}", "file": {}{}{}{})", setup_.type, json_quote(setup_.file),
                        setup_.type != "obj" ? "" : R"(, "name": "model", "auto_fit": false)",
                        setup_.is_bare ? R"(, "material": "clay")" : "", setup_.repeats ? R"(, "loop": "repeat")" : "");
        if (!setup_.turntable_seconds) return "{" + own + "}";
        const Vec3d pivot{middle_.x, 0, middle_.z};
        return fmt::format(R"({{
      "name": "studio turntable",
      "transform": {{"translate": {}, "loop": "repeat", "keyframes": [
        {{"time": 0, "rotate": [0, 0, 0]}}, {{"time": {}, "rotate": [0, 360, 0]}}
      ]}},
      "children": [{{{}, "transform": {{"translate": {}}}}}]
    }})",
                           point(pivot), *setup_.turntable_seconds, own, point(-pivot));
    }

    [[nodiscard]] std::string graph() const {
        std::string nodes = model();
        if (setup_.has_ground) {
            const auto corner = [&](double x, double z) {
                const double reach = min(ground_reach * size_, max_magnitude / 2);
                return point({middle_.x + x * reach, setup_.box.low.y - ground_gap * size_, middle_.z + z * reach});
            };
            nodes += fmt::format(R"(,
    {{"type": "quad", "name": "studio ground", "material": "ground",
     "vertices": [{}, {}, {}, {}]}})",
                                 corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1));
        }
        for (const Softbox& box : softboxes)
            nodes += setup_.lighting == Lighting::studio ? ",\n    " + softbox(box) : "";
        return fmt::format("\"graph\": [\n    {}\n  ]", nodes);
    }

    const StudioSetup& setup_;
    double size_;
    Vec3d middle_;
};

}  // namespace

std::string scene_members(const StudioSetup& setup) { return StudioWriter(setup).members(); }

}  // namespace smear
