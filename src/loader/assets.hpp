#pragma once

#include <filesystem>
#include <map>

#include "base/fingerprint.hpp"
#include "formats/obj.hpp"
#include "json/json_cursor.hpp"
#include "scene/scene.hpp"

namespace smear {

/// The material of a shape that names none.
inline const Material default_material{.albedo = Rgb::all(0.5F)};

/// The files that a scene names, each decoded once for all that use it in the same way.
class Assets {
public:
    struct Model {
        std::filesystem::path file;
        /// As it is, and fitted to the unit cube. Each is made when first asked for.
        std::array<MeshPointer, 2> meshes;
        std::vector<std::string> material_names;
        std::vector<std::string> libraries;
        /// Where its own materials start among the scene's, once they are read.
        std::uint32_t first_material = no_index;
    };

    /// `warnings` must outlive this.
    explicit Assets(std::vector<std::string>& warnings) : warnings_(warnings) {}

    std::string read(const std::filesystem::path& file, std::size_t max_bytes = SIZE_MAX);
    /// Of all that was read.
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_.value(); }

    // These take the JSON string that names the file, and errors start with its place.
    std::shared_ptr<const Bitmap> bitmap(const JsonCursor& name);
    /// Its mesh for that `auto_fit` is set.
    Model& model(const JsonCursor& name, bool auto_fit);

    /// One for each slot. What is missing gets a warning and the default.
    std::vector<Material> own_materials(const Model& model);

private:
    std::shared_ptr<const Bitmap> bitmap_at(const std::filesystem::path& file);
    std::map<std::string, Material> read_library(const Model& model, const std::filesystem::path& file);
    void warn_once(const std::string& warning);

    std::vector<std::string>& warnings_;
    Fingerprint fingerprint_;
    std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps_;
    std::map<std::filesystem::path, Model> models_;
    /// By the path as written, since resolving it asks the file system.
    std::map<std::string, Model*> models_by_spelling_;
};

}  // namespace smear
