// tinyobjloader reads the numbers. It takes whatever it cannot read for zero, so each statement is screened first.

#include "formats/obj.hpp"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>
#include <tiny_obj_loader.h>

#include <sstream>
#include <unordered_map>

#include "base/number_range.hpp"
#include "base/text.hpp"
#include "formats/statements.hpp"
#include "geometry/polygon.hpp"
#include "smear/error.hpp"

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

/// Indices such as 7, 7/2, 7//-3 or 7/2/3, short enough to be an int.
bool is_corner(std::string_view word) {
    constexpr std::size_t most_digits = 9;
    std::size_t slashes = 0, digits = 0;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (word[i] >= '0' && word[i] <= '9') {
            if (++digits > most_digits) return false;
        } else if (word[i] == '/' && i > 0 && word[i - 1] != '-' && ++slashes <= 2) {
            digits = 0;
        } else if (word[i] != '-' || (i > 0 && word[i - 1] != '/')) {
            return false;
        }
    }
    return !word.ends_with('-');
}

class ObjReader {
public:
    ObjReader(std::string_view text, const std::string& name) : statements_(text, name), name_(name) {}

    ObjFile read() {
        while (statements_.next()) screen_statement();
        tbb::parallel_invoke([this] { parse(std::move(element_text_)); }, [this] { parse(std::move(face_text_)); });
        check_magnitudes();
        for (std::size_t face = 0; face < faces_.size(); ++face) add_face(face);
        if (file_.material_names.size() <= 1) mesh_.material_slots = {};
        smooth_by_groups(mesh_, groups_);
        return std::move(file_);
    }

private:
    void screen_statement() {
        const std::string& keyword = statements_.keyword();
        if (keyword == "v") return screen_element(0, 3);
        if (keyword == "f") return screen_face();
        if (keyword == "vt") return screen_element(1, 1);
        if (keyword == "vn") return screen_element(2, 3);
        if (keyword == "mtllib") file_.libraries.emplace_back(statements_.rest());
        if (keyword == "usemtl") {
            material_name_ = statements_.rest();
            context_.material = no_index;
        }
        if (keyword == "s") {
            const std::string group = lower_case(statements_.take_word());
            context_.smoothing_group = parse_number<std::uint32_t>(group).value_or(group == "on" ? 1 : 0);
        }
    }

    void screen_element(int kind, std::size_t least_numbers) {
        const auto describe = [&] { return fmt::format("{} {}", element_names[kind], context_.defined[kind]); };
        ++context_.defined[kind];
        element_text_.append(statements_.keyword()).append(1, ' ').append(statements_.rest()) += '\n';
        if (statements_.take_numbers(describe) < least_numbers)
            statements_.fail(fmt::format("{} needs {}", describe(), count_of(least_numbers, "number")));
    }

    void screen_face() {
        face_text_ += 'f';
        std::size_t corners = 0;
        for (std::string_view word = statements_.take_word(); !word.empty();
             word = statements_.take_word(), ++corners) {
            if (!is_corner(word))
                statements_.fail(fmt::format(R"("{}" is not an index of a face's corner)", word.substr(0, 40)));
            face_text_.append(1, ' ').append(word.substr(0, word.find_last_not_of('/') + 1));
        }
        face_text_ += '\n';
        if (corners == 0) return;
        if (context_.material == no_index) {
            const auto [slot, is_new] = slots_.emplace(material_name_, slots_.size());
            if (is_new) file_.material_names.push_back(material_name_);
            context_.material = slot->second;
        }
        context_.line = static_cast<std::uint32_t>(statements_.line());
        faces_.push_back(context_);
    }

    void parse(std::string&& text) {
        static constexpr auto self = [](void* reader) -> ObjReader& { return *static_cast<ObjReader*>(reader); };
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* reader, float x, float y, float z, float) {
            self(reader).mesh_.positions.push_back({x, y, z});
        };
        callbacks.normal_cb = [](void* reader, float x, float y, float z) {
            self(reader).mesh_.normals.push_back({x, y, z});
        };
        callbacks.texcoord_cb = [](void* reader, float u, float v, float) { self(reader).mesh_.uvs.push_back({u, v}); };
        callbacks.index_cb = [](void* reader, tinyobj::index_t* corners, int count) {
            self(reader).corners_.insert(self(reader).corners_.end(), corners, corners + count);
            self(reader).face_starts_.push_back(self(reader).corners_.size());
        };
        std::istringstream stream(std::move(text));
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

    void check_magnitudes() const {
        const auto check = [this](int kind, std::size_t i, const Vec3f& value) {
            if (is_finite(value) && max_of(abs_each(value)) <= static_cast<float>(max_magnitude)) return;
            throw InputError(fmt::format("{}: {} {} is beyond the limit of 1e15", name_, element_names[kind], i + 1));
        };
        for (std::size_t i = 0; i < mesh_.positions.size(); ++i) check(0, i, mesh_.positions[i]);
        for (std::size_t i = 0; i < mesh_.uvs.size(); ++i) check(1, i, {mesh_.uvs[i].x, mesh_.uvs[i].y, 0});
        for (std::size_t i = 0; i < mesh_.normals.size(); ++i) check(2, i, mesh_.normals[i]);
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

    void add_face(std::size_t number) {
        const FaceContext& face = faces_[number];
        polygon_.clear();
        outline_.clear();
        for (std::size_t i = face_starts_[number]; i < face_starts_[number + 1]; ++i) {
            const tinyobj::index_t& corner = corners_[i];
            polygon_.push_back({resolve(face, 0, corner.vertex_index), resolve(face, 1, corner.texcoord_index),
                                resolve(face, 2, corner.normal_index)});
            outline_.push_back(mesh_.positions[polygon_.back()[0]]);
        }
        if (polygon_.size() <= 3) {
            if (polygon_.size() == 3) add_triangle(face, {0, 1, 2});
            return;
        }
        std::vector<Corners> triangles;
        triangulate(outline_, triangles);
        for (const Corners& triangle : triangles) add_triangle(face, triangle);
    }

    /// Leaves out a triangle that has no area.
    void add_triangle(const FaceContext& face, const Corners& of_polygon) {
        const auto point = [&](int k) { return outline_[of_polygon[k]].as<double>(); };
        if (cross(point(1) - point(0), point(2) - point(0)) == Vec3d{}) return;
        const auto indices = [&](int kind) {
            const Corners corners{polygon_[of_polygon[0]][kind], polygon_[of_polygon[1]][kind],
                                  polygon_[of_polygon[2]][kind]};
            return std::ranges::count(corners, no_index) > 0 ? Corners{no_index} : corners;
        };
        mesh_.triangles.push_back(indices(0));
        if (!mesh_.uvs.empty()) mesh_.uv_corners.push_back(indices(1));
        if (!mesh_.normals.empty()) mesh_.normal_corners.push_back(indices(2));
        mesh_.material_slots.push_back(face.material);
        groups_.push_back(face.smoothing_group);
    }

    Statements statements_;
    std::string name_;
    ObjFile file_;
    Mesh& mesh_ = file_.mesh;

    std::string element_text_, face_text_;
    FaceContext context_{.material = no_index};
    std::string material_name_;
    std::unordered_map<std::string, std::uint32_t> slots_;
    std::vector<FaceContext> faces_;

    std::vector<tinyobj::index_t> corners_;
    std::vector<std::size_t> face_starts_{0};
    std::vector<Triple> polygon_;
    std::vector<Vec3f> outline_;
    std::vector<std::uint32_t> groups_;
};

}  // namespace

ObjFile parse_obj(std::string_view text, const std::string& name) { return ObjReader(text, name).read(); }

}  // namespace smear
