#pragma once

#include <cstddef>

#include "image/bitmap.hpp"

namespace smear {

/// The bytes of texels that all `StoredBitmap`s may hold in memory: SMEAR_TEXTURE_MEMORY megabytes, or else 1,024.
/// Throws `InputError` if that is no number.
std::size_t texture_memory_budget();

/// A bitmap's texels, in memory if they fit in what is left of the budget. Otherwise they go to a nameless temporary
/// file, from which the system reads only the pages that are looked at, and may drop them again.
class StoredBitmap {
public:
    explicit StoredBitmap(Bitmap bitmap, std::size_t budget = texture_memory_budget());
    StoredBitmap(const StoredBitmap&) = delete;
    StoredBitmap& operator=(const StoredBitmap&) = delete;
    ~StoredBitmap();

    [[nodiscard]] const BitmapView& view() const { return view_; }
    [[nodiscard]] bool is_in_file() const { return mapping_ != nullptr; }
    /// Gives back the memory of the file's pages that have been read so far.
    void drop_pages() const;

private:
    Bitmap bitmap_;
    BitmapView view_;
    std::size_t size_ = 0;
    void* mapping_ = nullptr;
};

}  // namespace smear
