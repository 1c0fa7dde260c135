#include "denoise/frame_filter.hpp"

#ifdef SMEAR_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

#include <new>
#include <stdexcept>

#include "base/cancel.hpp"
#include "smear/error.hpp"

namespace smear {

void require_denoiser() {
    if (can_denoise()) return;
    throw InputError(
        "this smear was built without Open Image Denoise 2, so it cannot denoise; install that library, or put "
        "micromamba, mamba or conda on the PATH, and run scripts/build again");
}

FrameFilter::~FrameFilter() = default;

#ifdef SMEAR_HAS_DENOISER

struct FrameFilter::Device {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);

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

void FrameFilter::clean(const Picture& picture) {
    // Beyond this it works in tiles, which depend on the picture's size alone.
    constexpr int most_megabytes = 256;
    oidn::FilterRef filter = device_->device.newFilter("RT");
    const auto set = [&](const char* name, const void* pixels, oidn::Format format) {
        filter.setImage(name, const_cast<void*>(pixels), format, picture.width, picture.height);
    };
    set("color", picture.color.data(), oidn::Format::Float3);
    set("output", picture.color.data(), oidn::Format::Float3);
    set("albedo", picture.albedo.data(), oidn::Format::Half3);
    set("normal", picture.normal.data(), oidn::Format::Half3);
    filter.set("hdr", !picture.is_matte);
    filter.set("srgb", picture.is_matte);
#if OIDN_VERSION >= 20300
    // A matte is simple enough for the small network.
    if (picture.is_matte) filter.set("quality", oidn::Quality::Fast);
#endif
    filter.set("maxMemoryMB", most_megabytes);
    filter.setProgressMonitorFunction([](void* /*user*/, double /*done*/) { return !is_cancelled(); });
    filter.commit();
    filter.execute();
    device_->check();
}

#else

struct FrameFilter::Device {};

bool can_denoise() { return false; }

FrameFilter::FrameFilter(int /*threads*/) { require_denoiser(); }

void FrameFilter::clean(const Picture& /*picture*/) { require_denoiser(); }

#endif

}  // namespace smear
