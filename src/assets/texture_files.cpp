#include "assets/texture_files.hpp"

#include <tbb/parallel_for.h>

#include <fstream>

#include "base/file_versions.hpp"
#include "base/files.hpp"
#include "base/fingerprint.hpp"
#include "image/image_file.hpp"

namespace smear {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 18;

/// Fewer bytes at the end of the file.
std::string_view next_piece(std::ifstream& stream, std::string& piece) {
    throw_if_cancelled();
    piece.resize(piece_bytes);
    stream.read(piece.data(), piece_bytes);
    return std::string_view(piece).substr(0, static_cast<std::size_t>(stream.gcount()));
}

Bitmap shape_in(const std::filesystem::path& file) try {
    std::ifstream stream(file, std::ios::binary);
    std::string piece;
    return bitmap_shape(next_piece(stream, piece), file.string());
} catch (const InputError&) {
    // A TIFF may have its header at its end.
    return bitmap_shape(read_file(file), file.string());
}

std::uint64_t digest_of_file(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string piece;
    // Eight chains of multiplications overlap, where one would take longer than reading does.
    using Words = std::array<std::uint64_t, 8>;
    std::array<Fingerprint, Words().size()> chains;
    Fingerprint whole;
    do {
        std::string_view rest = next_piece(stream, piece);
        for (Words words; rest.size() >= sizeof words; rest.remove_prefix(sizeof words)) {
            std::memcpy(&words, rest.data(), sizeof words);
#pragma GCC unroll 8
            for (std::size_t k = 0; k < words.size(); ++k) chains[k].add_word(words[k]);
        }
        whole.add(rest);
    } while (stream);
    for (const Fingerprint& chain : chains) whole.add_word(chain.value());
    return whole.value();
}

}  // namespace

TexturePointer open_texture_file(const std::filesystem::path& file) {
    const std::filesystem::path whole_path = absolute(file);
    FileVersions version;
    version.note(whole_path);
    return std::make_shared<const TextureBitmap>(shape_in(file), file.string(), [whole_path, version] {
        std::string bytes = read_file(whole_path);
        if (!version.changed().empty())
            throw InputError(whole_path.string() + ": has changed since the scene was loaded");
        return bytes;
    });
}

std::vector<std::uint64_t> digests_of_files(std::span<const std::filesystem::path> files) {
    std::vector<std::uint64_t> digests(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) { digests[i] = digest_of_file(files[i]); });
    return digests;
}

}  // namespace smear
