#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "assets/array_mesh.hpp"
#include "assets/curve_arrays.hpp"
#include "assets/file_access.hpp"
#include "assets/mesh_arrays.hpp"
#include "assets/path_resolver.hpp"
#include "assets/usd_reader.hpp"
#include "base/file_versions.hpp"
#include "base/fingerprint.hpp"
#include "base/generations.hpp"
#include "formats/font.hpp"
#include "formats/mtl.hpp"
#include "formats/obj.hpp"
#include "gltf_import/gltf_layout.hpp"
#include "json/json_cursor.hpp"
#include "nodes/sky.hpp"
#include "scene/refine.hpp"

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
        std::vector<ObjSlot> slots;
        std::vector<std::string> libraries;
    };

    /// A USD stage or a MaterialX file, as the scene that its reader wrote.
    struct Converted {
        std::shared_ptr<UsdReader> reader;
        std::unique_ptr<JsonDocument> scene;
        /// Its layers, textures and grids.
        std::set<std::filesystem::path> files;
        /// Whether this load has checked those, and has its warnings.
        bool is_admitted = false;
    };

    explicit Assets(GivenMeshes meshes = {}) : given_meshes_(std::move(meshes)) {}

    [[nodiscard]] std::vector<std::string>& warnings() { return warnings_; }
    /// The first of each that are alike.
    [[nodiscard]] std::vector<std::string> unique_warnings() const;
    /// Adds to the warnings, once each.
    [[nodiscard]] Warn warner() {
        return [this](const std::string& warning) { warn_once(warning); };
    }

    /// As `FileAccess::allow`, until `begin_again`.
    void allow_files(const std::filesystem::path& folder) { access_.allow(folder); }

    std::string read(const std::filesystem::path& file, std::size_t max_bytes = SIZE_MAX);
    /// The same for a scene's JSON, whose meaning `hash_structure` is then told.
    std::string read_json(const std::filesystem::path& file);
    /// The same for a grid or an image of a sequence, which is no part of the structure.
    std::string read_for_some_frames(const std::filesystem::path& file) { return read_bytes(file, SIZE_MAX); }
    [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const { return files_read_; }
    /// Makes both digests depend on the texture files that have not been read. A load ends with this.
    void hash_unread_files();
    /// Of all that was read, and of which file served where, if the bytes leave that open.
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_.value(); }

    /// Like `fingerprint`, but without grids, and JSON files count only by the text given to `hash_structure`.
    [[nodiscard]] std::uint64_t structure() const { return structure_.value(); }
    void hash_structure(std::string_view text) { structure_.add(text); }

    /// Each file that was asked for, even in vain, as it was then.
    [[nodiscard]] const FileVersions& versions() const { return versions_; }
    /// Readies it for another load, which decodes only the files that have changed. Its digests are then of no use.
    void begin_again();

    /// Makes the fingerprint depend on something that is in no file.
    void hash_input(std::string_view text) { fingerprint_.add(text); }
    /// The same for the structure too.
    void hash_binding(std::string_view text);
    /// Makes both depend on a file that another program reads, which may be of any size or missing.
    void hash_file(const std::filesystem::path& file);

    // These take the JSON string that names the file, and errors start with its place.
    TexturePointer bitmap(const JsonCursor& name);
    /// Decoded at once, with floats for halves.
    std::shared_ptr<const Bitmap> environment_map(const JsonCursor& name);
    /// As `read_ies`.
    TexturePointer light_profile(const JsonCursor& name);
    /// Its mesh for that `auto_fit` is set.
    Model& model(const JsonCursor& name, bool auto_fit);
    const GltfLayout& gltf(const JsonCursor& name);
    /// `names` is one file or a list of them.
    ArraySet arrays(const JsonCursor& names);
    /// As `read_still_mesh`. Equal arrays give the same mesh, also in the next load.
    MeshPointer still_mesh(const ArrayKey& key, const MeshReading& reading);
    /// The same for curves or points.
    std::shared_ptr<const CurveSequence> curves(std::vector<ArrayKey> keys, const CurveReading& reading);
    /// One of those that a program gave with the scene.
    [[nodiscard]] const ArrayMesh::Shape& given_mesh(const JsonCursor& name) const;

    // The same for a file that no scene names.
    TexturePointer bitmap_at(const std::filesystem::path& file);
    Model& model_at(const std::filesystem::path& file, bool auto_fit);
    const GltfLayout& gltf_at(const std::filesystem::path& file);
    /// `request` is as for `UsdReader`.
    const Converted& converted_at(const std::filesystem::path& file, const std::string& request);

    /// As `ViewTransform::in_working_space`. One load has one config.
    TexturePointer converted(const TexturePointer& bitmap, const ViewTransform& config, const std::string& space);

    /// As `find_font`, which is slow.
    const InstalledFont& installed_font(const std::string& pattern);

    [[nodiscard]] SkyCache& skies() { return skies_; }
    [[nodiscard]] const std::shared_ptr<RefinedMeshes>& refined_meshes() const { return refined_meshes_; }

    /// One for each slot. What is missing gets a warning and the default.
    std::vector<Material> own_materials(const Model& model);

private:
    struct KnownBitmap {
        /// The path that first led to it, and how many bitmaps there were then.
        std::filesystem::path file;
        std::size_t number = 0;
        /// Each is null until it is asked for.
        TexturePointer texture;
        std::shared_ptr<const Bitmap> environment_map;
    };

    KnownBitmap& known_bitmap(const std::filesystem::path& file);
    TexturePointer open_texture(const std::filesystem::path& file);

    std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes);
    void check_access(const std::filesystem::path& file, bool is_image,
                      const std::vector<std::filesystem::path>& owners);
    void read_library(const Model& model, const std::filesystem::path& file, std::map<std::string, MtlMaterial>& known);
    /// False if any is missing.
    bool read_libraries(const Model& model, std::map<std::string, MtlMaterial>& known);
    void warn_once(const std::string& warning);

    GivenMeshes given_meshes_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_;
    Fingerprint fingerprint_;
    Fingerprint structure_;
    FileVersions versions_;
    std::vector<std::filesystem::path> files_read_;
    std::vector<std::filesystem::path> unread_files_;
    /// The size of the texture files that this load has read.
    std::uintmax_t texture_bytes_ = 0;
    /// How many textures were missing since the last that was found.
    std::size_t missed_textures_ = 0;
    FileAccess access_;
    PathResolver path_resolver_;
    std::map<std::filesystem::path, KnownBitmap> bitmaps_;
    std::map<std::filesystem::path, Model> models_;
    /// By the path as written, since resolving it asks the file system.
    std::map<std::string, Model*> models_by_spelling_;
    std::map<std::filesystem::path, GltfLayout> gltfs_;
    /// The buffers and images that each of those was read from.
    std::map<std::filesystem::path, std::vector<std::filesystem::path>> gltf_parts_;
    std::map<std::string, const GltfLayout*> gltfs_by_spelling_;
    /// By file and request.
    std::map<std::pair<std::filesystem::path, std::string>, Converted> conversions_;
    /// A stream of frames names new array files all the time, so only those of the last load are kept.
    Generations<std::filesystem::path, ArraySet> array_files_;
    Generations<std::tuple<std::uint64_t, bool, std::size_t>, MeshPointer> still_meshes_;
    Generations<std::pair<std::uint64_t, decltype(CurveReading().parts())>, std::shared_ptr<const CurveSequence>>
        still_curves_;
    std::shared_ptr<RefinedMeshes> refined_meshes_ = std::make_shared<RefinedMeshes>();
    /// By the digests of their files.
    std::map<std::uint64_t, std::weak_ptr<const TextureBitmap>> profiles_;
    std::map<std::pair<TexturePointer, std::string>, TexturePointer> converted_;
    std::map<std::string, InstalledFont> fonts_;
    SkyCache skies_;
};

}  // namespace smear
