#include "formats/other_models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/files.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

struct OtherModel {
    std::string_view name;
    /// Each has a space after it.
    std::string_view extensions;
    /// In lower case: how such a file starts, and what else is near its start.
    std::string_view start{};
    std::string_view mark{};
};

constexpr auto other_models = std::to_array<OtherModel>({
    {"STL", ".stl ", "solid", "facet"},
    {"PLY", ".ply ", "ply", "format"},
    {"FBX", ".fbx ", "kaydara fbx"},
    {"FBX", "", "; fbx"},
    {"glTF", ".glb .vrm ", "gltf"},
    {"glTF", ".gltf ", "{", "\"asset\""},
    {"USD", ".usd .usda .usdz ", "#usda"},
    {"USD", ".usdc ", "pxr-usdc"},
    {"Blender", ".blend ", "blender"},
    {"COLLADA", ".dae ", "<", "<collada"},
    {"X3D", ".x3d ", "<", "<x3d"},
    {"VRML", ".wrl .vrml ", "#vrml"},
    {"Alembic", ".abc ", "ogawa"},
    {"OFF", ".off ", "off"},
    {"STEP", ".step .stp ", "iso-10303"},
    {"Maya", ".ma .mb ", "//maya"},
    {"Rhino", ".3dm ", "3d geometry file"},
    {"3DS", ".3ds "},
    {"3ds Max", ".max "},
    {"3MF", ".3mf "},
    {"Cinema 4D", ".c4d "},
    {"SketchUp", ".skp "},
    {"LightWave", ".lwo "},
    {"DXF", ".dxf "},
    {"IGES", ".iges .igs "},
    {"MTL", ".mtl "},
    {"ZIP", ".zip ", "pk\x03\x04"},
    {"gzip", ".gz ", "\x1F\x8B"},
});

/// It has no signature, but 80 bytes of anything, a count, and 50 bytes for each triangle.
bool is_binary_stl(std::string_view bytes) {
    constexpr std::size_t count_at = 80, triangles_at = 84, triangle_bytes = 50;
    if (bytes.size() < triangles_at) return false;
    std::uint32_t count = 0;
    bytes.copy(reinterpret_cast<char*>(&count), sizeof count, count_at);
    return bytes.size() == triangles_at + triangle_bytes * count;
}

std::string_view other_format_of(std::string_view bytes, const std::filesystem::path& file) {
    // An OBJ loads under any name.
    const std::string extension = extension_of(file) + ' ';
    for (const OtherModel& model : other_models) {
        if (extension.size() > 1 && model.extensions.find(extension) != std::string_view::npos &&
            (bytes.find("\nf ") == std::string_view::npos || bytes.find('\0') != std::string_view::npos))
            return model.name;
    }
    constexpr std::size_t head_bytes = 4096;
    if (is_binary_stl(bytes)) return "STL";
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    const std::string head = lower_case(trim(bytes.substr(0, head_bytes)));
    for (const OtherModel& model : other_models) {
        if (!model.start.empty() && head.starts_with(model.start) && head.find(model.mark) != std::string::npos &&
            head.find("\nv ") == std::string::npos)
            return model.name;
    }
    return {};
}

[[noreturn]] void refuse_format(std::string_view format, const std::filesystem::path& file) {
    throw InputError(fmt::format(
        "{}: {} files are not supported as a model; only Wavefront OBJ (.obj), glTF 2.0 (.glb, .gltf, .vrm) and USD "
        "load, so export it as one of those",
        file.string(), format));
}

}  // namespace

void refuse_other_models(std::string_view bytes, const std::filesystem::path& file) {
    const std::string_view format = other_format_of(bytes, file);
    if (format == "glTF")
        throw InputError(file.string() + R"(: this is a glTF file and not an OBJ; place it with "type": "gltf")");
    if (format == "USD")
        throw InputError(file.string() + R"(: this is a USD stage; name it .usd, and place it with "type": "usd")");
    if (!format.empty()) refuse_format(format, file);
}

void refuse_as_gltf(std::string_view bytes, const std::filesystem::path& file) {
    if (extension_of(file) == ".obj")
        throw InputError(file.string() + R"(: this is an OBJ file and not glTF; place it with "type": "obj")");
    // What it holds says more than its name, which may well be that of a glTF file.
    for (const std::filesystem::path& name : {std::filesystem::path(), file}) {
        const std::string_view format = other_format_of(bytes, name);
        if (!format.empty() && format != "glTF") refuse_format(format, file);
    }
}

}  // namespace smear
