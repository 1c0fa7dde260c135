#include "image/texture_bitmap.hpp"

#include <utility>

#include "image/image_file.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::atomic<bool> all_are_small{false};
std::mutex late_warnings_mutex;
std::vector<std::string> late_warnings;

}  // namespace

TextureBitmap::TextureBitmap(const Bitmap& header, std::string name, std::function<std::string()> read)
    : width(header.width),
      height(header.height),
      channels(header.channels),
      name_(std::move(name)),
      read_(std::move(read)) {}

TextureBitmap::TextureBitmap(Bitmap bitmap)
    : width(bitmap.width),
      height(bitmap.height),
      channels(bitmap.channels),
      stored_(std::make_unique<const StoredBitmap>(std::move(bitmap))),
      decoded_(&stored_->view()) {}

const BitmapView& TextureBitmap::decode(std::vector<std::string>* warnings) const {
    const std::scoped_lock lock(mutex_);
    if (stored_) return stored_->view();
    std::vector<std::string> late;
    Bitmap bitmap = decode_texture(read_(), name_, warnings != nullptr ? *warnings : late);
    if (bitmap.width != width || bitmap.height != height)
        throw InputError(name_ + ": a damaged image, whose size is not that in its header");
    stored_ = std::make_unique<const StoredBitmap>(std::move(bitmap));
    read_ = nullptr;
    decoded_.store(&stored_->view(), std::memory_order_release);
    const std::scoped_lock other_lock(late_warnings_mutex);
    late_warnings.insert(late_warnings.end(), late.begin(), late.end());
    return stored_->view();
}

void TextureBitmap::decode_unless_busy() const {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) decode(nullptr);
}

void TextureBitmap::decode_if_small(std::vector<std::string>& warnings) const {
    constexpr int most_texels = 512 * 512;
    if (all_are_small || width * height <= most_texels) decode(&warnings);
}

bool TextureBitmap::may_be_clear() const {
    constexpr int most_texels_looked_at = 2048 * 2048;
    return channels % 2 == 0 && (width * height > most_texels_looked_at || !decoded().is_solid);
}

const MipMap& TextureBitmap::reduce(TexelFilter filter) const {
    const auto index = static_cast<std::size_t>(filter);
    const std::scoped_lock lock(mutex_);
    if (!own_mip_maps_[index]) {
        own_mip_maps_[index] = std::make_unique<const MipMap>(decoded(), filter);
        stored_->drop_pages();
    }
    mip_maps_[index].store(own_mip_maps_[index].get(), std::memory_order_release);
    return *own_mip_maps_[index];
}

void TextureBitmap::decode_all_at_load() { all_are_small = true; }

std::vector<std::string> TextureBitmap::take_late_warnings() {
    const std::scoped_lock lock(late_warnings_mutex);
    return std::exchange(late_warnings, {});
}

}  // namespace smear
