#include "assets/assets.hpp"

#include <fmt/core.h>

#include <fstream>
#include <unordered_set>
#include <utility>

#include "assets/texture_files.hpp"
#include "base/files.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "formats/other_models.hpp"
#include "gltf/read_gltf.hpp"
#include "image/image_file.hpp"
#include "image/view_transform.hpp"
#include "smear/error.hpp"

#include "formats/ies.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// One name for all spellings of a file.
fs::path identity_of(const fs::path& file) {
    std::error_code error;
    const fs::path resolved = fs::canonical(file, error);
    return error ? file : resolved;
}

}  // namespace

std::string Assets::read_bytes(const fs::path& file, std::size_t max_bytes) {
    versions_.note(file);
    std::string bytes = read_file(file, max_bytes);
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError(file.string() + ": is only a Git LFS pointer; fetch the file itself with git lfs pull");
    fingerprint_.add(bytes);
    files_read_.push_back(file);
    return bytes;
}

std::string Assets::read(const fs::path& file, std::size_t max_bytes) {
    std::string bytes = read_bytes(file, max_bytes);
    structure_.add(bytes);
    return bytes;
}

std::string Assets::read_json(const fs::path& file) { return read_bytes(file, JsonDocument::max_bytes); }

void Assets::check_access(const fs::path& file, bool is_image, const std::vector<fs::path>& owners) {
    versions_.note(file);
    // Exporters leave paths from their own machines, and such an image is merely missing here.
    if (std::error_code ignored; is_image && !fs::exists(file, ignored)) return;
    access_.check(file, is_image, owners);
}

void Assets::hash_binding(std::string_view text) {
    fingerprint_.add(text);
    structure_.add(text);
}

void Assets::hash_file(const fs::path& file) {
    versions_.note(file);
    std::ifstream stream;
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) stream.open(file, std::ios::binary);
    std::string chunk(std::size_t{1} << 20, '\0');
    do {
        throw_if_cancelled();
        stream.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
        hash_binding(std::string_view(chunk).substr(0, static_cast<std::size_t>(stream.gcount())));
    } while (stream);
}

void Assets::hash_unread_files() {
    for (const std::uint64_t digest : digests_of_files(std::exchange(unread_files_, {})))
        hash_binding(std::to_string(digest));
}

void Assets::begin_again() {
    unread_files_.clear();
    texture_bytes_ = 0;
    still_meshes_.turn_over();
    still_curves_.turn_over();
    skies_.turn_over();
    converted_.clear();
    for (const auto& entry : array_files_.turn_over()) versions_.forget(entry.first);
    for (const fs::path& file : versions_.changed()) {
        versions_.note(file);
        if (array_files_.erase(file)) versions_.forget(file);
        const fs::path identity = identity_of(file);
        bitmaps_.erase(identity);
        models_.erase(identity);
        std::erase_if(gltfs_, [&](const auto& entry) {
            return entry.first == identity || std::ranges::count(gltf_parts_[entry.first], file) > 0;
        });
        std::erase_if(conversions_, [&](const auto& entry) {
            if (!entry.second.files.contains(file)) return false;
            // Its scratch files go with it, which is no change for anyone to notice.
            versions_.forget_below(entry.second.reader->folder());
            return true;
        });
    }
    for (auto& entry : conversions_) entry.second.is_admitted = false;
    models_by_spelling_.clear();
    gltfs_by_spelling_.clear();
    access_ = {};
    path_resolver_ = {};
    files_read_.clear();
    warnings_.clear();
    warned_.clear();
}

std::vector<std::string> Assets::unique_warnings() const {
    std::unordered_set<std::string_view> given;
    std::vector<std::string> unique;
    for (const std::string& warning : warnings_) {
        if (given.insert(warning).second) unique.push_back(warning);
    }
    return unique;
}

void Assets::warn_once(const std::string& warning) {
    if (warned_.insert(warning).second) warnings_.push_back(warning);
}

Assets::KnownBitmap& Assets::known_bitmap(const fs::path& file) {
    // The fingerprint hashes only bytes, in the order of reading. A missing texture or a symbolic link can bind the
    // same bytes to other slots, so those two cases are hashed too. Hashing every binding would change the fingerprints
    // of stored renders.
    if (missed_textures_ > 0) hash_binding(fmt::format("{} missing", std::exchange(missed_textures_, 0)));
    KnownBitmap& known =
        bitmaps_.try_emplace(identity_of(file), KnownBitmap{file.lexically_normal(), bitmaps_.size()}).first->second;
    if (known.file != file.lexically_normal()) hash_binding(fmt::format("bitmap {}", known.number));
    return known;
}

TexturePointer Assets::open_texture(const fs::path& file) {
    // Files are read at once, and kept as they are, until they come to this much. Small ones always are.
    constexpr std::uintmax_t most_bytes_kept = 64 << 20, small_file = 1 << 16;
    std::error_code no_size;
    const std::uintmax_t size = fs::file_size(file, no_size);
    if (no_size || size <= small_file || texture_bytes_ + size <= most_bytes_kept) {
        std::string bytes = read(file);
        texture_bytes_ += bytes.size();
        const Bitmap shape = bitmap_shape(bytes, file.string());
        return std::make_shared<const TextureBitmap>(shape, file.string(), [kept = std::move(bytes)] { return kept; });
    }
    versions_.note(file);
    files_read_.push_back(file);
    unread_files_.push_back(file);
    return open_texture_file(file);
}

TexturePointer Assets::bitmap_at(const fs::path& file) {
    KnownBitmap& known = known_bitmap(file);
    if (known.texture) return known.texture;
    const TexturePointer texture = open_texture(file);
    texture->decode_if_small(warnings_);
    return known.texture = texture;
}

std::shared_ptr<const Bitmap> Assets::environment_map(const JsonCursor& name) {
    const fs::path file = name.path();
    return name.blaming([&] {
        std::shared_ptr<const Bitmap>& map = known_bitmap(file).environment_map;
        if (!map) map = std::make_shared<const Bitmap>(decode_bitmap(read(file), file.string(), &warnings_));
        return map;
    });
}

TexturePointer Assets::bitmap(const JsonCursor& name) {
    const fs::path file = name.path();
    return name.blaming([&] { return bitmap_at(file); });
}

TexturePointer Assets::converted(const TexturePointer& bitmap, const ViewTransform& config, const std::string& space) {
    TexturePointer& known = converted_[{bitmap, space}];
    if (!known) known = shared_texture(config.in_working_space(bitmap->decoded(), space));
    return known;
}

TexturePointer Assets::light_profile(const JsonCursor& name) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    const fs::path file = name.path();
    return name.blaming([&] {
        const std::string text = read(file, most_bytes);
        Fingerprint digest;
        digest.add(text);
        std::weak_ptr<const TextureBitmap>& known = profiles_[digest.value()];
        TexturePointer profile = known.lock();
        if (!profile) known = profile = shared_texture(read_ies(text, file.string()));
        return profile;
    });
}

Assets::Model& Assets::model(const JsonCursor& name, bool auto_fit) {
    const fs::path file = name.path();
    if (std::error_code ignored; name.string().find("##") != std::string_view::npos && !fs::exists(file, ignored))
        name.fail(R"(a sequence of meshes needs its numbers too, as in "frames": "1-48")");
    const std::size_t known = models_.size();
    Model& model = *name.blaming([&] { return &model_at(file, auto_fit); });
    if (models_.size() > known && model.meshes[auto_fit ? 1 : 0]->triangles.empty())
        name.warn(file.string() + " has no faces with any area, so nothing of it will show");
    return model;
}

Assets::Model& Assets::model_at(const fs::path& file, bool auto_fit) {
    Model*& model = models_by_spelling_[file.string()];
    if (model == nullptr) model = &models_[identity_of(file)];
    MeshPointer &wanted = model->meshes[auto_fit ? 1 : 0], &as_it_is = model->meshes[0];
    if (wanted) return *model;

    // Fitting loses the file's own coordinates, so a file that is used fitted and then as it is has to be read again.
    Mesh mesh = as_it_is ? *as_it_is : [&] {
        const std::string bytes = read(file);
        refuse_other_models(bytes, file);
        ObjFile obj = parse_obj(bytes, file.string(), warner());
        model->file = file;
        model->slots = std::move(obj.slots);
        model->libraries = std::move(obj.libraries);
        return std::move(obj.mesh);
    }();
    if (auto_fit) fit_to_unit_cube(mesh);
    wanted = std::make_shared<const Mesh>(std::move(mesh));
    return *model;
}

const Assets::Converted& Assets::converted_at(const fs::path& file, const std::string& request) {
    auto found = conversions_.find({file, request});
    if (found == conversions_.end()) {
        versions_.note(file);
        Converted made{std::make_shared<UsdReader>(file, request), nullptr, {file}};
        made.scene = std::make_unique<JsonDocument>(file, made.reader->scene(), warnings_);
        found = conversions_.emplace(std::pair(file, request), std::move(made)).first;
        hash_binding(request);
    }
    Converted& own = found->second;
    if (own.is_admitted) return own;
    for (const JsonCursor& used : own.scene->root().at("files").members()) {
        const fs::path part(used.key());
        own.files.insert(part);
        check_access(part, used.boolean(), {file});
        if (!used.boolean()) hash_file(part);
    }
    for (const JsonCursor& warning : own.scene->root().at("warnings").items())
        warn_once(fmt::format("{}: {}", file.string(), warning.string()));
    own.is_admitted = true;
    return own;
}

ArraySet Assets::arrays(const JsonCursor& names) {
    ArraySet all;
    if (names.is_array() && names.size() == 0) names.fail("needs at least one file");
    for (const JsonCursor& name : names.is_array() ? names.items() : std::vector{names}) {
        const fs::path file = name.path();
        const ArraySet& own = array_files_.get(file, [&] {
            versions_.note(file);
            return ArraySet{name.blaming([&] { return open_npz(file); }), file.string()};
        });
        hash_binding(std::to_string(own.digest()));
        all.add(own);
    }
    return all;
}

MeshPointer Assets::still_mesh(const ArrayKey& key, const MeshReading& reading) {
    return still_meshes_.get(
        {key.arrays->digest(), reading.smooth, key.arrays->find("material_indices") != nullptr ? reading.materials : 0},
        [&] { return std::make_shared<const Mesh>(read_still_mesh(key, reading)); });
}

std::shared_ptr<const CurveSequence> Assets::curves(std::vector<ArrayKey> keys, const CurveReading& reading) {
    const auto read = [&] { return curve_sequence_of(std::move(keys), reading); };
    return keys.size() > 1 ? read() : still_curves_.get({keys.front().arrays->digest(), reading.parts()}, read);
}

const InstalledFont& Assets::installed_font(const std::string& pattern) {
    const auto known = fonts_.find(pattern);
    return (known != fonts_.end() ? known : fonts_.emplace(pattern, find_font(pattern)).first)->second;
}

const ArrayMesh::Shape& Assets::given_mesh(const JsonCursor& name) const {
    if (const auto found = given_meshes_.find(std::string(name.string())); found != given_meshes_.end())
        return found->second.shape();
    std::vector<std::string_view> known;
    known.reserve(given_meshes_.size());
    for (const auto& entry : given_meshes_) known.emplace_back(entry.first);
    name.fail(fmt::format(
        R"(no mesh is named "{}"; {})", name.string(),
        known.empty() ? R"(only a program can give meshes with a scene, and arrays in a file are named by "file")"
                      : suggest(name.string(), known)));
}

const GltfLayout& Assets::gltf(const JsonCursor& name) {
    const fs::path file = name.path();
    return *name.blaming([&] { return &gltf_at(file); });
}

const GltfLayout& Assets::gltf_at(const fs::path& file) {
    const GltfLayout*& layout = gltfs_by_spelling_[file.string()];
    if (layout != nullptr) return *layout;
    const fs::path identity = identity_of(file);
    if (!gltfs_.contains(identity)) {
        const std::string bytes = read(file);
        if (!is_gltf(bytes)) refuse_as_gltf(bytes, file);
        std::vector<fs::path>& parts = gltf_parts_[identity] = {};
        const ReadFile read_part = [&](const fs::path& part) { return read(parts.emplace_back(part)); };
        const CheckAccess check = [&](const fs::path& part, bool is_image) { check_access(part, is_image, {file}); };
        gltfs_.try_emplace(identity, file, read_gltf(bytes, file, read_part, warner(), check));
    }
    return *(layout = &gltfs_.at(identity));
}

void Assets::read_library(const Model& model, const fs::path& file, std::map<std::string, MtlMaterial>& known) {
    std::set<std::string_view> wanted;
    for (const ObjSlot& slot : model.slots) wanted.insert(without_comment(slot.material));
    const auto find_bitmap = [&](const std::string& written) -> TexturePointer {
        if (const std::optional<fs::path> found = path_resolver_.find(file.parent_path(), written)) {
            Place(file.string()).blaming("", [&] { check_access(*found, true, {model.file, file}); });
            return bitmap_at(*found);
        }
        warn_once(fmt::format("{}: the texture {} is missing, and is left out", file.string(), written));
        ++missed_textures_;
        return nullptr;
    };
    known.merge(parse_mtl(
        read(file), file.string(), [&](const std::string& name) { return wanted.contains(without_comment(name)); },
        find_bitmap, warner()));
}

bool Assets::read_libraries(const Model& model, std::map<std::string, MtlMaterial>& known) {
    const fs::path folder = model.file.parent_path();
    bool all_found = true;
    for (const std::string& written : model.libraries) {
        std::vector<std::string_view> names = split(without_comment(written), " ");
        const auto is_library = [](std::string_view name) { return name.empty() || extension_of(name) == ".mtl"; };
        if (path_resolver_.find(folder, written) || !std::ranges::all_of(names, is_library)) names = {written};
        for (const std::string_view name : names) {
            if (const std::optional<fs::path> file = path_resolver_.find(folder, name)) {
                Place(model.file.string()).blaming("", [&] { check_access(*file, false, {model.file}); });
                read_library(model, *file, known);
            } else if (!name.empty()) {
                warn_once(fmt::format("{}: the material library {} is missing, so its materials are grey",
                                      model.file.string(), name));
                all_found = false;
            }
        }
    }
    return all_found;
}

std::vector<Material> Assets::own_materials(const Model& model) {
    std::map<std::string, MtlMaterial> known;
    const bool all_found = read_libraries(model, known);
    // A name that has no exact match may differ by a comment.
    for (const auto& [name, material] : known) known.emplace(without_comment(name), material);

    std::vector<Material> materials;
    for (const auto& [name, has_colors] : model.slots) {
        auto found = known.find(name);
        if (found == known.end()) found = known.find(std::string(without_comment(name)));
        if (found == known.end() && all_found && !name.empty())
            warn_once(fmt::format(R"({}: no library has the material "{}", so it is grey)", model.file.string(), name));
        Material& material = materials.emplace_back(found != known.end() ? found->second.material : default_material);
        material.name = name;
        if (has_colors && material.albedo_texture) {
            // A scan that has both holds the same colours in each.
            warn_once(model.file.string() + ": vertex colours are left out where a material has map_Kd");
        } else if (has_colors) {
            material.vertex_colors = true;
            if (found == known.end() || !found->second.has_color) material.albedo = Vec3d::all(1);
        }
    }
    if (materials.empty()) materials.push_back(default_material);
    return materials;
}

}  // namespace smear
