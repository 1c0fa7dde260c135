#include "inspect/plot.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "inspect/motion_samples.hpp"

namespace smear {
namespace {

// The layout, in pixels.
constexpr double left = 60, top = 64, chart_width = 560, chart_height = 100, chart_gap = 44, map_left = 690,
                 map_size = 300;
constexpr std::array<std::string_view, 3> axis_colors{"#d33", "#2a2", "#36e"};
/// More shutters than this would be a solid band.
constexpr int most_drawn_shutters = 280;

/// A linear map from values to pixels.
struct AxisScale {
    Interval values;
    double start = 0;
    double end = 0;

    [[nodiscard]] double at(double value) const {
        return start + (value - values.low) / (values.high - values.low) * (end - start);
    }

    /// A few round values.
    [[nodiscard]] std::vector<double> ticks() const {
        const double rough = (values.high - values.low) / (abs(end - start) / 35),
                     decade = std::pow(10, std::floor(std::log10(rough)));
        const double step = decade * (rough > 5 * decade   ? 10
                                      : rough > 2 * decade ? 5
                                                           : 2),
                     first = std::ceil(values.low / step);
        std::vector<double> ticks;
        for (int i = 0; i < 20 && (first + i) * step <= values.high; ++i) ticks.push_back((first + i) * step + 0.0);
        return ticks;
    }
};

Interval range_of(std::span<const Vec3d> values, int axis) {
    Interval range{infinity, -infinity};
    for (const Vec3d& value : values) range.grow(value[axis]);
    return range;
}

/// With a margin, and never of no size.
Interval widened(Interval range, double size) {
    const double middle = (range.low + range.high) / 2,
                 half = size > 1e-9 * max(abs(middle), 1.0) ? 0.55 * size : max(1.0, abs(middle) * 1e-3);
    return {middle - half, middle + half};
}

std::string label(double x, double y, std::string_view anchor, std::string_view text, std::string_view color = "#333") {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n", x, y, anchor,
                       color, escape_markup(text));
}

std::string frame_with_ticks(const AxisScale& across, const AxisScale& up, std::string_view title) {
    const double high = min(up.start, up.end), low = max(up.start, up.end);
    std::string svg = label(across.start, high - 6, "start", title);
    for (const double tick : across.ticks())
        svg += label(across.at(tick), low + 14, "middle", fmt::format("{:.8g}", tick), "#777");
    for (const double tick : up.ticks()) {
        svg += label(across.start - 5, up.at(tick) + 4, "end", fmt::format("{:.6g}", tick), "#777");
        svg += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#ddd\"/>\n", across.start, up.at(tick), across.end);
    }
    return svg + fmt::format("<path d=\"M{} {}H{}V{}H{}z\" fill=\"none\" stroke=\"#999\"/>\n", across.start, high,
                             across.end, low, across.start);
}

/// A line through the points that `place` gives for sample 0 to `count` - 1, with a dot at each key.
template <class Place>
std::string curve_with_keys(const MotionSamples& motion, std::size_t count, std::string_view color, Place place) {
    std::string points, dots;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [x, y] = place(i);
        const bool is_flat = i > 0 && i + 1 < count &&
                             abs(place(i - 1).second - y) + abs(place(i + 1).second - y) < 1e-6 &&
                             (x - place(i - 1).first) * (place(i + 1).first - x) >= 0;
        if (!is_flat) points += fmt::format("{:.1f},{:.1f} ", x, y);
    }
    std::size_t last_dot = count;
    for (const double time : motion.key_times) {
        const auto sample = static_cast<std::size_t>(
            std::lround((time - motion.span.start) / motion.span.duration() * static_cast<double>(count - 1)));
        if (std::exchange(last_dot, sample) == sample) continue;
        dots += fmt::format("<circle class=\"key\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n",
                            place(sample).first, place(sample).second, color);
    }
    return fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.5\"/>\n{}", points, color,
                       dots);
}

std::string shutter_bands(const Timeline& timeline, const AxisScale& time, double y) {
    std::string path;
    for (int i = 0; i < timeline.frame_count; i += 1 + timeline.frame_count / most_drawn_shutters) {
        const TimeSpan open = timeline.shutter(timeline.first_frame + i).span();
        const double start = max(time.at(open.start), time.start), end = min(time.at(open.end), time.end);
        path += fmt::format("M{:.1f} {}h{:.1f}v{}H{:.1f}z", start, y, max(end - start, 0.5), chart_height, start);
    }
    return fmt::format("<path class=\"shutters\" d=\"{}\" fill=\"#fdf0cf\"/>\n", path);
}

std::string field_chart(const MotionSamples& motion, const PlotField& field, const Timeline& timeline, double y) {
    const int axes = static_cast<int>(field.labels.size());
    Interval range = range_of(field.values, 0);
    for (int axis = 1; axis < axes; ++axis)
        range = {min(range.low, range_of(field.values, axis).low), max(range.high, range_of(field.values, axis).high)};
    const AxisScale time{{motion.span.start, motion.span.end}, left, left + chart_width},
        value{widened(range, range.high - range.low), y + chart_height, y};
    std::string svg = shutter_bands(timeline, time, y) + frame_with_ticks(time, value, field.title);
    for (int axis = axes - 1; axis >= 0; --axis) {
        svg += label(time.end - 14 * (2 - axis), y - 6, "end", field.labels[axis], axis_colors[axis]);
        svg += curve_with_keys(motion, field.values.size(), axis_colors[axis], [&](std::size_t i) {
            return std::pair{left + chart_width * static_cast<double>(i) / static_cast<double>(field.values.size() - 1),
                             value.at(field.values[i][axis])};
        });
    }
    return svg;
}

std::string path_from_above(const MotionSamples& motion) {
    const std::vector<Vec3d>& points = motion.fields.front().values;
    const Interval x = range_of(points, 0), z = range_of(points, 2);
    const double size = max(x.high - x.low, z.high - z.low);
    const AxisScale across{widened(x, size), map_left, map_left + map_size},
        down{widened(z, size), top, top + map_size};
    const auto place = [&](std::size_t i) { return std::pair{across.at(points[i].x), down.at(points[i].z)}; };
    return frame_with_ticks(across, down, "path from above: x to the right, z downward") +
           curve_with_keys(motion, points.size(), "#333", place) +
           label(place(0).first + 6, place(0).second - 6, "start", "start");
}

std::string svg_file(const std::string& title, double width, double height, const std::string& body) {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\" width=\"{0}\" height=\"{1}\" "
        "font-family=\"sans-serif\" font-size=\"12\">\n"
        "<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}</svg>\n",
        width, height, escape_markup(title), body);
}

}  // namespace

std::string plot_track(const WrittenTrack& track, const Timeline& timeline) {
    const MotionSamples samples = sample_track(track, timeline);
    return svg_file(
        track.name(), left + chart_width + 20, top + chart_height + chart_gap - 16,
        label(left, 22, "start", "A track, against seconds. Dots are keys, and bands are shutters.", "#000") +
            field_chart(samples, samples.fields.front(), timeline, top));
}

std::string plot_motion(const Scene& scene, NodeId node) {
    const MotionSamples motion = sample_motion(scene, node);
    const std::string name = node == no_node ? "camera" : scene.rig->setup(node).name;
    std::string body = label(left, 22, "start",
                             name + ": world space, against seconds. Dots are keys, and bands are shutters.", "#000") +
                       path_from_above(motion);
    double y = top;
    for (const PlotField& field : motion.fields) {
        body += field_chart(motion, field, scene.timeline, y);
        y += chart_height + chart_gap;
    }
    return svg_file(name, map_left + map_size + 20, y - 16, body);
}

}  // namespace smear
