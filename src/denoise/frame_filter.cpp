#include "denoise/frame_filter.hpp"

#ifdef SMEAR_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

#include <new>
#include <stdexcept>
#include <utility>

#include "base/cancel.hpp"
#include "smear/error.hpp"

namespace smear {

void require_denoiser() {
    if (can_denoise()) return;
    throw InputError(
        "this smear was built without Open Image Denoise 2, so it cannot denoise; install that library or run "
        "scripts/get-denoiser, and run scripts/build again");
}

FrameFilter::~FrameFilter() = default;

#ifdef SMEAR_HAS_DENOISER

namespace {

/// The network pads an image with black, which tints its corners. So the image is extended by this many mirrored
/// pixels.
constexpr int mirrored_margin = 8;

template <class T>
Grid<T> with_mirrored_margin(const Grid<T>& grid) {
    const auto mirrored = [](int at, int size) {
        const int place = (at + mirrored_margin * (2 * size - 1)) % (2 * size);
        return min(place, 2 * size - 1 - place);
    };
    Grid<T> wider(grid.width + 2 * mirrored_margin, grid.height + 2 * mirrored_margin);
    for_each_pixel(wider, [&](int x, int y) { wider(x, y) = grid(mirrored(x, grid.width), mirrored(y, grid.height)); });
    return wider;
}

}  // namespace

struct FrameFilter::Device {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    /// The filters for colour and for mattes. Each is slow to set up, and quick to reuse at the same image size.
    std::array<oidn::FilterRef, 2> filters;

    oidn::FilterRef new_filter(bool is_matte) {
        // Beyond this it works in tiles, which depend on the picture's size alone.
        constexpr int most_megabytes = 256;
        oidn::FilterRef filter = device.newFilter("RT");
        filter.set("hdr", !is_matte);
        filter.set("srgb", is_matte);
        // Blur and glass leave noise in the feature buffers, and prefiltering them would take three times as long.
        filter.set("cleanAux", false);
#if OIDN_VERSION >= 20300
        // A matte is simple enough for the small network.
        if (is_matte) filter.set("quality", oidn::Quality::Fast);
#endif
        filter.set("maxMemoryMB", most_megabytes);
        filter.setProgressMonitorFunction([](void* /*user*/, double /*done*/) { return !is_cancelled(); });
        return filter;
    }

    void check() {
        const char* message = nullptr;
        const oidn::Error error = device.getError(message);
        throw_if_cancelled();
        if (error == oidn::Error::OutOfMemory) throw std::bad_alloc();
        if (error != oidn::Error::None)
            throw std::runtime_error(std::string("Open Image Denoise failed: ") +
                                     (message != nullptr ? message : "no reason given"));
    }
};

bool can_denoise() { return true; }

FrameFilter::FrameFilter(int threads) : device_(std::make_unique<Device>()) {
    device_->check();
    device_->device.set("numThreads", threads);
    device_->device.set("setAffinity", false);
    device_->device.commit();
    device_->check();
}

Grid<Rgb> FrameFilter::cleaned(const Picture& picture) {
    Grid<Rgb> color = with_mirrored_margin(picture.color);
    {
        Grid<Half3> albedo = with_mirrored_margin(picture.albedo), normal = with_mirrored_margin(picture.normal);
        oidn::FilterRef& kept = device_->filters[picture.key ? 0 : 1];
        oidn::FilterRef filter = kept ? std::exchange(kept, {}) : device_->new_filter(!picture.key);
        filter.setImage("color", color.values.data(), oidn::Format::Float3, color.width, color.height);
        filter.setImage("output", color.values.data(), oidn::Format::Float3, color.width, color.height);
        filter.setImage("albedo", albedo.values.data(), oidn::Format::Half3, color.width, color.height);
        filter.setImage("normal", normal.values.data(), oidn::Format::Half3, color.width, color.height);
        // The library's auto-exposure treats very dim images as black.
        if (picture.key) filter.set("inputScale", middle_grey / *picture.key);
        filter.commit();
        filter.execute();
        device_->check();
        // A large picture hardly notices the set-up, and needs the filter's memory for tracing.
        constexpr std::size_t most_kept_pixels = 1 << 22;
        if (color.values.size() <= most_kept_pixels) kept = std::move(filter);
    }
    Grid<Rgb> clean(picture.color.width, picture.color.height);
    for_each_pixel(clean, [&](int x, int y) { clean(x, y) = color(x + mirrored_margin, y + mirrored_margin); });
    return clean;
}

#else

struct FrameFilter::Device {};

bool can_denoise() { return false; }

FrameFilter::FrameFilter(int /*threads*/) { require_denoiser(); }

Grid<Rgb> FrameFilter::cleaned(const Picture& picture) {
    require_denoiser();
    return picture.color;
}

#endif

}  // namespace smear
