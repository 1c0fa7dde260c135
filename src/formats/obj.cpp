#include "formats/obj.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/fingerprint.hpp"
#include "base/number_range.hpp"
#include "base/text.hpp"
#include "geometry/polygon.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

/// Of a position, a texture coordinate and a normal, in the order of a face's corner.
using Triple = std::array<std::uint32_t, 3>;
constexpr std::array<std::string_view, 3> element_names{"vertex", "texture coordinate", "normal"};

/// What holds for a face besides its corners.
struct FaceContext {
    std::uint32_t line = 0;
    std::uint32_t material = 0;
    std::uint32_t smoothing_group = 0;
    /// How many of each element came before it, which is what a negative index counts back from.
    Triple defined{};
};

/// Statements that change nothing in a picture of faces.
constexpr std::array<std::string_view, 11> idle_statements{"o",    "g",      "mg",       "vp",       "end", "deg",
                                                           "parm", "cstype", "c_interp", "d_interp", "lod"};

/// A corner's indices as written, with 0 for one that is left out.
using WrittenCorner = std::array<std::int32_t, 3>;

/// From such as 7, 7/2, 7//-3 or 7/2/3.
std::optional<WrittenCorner> parse_corner(std::string_view word) {
    WrittenCorner corner{};
    const char *at = word.data(), *end = at + word.size();
    for (int kind = 0; kind < 3; ++kind) {
        if (kind == 0 || (at != end && *at != '/')) {
            const std::from_chars_result result = std::from_chars(at, end, corner[kind]);
            if (result.ec != std::errc()) break;
            at = result.ptr;
        }
        if (at == end) return corner;
        if (*at++ != '/') break;
    }
    return std::nullopt;
}

/// Whether a triangle is wider than the rounding of its coordinates could make a line.
bool has_area(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    const Vec3d u = b - a, v = c - a, sides = abs_each(u) + abs_each(v);
    const Vec3d blur =
        max_each(max_each(abs_each(a), abs_each(b)), abs_each(c)) * std::numeric_limits<double>::epsilon();
    const Vec3d normal = abs_each(cross(u, v));
    return normal.x > sides.y * blur.z + sides.z * blur.y || normal.y > sides.z * blur.x + sides.x * blur.z ||
           normal.z > sides.x * blur.y + sides.y * blur.x;
}

class ObjReader {
public:
    ObjReader(std::string_view text, const std::string& name, const Warn& warn)
        : statements_(text, name), name_(name), warn_(warn) {}

    ObjFile read() {
        while (statements_.next()) read_statement();
        for (std::size_t face = 0; face < faces_.size(); ++face) add_face(face);
        if (file_.slots.size() <= 1) mesh_.material_slots = {};
        set_positions(mesh_, positions_);
        decode_colors();
        smooth_by_groups(mesh_, groups_);
        return std::move(file_);
    }

    ObjShape read_shape(const ObjCuts& like) {
        like_ = &like;
        ObjShape shape{read(), 0, std::move(cuts_)};
        shape.topology = topology_of(shape.file.mesh);
        separate_normals(shape.file.mesh);
        return shape;
    }

private:
    [[nodiscard]] std::uint64_t topology_of(const Mesh& mesh) const {
        std::vector<std::uint32_t> numbers{static_cast<std::uint32_t>(positions_.size())};
        for (std::size_t face = 0; face < faces_.size(); ++face) {
            for (std::size_t i = face_starts_[face]; i < face_starts_[face + 1]; ++i)
                numbers.push_back(resolve(faces_[face], 0, corners_[i][0]));
            numbers.push_back(no_index);
        }
        for (const Corners& corners : mesh.normal_corners) numbers.push_back(corners[0] == no_index ? 0 : 1);
        Fingerprint digest;
        digest.add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::uint32_t)});
        return digest.value();
    }

    void read_statement() {
        const std::string_view keyword = statements_.keyword();
        if (keyword == "v") {
            read_vertex();
        } else if (keyword == "f" || keyword == "fo") {
            read_face();
        } else if (keyword == "vt") {
            const auto values = read_element(1, 1).values;
            mesh_.uvs.push_back({static_cast<float>(values[0]), static_cast<float>(values[1])});
        } else if (keyword == "vn") {
            const auto values = read_element(2, 3).values;
            mesh_.normals.push_back(Vec3d{values[0], values[1], values[2]}.as<float>());
        } else if (keyword == "mtllib") {
            file_.libraries.emplace_back(statements_.rest_as_name());
        } else if (keyword == "usemtl") {
            const auto [entry, is_new] = material_numbers_.emplace(statements_.rest_as_name(), materials_.size());
            if (is_new) materials_.push_back({entry->first});
            context_.material = entry->second;
        } else if (keyword == "s") {
            const std::string group = lower_case(statements_.take_word());
            context_.smoothing_group = parse_number<std::uint32_t>(group).value_or(group == "on" ? 1 : 0);
        } else if (std::ranges::count(idle_statements, keyword) == 0) {
            leave_out(keyword == "l"   ? "lines (l) are"
                      : keyword == "p" ? "points (p) are"
                                       : fmt::format(R"("{}" is)", valid_utf8(keyword.substr(0, 40))));
        }
    }

    void leave_out(const std::string& subject) {
        // A file that is no model at all would otherwise get a warning for each line.
        constexpr std::size_t most_warnings = 8;
        if (left_out_.size() < most_warnings && left_out_.insert(subject).second)
            warn_(fmt::format("{}: line {}: {} left out", name_, statements_.line(), subject));
    }

    Numbers read_element(int kind, std::size_t least_numbers) {
        const auto describe = [&] { return fmt::format("{} {}", element_names[kind], context_.defined[kind]); };
        ++context_.defined[kind];
        const Numbers numbers = statements_.take_numbers(describe);
        if (numbers.count < least_numbers)
            statements_.fail(fmt::format("{} needs {}", describe(), count_of(least_numbers, "number")));
        if (std::ranges::any_of(numbers.values, [](double value) { return abs(value) > max_magnitude; }))
            statements_.fail(describe() + " is beyond the limit of 1e15");
        return numbers;
    }

    /// A fourth number alone is a weight, which only curves use.
    void read_vertex() {
        const auto [values, count] = read_element(0, 3);
        positions_.push_back({values[0], values[1], values[2]});
        if (count == 5 || count > 7 || (count == 7 && values[6] != 1 && values[6] != 255))
            leave_out("what follows a vertex's position and colour is");
        if (count < 6) return;
        colors_.resize(positions_.size());
        colors_.back() = Vec3d{values[3], values[4], values[5]}.as<float>();
    }

    /// Exporters write sRGB, from 0 to 1 or in whole numbers to 255.
    void decode_colors() {
        if (colors_.empty()) return;
        float lowest = 0, highest = 0;
        bool whole = true;
        for (const std::optional<Rgb>& given : colors_) {
            const Rgb color = given.value_or(Rgb{});
            lowest = min(lowest, min_of(color));
            highest = max(highest, max_of(color));
            whole = whole && color == Rgb{std::floor(color.x), std::floor(color.y), std::floor(color.z)};
        }
        const float white = whole && highest > 1 ? 255 : 1;
        if (lowest < 0 || highest > white)
            warn_(fmt::format("{}: vertex colours are cut to the range from 0 to {}", name_, white));
        const auto decode = [&](float value) {
            return std::clamp(linear_from_srgb(max(value / white, 0.0F)), 0.0F, 1.0F);
        };
        colors_.resize(positions_.size());
        for (const std::optional<Rgb>& color : colors_)
            mesh_.colors.push_back(color ? Rgb{decode(color->x), decode(color->y), decode(color->z)} : Rgb::all(1));
    }

    void read_face() {
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word()) {
            const std::optional<WrittenCorner> corner = parse_corner(word);
            if (!corner)
                statements_.fail(fmt::format(R"("{}" is not an index of a face's corner)", word.substr(0, 40)));
            corners_.push_back(*corner);
        }
        if (corners_.size() == face_starts_.back()) return;
        face_starts_.push_back(corners_.size());
        context_.line = static_cast<std::uint32_t>(statements_.line());
        faces_.push_back(context_);
    }

    /// Counted from 0, or `no_index` for one that the corner leaves out.
    [[nodiscard]] std::uint32_t resolve(const FaceContext& face, int kind, int written) const {
        if (written == 0 && kind > 0) return no_index;
        const std::int64_t index = written < 0 ? std::int64_t{face.defined[kind]} + written : written - 1;
        if (index >= 0 && index < context_.defined[kind]) return static_cast<std::uint32_t>(index);
        statements_.fail_at(
            face.line,
            fmt::format("{} index {} is out of range: there are {}{}, counted from 1", element_names[kind], written,
                        written < 0 ? face.defined[kind] : context_.defined[kind], written < 0 ? " before it" : ""));
    }

    std::uint32_t slot_of(std::uint32_t material, bool has_colors) {
        std::uint32_t& slot = materials_[material].slots[has_colors ? 1 : 0];
        if (slot == no_index) {
            slot = static_cast<std::uint32_t>(file_.slots.size());
            file_.slots.push_back({materials_[material].name, has_colors});
        }
        return slot;
    }

    void add_face(std::size_t number) {
        const FaceContext& face = faces_[number];
        polygon_.clear();
        outline_.clear();
        bool has_colors = false;
        for (std::size_t i = face_starts_[number]; i < face_starts_[number + 1]; ++i) {
            const WrittenCorner& corner = corners_[i];
            polygon_.push_back({resolve(face, 0, corner[0]), resolve(face, 1, corner[1]), resolve(face, 2, corner[2])});
            const std::uint32_t vertex = polygon_.back()[0];
            outline_.push_back(positions_[vertex]);
            has_colors = has_colors || (vertex < colors_.size() && colors_[vertex]);
        }
        const std::uint32_t slot = slot_of(face.material, has_colors);
        pieces_.clear();
        if (polygon_.size() == 3) pieces_.push_back({0, 1, 2});
        if (polygon_.size() > 3) cut_polygon(face);
        for (const Corners& piece : pieces_) {
            if (like_ != nullptr || has_area(outline_[piece[0]], outline_[piece[1]], outline_[piece[2]]))
                add_triangle(face, slot, piece);
        }
    }

    void cut_polygon(const FaceContext& face) {
        const auto count = static_cast<std::uint32_t>(polygon_.size() - 2);
        if (like_ != nullptr && !like_->empty()) {
            std::ranges::copy(std::span(*like_).subspan(cuts_.size(), count), std::back_inserter(pieces_));
        } else if (!triangulate(outline_, pieces_)) {
            warn_(fmt::format("{}: line {}: this face crosses itself, and may be filled wrongly", name_, face.line));
        }
        if (like_ == nullptr) return;
        // What has no area now may open out in a later file.
        if (pieces_.size() != count) {
            pieces_.clear();
            for (std::uint32_t i = 1; i <= count; ++i) pieces_.push_back({0, i, i + 1});
        }
        cuts_.insert(cuts_.end(), pieces_.begin(), pieces_.end());
    }

    void add_triangle(const FaceContext& face, std::uint32_t slot, const Corners& of_polygon) {
        const auto indices = [&](int kind) {
            const Corners corners{polygon_[of_polygon[0]][kind], polygon_[of_polygon[1]][kind],
                                  polygon_[of_polygon[2]][kind]};
            return std::ranges::count(corners, no_index) > 0 ? Corners{no_index} : corners;
        };
        mesh_.triangles.push_back(indices(0));
        if (!mesh_.uvs.empty()) mesh_.uv_corners.push_back(indices(1));
        if (!mesh_.normals.empty()) mesh_.normal_corners.push_back(indices(2));
        mesh_.material_slots.push_back(slot);
        groups_.push_back(face.smoothing_group);
    }

    struct NamedMaterial {
        std::string name;
        /// For its faces without vertex colours, and with them.
        std::array<std::uint32_t, 2> slots{no_index, no_index};
    };

    Statements statements_;
    std::string name_;
    const Warn& warn_;
    std::set<std::string> left_out_;
    ObjFile file_;
    Mesh& mesh_ = file_.mesh;

    std::vector<Vec3d> positions_;
    /// As written, up to the last vertex that has one.
    std::vector<std::optional<Rgb>> colors_;
    FaceContext context_;
    std::vector<NamedMaterial> materials_{NamedMaterial{}};
    std::unordered_map<std::string, std::uint32_t> material_numbers_{{"", 0}};
    /// Faces wait for the end of the file, since they may come before their vertices.
    std::vector<FaceContext> faces_;
    std::vector<WrittenCorner> corners_;
    std::vector<std::size_t> face_starts_{0};

    std::vector<Triple> polygon_;
    std::vector<Vec3d> outline_;
    std::vector<Corners> pieces_;
    std::vector<std::uint32_t> groups_;
    /// Set for a file of a sequence.
    const ObjCuts* like_ = nullptr;
    ObjCuts cuts_;
};

}  // namespace

ObjFile parse_obj(std::string_view text, const std::string& name, const Warn& warn) {
    return ObjReader(text, name, warn).read();
}

ObjShape parse_obj_shape(std::string_view text, const std::string& name, const Warn& warn, const ObjCuts& like) {
    return ObjReader(text, name, warn).read_shape(like);
}

}  // namespace smear
