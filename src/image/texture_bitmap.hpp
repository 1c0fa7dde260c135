#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "image/mip_map.hpp"

namespace smear {

/// The image of a texture, which is decoded when its texels are first asked for. Safe to share among threads. Whatever
/// decodes it may throw an `InputError` that names the file.
class TextureBitmap {
public:
    /// `header` has the size and channels of what `read` gives. Both are as for `decode_texture`.
    TextureBitmap(const Bitmap& header, std::string name, std::function<std::string()> read);
    explicit TextureBitmap(Bitmap bitmap);

    /// As in `Bitmap`.
    const int width;
    const int height;
    const int channels;

    [[nodiscard]] const BitmapView& decoded() const {
        const BitmapView* view = decoded_.load(std::memory_order_acquire);
        return view != nullptr ? *view : decode(nullptr);
    }
    [[nodiscard]] const MipMap& mip_map(TexelFilter filter) const {
        const MipMap* map = mip_maps_[static_cast<std::size_t>(filter)].load(std::memory_order_acquire);
        return map != nullptr ? *map : reduce(filter);
    }
    /// Decodes it unless another thread is doing so. Threads that will need the same textures share the work that way.
    void offer_to_decode() const {
        if (!is_decoded()) decode_unless_busy();
    }
    [[nodiscard]] bool is_decoded() const { return decoded_.load(std::memory_order_relaxed) != nullptr; }
    /// A loader calls this, so that a small image's faults show at once.
    void decode_if_small(std::vector<std::string>& warnings) const;
    /// Whether its alpha may be below 1. A large image is not decoded to find out.
    [[nodiscard]] bool may_be_clear() const;

    /// Makes all images count as small from now on, for a program that checks scenes.
    static void decode_all_at_load();
    /// The warnings about images that were decoded after their load, since the last call.
    static std::vector<std::string> take_late_warnings();

private:
    const BitmapView& decode(std::vector<std::string>* warnings) const;
    void decode_unless_busy() const;
    const MipMap& reduce(TexelFilter filter) const;

    std::string name_;
    mutable std::function<std::string()> read_;
    mutable std::recursive_mutex mutex_;
    mutable std::unique_ptr<const StoredBitmap> stored_;
    mutable std::array<std::unique_ptr<const MipMap>, 3> own_mip_maps_;
    mutable std::atomic<const BitmapView*> decoded_{nullptr};
    mutable std::array<std::atomic<const MipMap*>, 3> mip_maps_{};
};

using TexturePointer = std::shared_ptr<const TextureBitmap>;

inline TexturePointer shared_texture(Bitmap bitmap) { return std::make_shared<const TextureBitmap>(std::move(bitmap)); }

}  // namespace smear
