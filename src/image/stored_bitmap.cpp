#include "image/stored_bitmap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::atomic<std::size_t> bytes_in_memory{0};

/// Null if there is no room on disk.
void* mapped_copy(std::span<const std::byte> bytes) {
    std::error_code error;
    std::string name = (std::filesystem::temp_directory_path(error) / "smear-texels-XXXXXX").string();
    const int file = error ? -1 : mkstemp(name.data());
    if (file < 0) return nullptr;
    unlink(name.c_str());
    std::span<const std::byte> rest = bytes;
    for (ssize_t count = 0; !rest.empty() && (count = write(file, rest.data(), rest.size())) > 0;)
        rest = rest.subspan(static_cast<std::size_t>(count));
    void* const mapping = rest.empty() ? mmap(nullptr, bytes.size(), PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return mapping != MAP_FAILED ? mapping : nullptr;
}

}  // namespace

std::size_t texture_memory_budget() {
    const char* given = std::getenv("SMEAR_TEXTURE_MEMORY");
    const std::string_view text = given != nullptr && *given != 0 ? given : "1024";
    std::uint32_t megabytes = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), megabytes);
    if (error != std::errc() || end != text.end())
        throw InputError("SMEAR_TEXTURE_MEMORY is " + json_quote(text) +
                         ", but it must be a whole number of megabytes");
    return std::size_t{megabytes} << 20;
}

StoredBitmap::StoredBitmap(Bitmap bitmap, std::size_t budget) : bitmap_(std::move(bitmap)), view_(bitmap_) {
    // A file for each of thousands of small bitmaps would run out of mappings.
    constexpr std::size_t least_for_a_file = std::size_t{1} << 20;
    const auto bytes = std::visit([](auto codes) { return std::as_bytes(codes); }, view_.texels);
    size_ = bytes.size();
    if ((bytes_in_memory += size_) <= budget || size_ < least_for_a_file) return;
    mapping_ = mapped_copy(bytes);
    if (mapping_ == nullptr) return;
    bytes_in_memory -= size_;
    std::visit(
        [this]<class Code>(std::span<Code>& codes) {
            codes = {static_cast<Code*>(mapping_), codes.size()};
        },
        view_.texels);
    bitmap_ = {};
}

void StoredBitmap::drop_pages() const {
    if (mapping_ != nullptr) madvise(mapping_, size_, MADV_DONTNEED);
}

StoredBitmap::~StoredBitmap() {
    if (mapping_ != nullptr) {
        munmap(mapping_, size_);
    } else {
        bytes_in_memory -= size_;
    }
}

}  // namespace smear
