#include "loader/read_curves_node.hpp"

#include "loader/read_mesh_node.hpp"

namespace smear {
namespace {

std::shared_ptr<const CurveSequence> read_written_points(const JsonCursor& list, const CurveReading& how) {
    std::vector<Vec3d> points;
    std::vector<float> radii;
    std::vector<std::uint32_t> sizes;
    const auto add_points = [&](const JsonCursor& some) {
        for (const JsonCursor& point : some.items()) {
            if (!point.is_array() || point.size() < 3 || point.size() > 4)
                point.fail_expecting("[x, y, z] or [x, y, z, radius]");
            const std::vector<JsonCursor> numbers = point.items();
            points.push_back({numbers[0].number(), numbers[1].number(), numbers[2].number()});
            radii.push_back(numbers.size() == 4 ? static_cast<float>(numbers[3].number(NumberRange::not_negative()))
                                                : how.radius);
        }
        if (how.form != CurveForm::points) sizes.push_back(static_cast<std::uint32_t>(some.size()));
    };
    const std::vector<JsonCursor> items = list.items();
    if (items.empty()) list.fail("needs at least one point");
    const bool has_several =
        how.form != CurveForm::points && items[0].is_array() && items[0].size() > 0 && items[0].items()[0].is_array();
    for (const JsonCursor& curve : has_several ? items : std::vector{list}) add_points(curve);
    return list.blaming([&] { return still_curves(points, radii, sizes, how); });
}

}  // namespace

CurveShape read_curves_node(const JsonCursor& node, bool are_points, std::size_t materials,
                            const ReadContext& reading) {
    const CurveReading how{are_points ? CurveForm::points
                                      : node.choice("shape", CurveForm::tubes,
                                                    {{"tube", CurveForm::tubes}, {"ribbon", CurveForm::ribbons}}),
                           node.choice("basis", CurveBasis::catmull_rom,
                                       {{"linear", CurveBasis::linear},
                                        {"catmull-rom", CurveBasis::catmull_rom},
                                        {"b-spline", CurveBasis::b_spline},
                                        {"bezier", CurveBasis::bezier}}),
                           static_cast<float>(node.number("radius", 0.01, NumberRange::positive())), materials,
                           node.boolean("inside", true)};
    if (const std::optional<JsonCursor> written = node.find("points")) {
        if (node.has("file") || node.has("keyframes"))
            written->fail("takes the place of file and keyframes; keep one or the other");
        return {read_written_points(*written, how)};
    }
    std::vector<ArrayKey> keys = read_array_keys(
        node, reading, [how](const ArraySet& set, std::size_t times) { check_curve_shapes(set, times, how.form); });
    return {node.blaming([&] { return reading.assets.curves(std::move(keys), how); })};
}

}  // namespace smear
