#include "loader/assets.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/mtl.hpp"
#include "image/image_file.hpp"
#include "json/paths.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// One name for all spellings of a file.
fs::path identity_of(const fs::path& file) {
    std::error_code error;
    const fs::path resolved = fs::canonical(file, error);
    return error ? file : resolved;
}

/// The file that a model in `folder` means. Exporters write paths from their own machines, and in any letter case.
std::optional<fs::path> find_companion(const fs::path& folder, std::string_view written) {
    if (written.size() > 1 && written.starts_with('"') && written.ends_with('"'))
        written = written.substr(1, written.size() - 2);
    const fs::path path = portable_path(std::string(written));
    std::error_code ignored;
    for (const fs::path& candidate : {folder / path, folder / path.filename()}) {
        if (fs::is_regular_file(candidate, ignored)) return candidate;
        for (const fs::directory_entry& entry : fs::directory_iterator(candidate.parent_path() / ".", ignored)) {
            if (lower_case(entry.path().filename().string()) == lower_case(path.filename().string()) &&
                entry.is_regular_file(ignored))
                return entry.path();
        }
    }
    return std::nullopt;
}

}  // namespace

std::string Assets::read(const fs::path& file, std::size_t max_bytes) {
    std::string bytes = read_file(file, max_bytes);
    fingerprint_.add(bytes);
    return bytes;
}

void Assets::warn_once(const std::string& warning) {
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

std::shared_ptr<const Bitmap> Assets::bitmap_at(const fs::path& file) {
    std::shared_ptr<const Bitmap>& known = bitmaps_[identity_of(file)];
    if (!known) known = std::make_shared<const Bitmap>(decode_bitmap(read(file), file.string(), &warnings_));
    return known;
}

std::shared_ptr<const Bitmap> Assets::bitmap(const JsonCursor& name) {
    const fs::path file = name.path();
    return name.blaming([&] { return bitmap_at(file); });
}

Assets::Model& Assets::model(const JsonCursor& name, bool auto_fit) {
    const fs::path file = name.path();
    Model*& model = models_by_spelling_[file.string()];
    if (model == nullptr) model = &models_[identity_of(file)];
    MeshPointer &wanted = model->meshes[auto_fit ? 1 : 0], &as_it_is = model->meshes[0];
    if (wanted) return *model;

    // Fitting loses the file's own coordinates, so a file that is used fitted and then as it is has to be read again.
    Mesh mesh = as_it_is ? *as_it_is : name.blaming([&] {
        ObjFile obj = parse_obj(read(file), file.string());
        model->file = file;
        model->material_names = std::move(obj.material_names);
        model->libraries = std::move(obj.libraries);
        return std::move(obj.mesh);
    });
    if (mesh.triangles.empty()) name.warn(file.string() + " has no faces with any area, so nothing of it will show");
    if (auto_fit) fit_to_unit_cube(mesh);
    wanted = std::make_shared<const Mesh>(std::move(mesh));
    return *model;
}

std::map<std::string, Material> Assets::read_library(const Model& model, const fs::path& file) {
    const std::set<std::string> wanted(model.material_names.begin(), model.material_names.end());
    const auto find_bitmap = [&](const std::string& written) -> std::shared_ptr<const Bitmap> {
        if (const std::optional<fs::path> found = find_companion(file.parent_path(), written)) return bitmap_at(*found);
        warn_once(fmt::format("{}: the texture {} is missing, and is left out", file.string(), written));
        return nullptr;
    };
    return parse_mtl(
        read(file), file.string(), [&](const std::string& name) { return wanted.contains(name); }, find_bitmap);
}

std::vector<Material> Assets::own_materials(const Model& model) {
    std::map<std::string, Material> known;
    bool all_found = true;
    for (const std::string& written : model.libraries) {
        std::vector<std::string_view> names = split(written, " ");
        const auto is_library = [](std::string_view name) { return name.empty() || extension_of(name) == ".mtl"; };
        if (find_companion(model.file.parent_path(), written) || !std::ranges::all_of(names, is_library))
            names = {written};
        for (const std::string_view name : names) {
            if (const std::optional<fs::path> file = find_companion(model.file.parent_path(), name)) {
                known.merge(read_library(model, *file));
            } else if (!name.empty()) {
                warn_once(fmt::format("{}: the material library {} is missing, so its materials are grey",
                                      model.file.string(), name));
                all_found = false;
            }
        }
    }
    std::vector<Material> materials(max<std::size_t>(model.material_names.size(), 1), default_material);
    for (std::size_t slot = 0; slot < model.material_names.size(); ++slot) {
        const std::string& name = model.material_names[slot];
        if (known.contains(name)) {
            materials[slot] = known[name];
        } else if (all_found && !name.empty()) {
            warnings_.push_back(
                fmt::format(R"({}: no library has the material "{}", so it is grey)", model.file.string(), name));
        }
    }
    return materials;
}

}  // namespace smear
