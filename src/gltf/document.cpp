#include "gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gltf/read_structure.hpp"
#include "gltf/uri.hpp"

namespace smear::gltf {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>({"KHR_lights_punctual",
                                                                   "KHR_texture_transform",
                                                                   "KHR_mesh_quantization",
                                                                   "KHR_draco_mesh_compression",
                                                                   "EXT_meshopt_compression",
                                                                   "EXT_texture_webp",
                                                                   "EXT_mesh_gpu_instancing",
                                                                   "KHR_animation_pointer",
                                                                   "KHR_materials_emissive_strength",
                                                                   "KHR_materials_ior",
                                                                   "KHR_materials_specular",
                                                                   "KHR_materials_transmission",
                                                                   "KHR_materials_volume",
                                                                   "KHR_materials_clearcoat",
                                                                   "KHR_materials_sheen",
                                                                   "KHR_materials_unlit",
                                                                   "KHR_materials_pbrSpecularGlossiness",
                                                                   "KHR_materials_anisotropy",
                                                                   "KHR_materials_iridescence",
                                                                   "KHR_materials_dispersion",
                                                                   "KHR_materials_diffuse_transmission",
                                                                   "KHR_materials_variants",
                                                                   "KHR_node_visibility"});

bool is_known(std::string_view extension) {
    return std::ranges::find(known_extensions, extension) != known_extensions.end();
}

/// `JsonDocument` counts its bytes in 32 bits.
std::string_view within_limit(std::string_view json, const std::filesystem::path& file) {
    if (json.size() < std::size_t{1} << 30) return json;
    throw InputError(file.string() + ": its JSON is beyond the limit of 1 GiB; export it as a .glb");
}

void check_gltf_version(const JsonCursor& asset) {
    const JsonCursor version = asset.at("version");
    if (!version.string().starts_with("2."))
        version.fail(fmt::format("glTF version {:.20} is not supported; export it as glTF 2.0", version.string()));
    if (const std::optional<JsonCursor> least = asset.find("minVersion"); least && least->string() != "2.0")
        least->fail(fmt::format("it needs glTF {:.20}, but only 2.0 is supported", least->string()));
}

}  // namespace

void MemoryBudget::spend(std::size_t count, std::size_t bytes_each, const JsonCursor& where) {
    spent_ += static_cast<double>(count) * static_cast<double>(bytes_each);
    if (spent_ <= total_) return;
    where.fail(
        fmt::format("it claims more than its bytes can hold: {:.0f} MiB of memory so far, which is beyond the "
                    "limit of {:.0f} MiB for a file of this size",
                    std::ceil(spent_ / 0x1p20), std::floor(total_ / 0x1p20)));
}

Document::Document(std::string_view bytes, const std::filesystem::path& file, const ReadFile& read, const Warn& warn,
                   const CheckAccess& check)
    : read_(read),
      warn_(warn),
      check_(check),
      container_(open_container(bytes, file.string())),
      json_(file, within_limit(container_.json, file), unused_warnings_) {
    memory.grant_for(bytes.size());
    image_memory.grant_for(bytes.size());
    check_gltf_version(root().at("asset"));
    check_extensions();
    for (const std::string_view name : {"buffers", "images"}) {
        for (const JsonCursor& item : list(name)) {
            if (const std::optional<JsonCursor> uri = item.find("uri")) check_scheme(*uri);
        }
    }
    parse();
}

void Document::check_extensions() {
    for (const JsonCursor& name : list("extensionsRequired")) {
        if (is_known(name.string())) continue;
        name.fail(fmt::format("the file requires the extension {:.80}, which is not supported; export it without",
                              name.string()));
    }
    for (const JsonCursor& name : list("extensionsUsed")) {
        has_pointer_animation_ |= name.string() == "KHR_animation_pointer";
        if (!is_known(name.string()))
            warn_once(name, fmt::format("the extension {:.80} is not supported, and is left out", name.string()));
    }
}

void Document::parse() {
    if (const std::optional<JsonCursor> nodes = root().find("nodes"); nodes && nodes->size() > most_gltf_nodes)
        nodes->fail(fmt::format("{} nodes are beyond the limit of 10^7", nodes->size()));
    parsed_ = read_structure(*this);
}

const std::vector<JsonCursor>& Document::list(std::string_view name) {
    const auto found = lists_.find(name);
    return found != lists_.end() ? found->second : lists_[name] = items_of(root(), name);
}

std::optional<std::string_view> Document::fetch(const JsonCursor& uri, std::string& why_not, bool is_image) {
    if (is_data_uri(uri.string())) {
        const std::vector<unsigned char>& bytes = decoded_uris_.emplace_back(decode_data_uri(uri));
        return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    const std::filesystem::path path = path_of_uri(uri), key = path.lexically_normal();
    if (check_) uri.blaming([&] { check_(path, is_image); });
    if (const auto found = files_.find(key); found != files_.end()) return found->second;
    try {
        const std::string& bytes = files_.emplace(key, read_(path)).first->second;
        memory.grant_for(bytes.size());
        image_memory.grant_for(bytes.size());
        return bytes;
    } catch (const InputError& error) {
        why_not = error.what();
        return std::nullopt;
    }
}

void Document::warn_once(const JsonCursor& where, const std::string& cause) {
    if (warned_.insert(cause).second) warn_(fmt::format("{}: {}", where.location(), cause));
}

}  // namespace smear::gltf
