#pragma once

#include <tiny_gltf.h>

#include <list>
#include <map>
#include <set>

#include "gltf/container.hpp"
#include "gltf/json_values.hpp"
#include "gltf/read_gltf.hpp"

namespace smear::gltf {

/// The most that one accessor or compressed buffer may unpack to.
inline constexpr std::size_t most_unpacked_bytes = std::size_t{4} << 30;

/// The limit on nodes, in which each EXT_mesh_gpu_instancing instance counts as one.
inline constexpr std::size_t most_gltf_nodes = 10'000'000;

/// The memory that a file may claim, which grows with its size. Sharing, compression and sparse accessors would
/// otherwise let a few bytes ask for any amount of it, and of time.
class MemoryBudget {
public:
    MemoryBudget(double free_mebibytes, double per_byte) : total_(free_mebibytes * 0x1p20), per_byte_(per_byte) {}

    void grant_for(std::size_t file_bytes) { total_ += per_byte_ * static_cast<double>(file_bytes); }
    /// Call it before making `count` things of that size.
    void spend(std::size_t count, std::size_t bytes_each, const JsonCursor& where);

private:
    double total_;
    double per_byte_;
    double spent_ = 0;
};

/// An open glTF 2.0 file whose required extensions are all known.
class Document {
public:
    /// The arguments must outlive it.
    Document(std::string_view bytes, const std::filesystem::path& file, const ReadFile& read, const Warn& warn,
             const CheckAccess& check);

    [[nodiscard]] JsonCursor root() const { return json_.root(); }
    /// One of the lists at the top, such as "nodes". `name` must outlive the document.
    const std::vector<JsonCursor>& list(std::string_view name);
    /// `value` as an index into that list.
    std::uint32_t index(const JsonCursor& value, std::string_view name) {
        return index_in(value, list(name).size(), name);
    }
    /// As `read_structure` describes it.
    [[nodiscard]] const tinygltf::Model& parsed() const { return parsed_; }
    [[nodiscard]] const std::optional<std::string_view>& binary_chunk() const { return container_.binary; }
    [[nodiscard]] bool has_pointer_animation() const { return has_pointer_animation_; }

    /// The bytes of a data URI or file, which last as long as the document. Nothing if it is a file that cannot be
    /// read, and then `why_not` has the reason. Throws `InputError` for a file that the model may not read.
    std::optional<std::string_view> fetch(const JsonCursor& uri, std::string& why_not, bool is_image = false);

    /// Names only the first place that has this cause.
    void warn_once(const JsonCursor& where, const std::string& cause);

    /// Images have a larger budget, since a flat image compresses far better than any geometry.
    MemoryBudget memory{256, 512};
    MemoryBudget image_memory{1024, 2048};

private:
    void check_extensions();
    void parse();

    const ReadFile& read_;
    const Warn& warn_;
    const CheckAccess& check_;
    Container container_;
    std::vector<std::string> unused_warnings_;
    JsonDocument json_;
    tinygltf::Model parsed_;
    bool has_pointer_animation_ = false;
    std::map<std::string_view, std::vector<JsonCursor>> lists_;
    std::map<std::filesystem::path, std::string> files_;
    std::list<std::vector<unsigned char>> decoded_uris_;
    std::set<std::string> warned_;
};

}  // namespace smear::gltf
