// tinyobjloader parses an OBJ's vertices and faces. It reads a bad number or index as 0 and names no line, so each
// statement is screened first. What its callbacks leave out, such as vertex colours and smoothing groups, is read here.

#include "formats/obj_elements.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "base/number_range.hpp"
#include "base/text.hpp"

namespace smear {
namespace {

/// Statements that change nothing in a picture of faces.
constexpr std::array<std::string_view, 11> idle_statements{"o",    "g",      "mg",       "vp",       "end", "deg",
                                                           "parm", "cstype", "c_interp", "d_interp", "lod"};

/// The library gets the screened text in batches of this size, so that the file is never in memory twice.
constexpr std::size_t obj_batch_bytes = std::size_t{1} << 18;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether it is such as 7, 7/2, 7//-3 or 7/2/3, with indices of 32 bits.
bool is_obj_corner(std::string_view word) {
    constexpr std::ptrdiff_t digits_that_always_fit = 9;
    const char *at = word.data(), *end = at + word.size();
    for (int kind = 0; kind < 3; ++kind, ++at) {
        const char* first = at;
        while (at != end && is_digit(*at)) ++at;
        const bool is_plain =
            (at == end || *at == '/') && at - first <= digits_that_always_fit && (at > first || kind > 0);
        if (!is_plain) {
            at = std::find(at, end, '/');
            if (!parse_number<std::int32_t>({first, at})) return false;
        }
        if (at == end) return true;
    }
    return false;
}

/// 10^n for a word such as -12.5 that has n decimals and at most 14 digits, and 0 for any other word.
double decimal_scale(std::string_view word) {
    constexpr std::size_t most_digits = 14;
    if (word.starts_with('-')) word.remove_prefix(1);
    double scale = 1;
    bool has_point = false;
    for (const char c : word) {
        if (!is_digit(c) && (c != '.' || std::exchange(has_point, true))) return 0;
        if (has_point && c != '.') scale *= 10;
    }
    const std::size_t digits = word.size() - (has_point ? 1 : 0);
    return digits > 0 && digits <= most_digits ? scale : 0;
}

/// The library sums a number's digits in floating point, and so misses the nearest double by a few ulps. That would
/// give area to collinear points, and roughen a small model in map coordinates.
struct NumberCorrection {
    /// The word's `decimal_scale`. If it is 0, the library's value cannot be corrected, and `exact` replaces it.
    double scale = 0;
    double exact = 0;

    /// The digits and the scale are both exact doubles, so their quotient is correctly rounded (Clinger, 1990).
    [[nodiscard]] double apply(double parsed) const { return scale > 0 ? std::rint(parsed * scale) / scale : exact; }
};

/// Screened statements, with corrections for each of their v, vt and vn.
struct ObjBatch {
    std::string text;
    std::vector<std::array<NumberCorrection, 3>> corrections;
};

/// Collects what the library's callbacks give. It has cache lines of its own, since it runs beside the screen.
class alignas(128) ObjBatchParser {
public:
    void parse(const ObjBatch& batch) {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double /*weight*/) {
            of(self).obj_.positions.push_back(of(self).corrected(x, y, z));
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double w) {
            const Vec3f uvw = of(self).corrected(u, v, w).as<float>();
            of(self).obj_.uvs.push_back({uvw.x, uvw.y});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            of(self).obj_.normals.push_back(of(self).corrected(x, y, z).as<float>());
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            ObjElements& obj = of(self).obj_;
            for (const tinyobj::index_t& corner : std::span(corners, count))
                obj.corners.push_back({corner.vertex_index, corner.texcoord_index, corner.normal_index});
            obj.face_starts.push_back(obj.corners.size());
        };
        next_corrections_ = batch.corrections.data();
        std::istringstream stream(batch.text);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

    void move_lists_to(ObjElements& obj) {
        obj.positions = std::move(obj_.positions);
        obj.uvs = std::move(obj_.uvs);
        obj.normals = std::move(obj_.normals);
        obj.corners = std::move(obj_.corners);
        obj.face_starts = std::move(obj_.face_starts);
    }

private:
    static ObjBatchParser& of(void* self) { return *static_cast<ObjBatchParser*>(self); }

    Vec3d corrected(double x, double y, double z) {
        const std::array<NumberCorrection, 3>& own = *next_corrections_++;
        return {own[0].apply(x), own[1].apply(y), own[2].apply(z)};
    }

    ObjElements obj_;
    const std::array<NumberCorrection, 3>* next_corrections_ = nullptr;
};

class ObjScreen {
public:
    ObjScreen(std::string_view text, const std::string& name, const Warn& warn)
        : statements_(text, name), name_(name), warn_(warn) {}

    /// The library parses each batch on another thread, if one is free, while the next is screened.
    ObjElements parse() {
        ObjBatchParser parser;
        ObjBatch handed_over;
        // Isolated, or a failure in a parallel loop around this one would cancel batches and leave the lists short.
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::task_group parsing(context);
        while (statements_.next()) {
            screen_statement();
            if (batch_.text.size() < obj_batch_bytes) continue;
            parsing.wait();
            std::swap(batch_, handed_over);
            parsing.run([&] { parser.parse(handed_over); });
            batch_.text.clear();
            batch_.corrections.clear();
        }
        parsing.wait();
        parser.parse(batch_);
        parser.move_lists_to(obj_);
        obj_.counts = face_.counts_before;
        return std::move(obj_);
    }

private:
    void screen_statement() {
        const std::string_view keyword = statements_.keyword();
        if (keyword == "v") {
            screen_vertex();
        } else if (keyword == "f" || keyword == "fo") {
            screen_face();
        } else if (keyword == "vt") {
            screen_element(1, 1);
        } else if (keyword == "vn") {
            screen_element(2, 3);
        } else if (keyword == "mtllib") {
            obj_.libraries.emplace_back(statements_.rest_as_name());
        } else if (keyword == "usemtl") {
            const auto [entry, is_new] = material_numbers_.emplace(statements_.rest_as_name(), obj_.materials.size());
            if (is_new) obj_.materials.push_back(entry->first);
            face_.material = entry->second;
        } else if (keyword == "s") {
            const std::string group = lower_case(statements_.take_word());
            face_.smoothing_group = parse_number<std::uint32_t>(group).value_or(group == "on" ? 1 : 0);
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

    /// Passes on the first three numbers, and puts the next four in `extras_`. Returns the count of all.
    std::size_t screen_element(int kind, std::size_t least_numbers) {
        const std::uint32_t number = ++face_.counts_before[kind];
        const auto subject = [&] { return fmt::format("{} {}", obj_element_names[kind], number); };
        std::array<NumberCorrection, 3>& corrections = batch_.corrections.emplace_back();
        batch_.text += statements_.keyword();
        std::size_t count = 0;
        bool is_too_large = false;
        for (std::string_view word = statements_.take_word(); !word.empty(); word = statements_.take_word(), ++count) {
            if (count < 3) {
                (batch_.text += ' ') += word;
                corrections[count].scale = decimal_scale(word);
                if (corrections[count].scale > 0) continue;
            }
            const std::optional<double> value = parse_decimal(word);
            if (!value) statements_.refuse_number(subject(), word);
            if (count >= 3 + extras_.size()) continue;
            (count < 3 ? corrections[count].exact : extras_[count - 3]) = *value;
            is_too_large = is_too_large || abs(*value) > max_magnitude;
        }
        batch_.text += '\n';
        if (count < least_numbers)
            statements_.fail(fmt::format("{} needs {}", subject(), count_of(least_numbers, "number")));
        if (is_too_large) statements_.fail(subject() + " is beyond the limit of 1e15");
        return count;
    }

    /// A fourth number alone is a weight, which only curves use.
    void screen_vertex() {
        const std::size_t count = screen_element(0, 3);
        const auto [red, green, blue, alpha] = extras_;
        if (count == 5 || count > 7 || (count == 7 && alpha != 1 && alpha != 255))
            leave_out("what follows a vertex's position and colour is");
        if (count < 6) return;
        obj_.colors.resize(face_.counts_before[0]);
        obj_.colors.back() = Vec3d{red, green, blue}.as<float>();
    }

    void screen_face() {
        std::string_view word = statements_.take_word();
        if (word.empty()) return;
        for (batch_.text += 'f'; !word.empty(); word = statements_.take_word()) {
            if (!is_obj_corner(word))
                statements_.fail(fmt::format(R"("{}" is not an index of a face's corner)", word.substr(0, 40)));
            // After a last slash, the library would take the next corner's vertex for the missing index.
            while (word.ends_with('/')) word.remove_suffix(1);
            (batch_.text += ' ') += word;
        }
        batch_.text += '\n';
        face_.line = static_cast<std::uint32_t>(statements_.line());
        obj_.faces.push_back(face_);
    }

    Statements statements_;
    const std::string& name_;
    const Warn& warn_;
    ObjElements obj_;
    std::set<std::string> left_out_;
    std::unordered_map<std::string, std::uint32_t> material_numbers_{{"", 0}};
    /// What holds for the next face.
    ObjFace face_;
    std::array<double, 4> extras_{};
    ObjBatch batch_;
};

}  // namespace

ObjElements parse_obj_elements(std::string_view text, const std::string& name, const Warn& warn) {
    // While it waits, this thread must not take up other work, which might need a lock that the caller holds.
    ObjElements obj;
    tbb::this_task_arena::isolate([&] { obj = ObjScreen(text, name, warn).parse(); });
    return obj;
}

}  // namespace smear
