#include "image/view_transform.hpp"

#include <OpenColorIO/OpenColorIO.h>

#include <mutex>
#include <sstream>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace ocio = OCIO_NAMESPACE;

class OcioTransform final : public ViewTransform {
public:
    explicit OcioTransform(ocio::ConstProcessorRcPtr processor)
        : processor_(std::move(processor)), on_cpu_(processor_->getDefaultCPUProcessor()) {}

    [[nodiscard]] Rgb apply(Rgb color) const override {
        std::array<float, 4> channels{color.x, color.y, color.z, 1};
        on_cpu_->applyRGBA(channels.data());
        return {channels[0], channels[1], channels[2]};
    }

    [[nodiscard]] const std::string& text() const override {
        std::call_once(has_text_, [this] {
            std::ostringstream stream;
            const ocio::GroupTransformRcPtr steps = processor_->createGroupTransform();
            // Without an id of ours, the library would write one that differs from run to run.
            steps->getFormatMetadata().setID("smear");
            steps->write(ocio::Config::CreateRaw(), "Color Transform Format", stream);
            text_ = std::move(stream).str();
        });
        return text_;
    }

private:
    ocio::ConstProcessorRcPtr processor_;
    ocio::ConstCPUProcessorRcPtr on_cpu_;
    mutable std::once_flag has_text_;
    mutable std::string text_;
};

/// `make` is given the file's absolute path, and returns a processor.
template <class Make>
std::shared_ptr<const ViewTransform> transform_from(const std::filesystem::path& file, const Make& make) try {
    // The library remembers files by their names, even after they change.
    ocio::ClearAllCaches();
    return std::make_shared<const OcioTransform>(make(std::filesystem::absolute(file).c_str()));
} catch (const ocio::Exception& error) {
    throw InputError(file.string() + ": " + error.what());
}

}  // namespace

std::shared_ptr<const ViewTransform> ViewTransform::of_lut(const std::filesystem::path& file) {
    return transform_from(file, [](const char* path) {
        const ocio::FileTransformRcPtr lut = ocio::FileTransform::Create();
        lut->setSrc(path);
        lut->setInterpolation(ocio::INTERP_BEST);
        return ocio::Config::CreateRaw()->getProcessor(lut);
    });
}

std::shared_ptr<const ViewTransform> ViewTransform::of_config(const std::filesystem::path& file,
                                                              const ViewChoice& choice) {
    return transform_from(file, [&](const char* path) {
        const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(path);
        const std::string display = choice.display.empty() ? config->getDefaultDisplay() : choice.display;
        const ocio::DisplayViewTransformRcPtr view = ocio::DisplayViewTransform::Create();
        view->setSrc(ocio::ROLE_SCENE_LINEAR);
        view->setDisplay(display.c_str());
        view->setView(choice.view.empty() ? config->getDefaultView(display.c_str()) : choice.view.c_str());
        const ocio::LegacyViewingPipelineRcPtr pipeline = ocio::LegacyViewingPipeline::Create();
        pipeline->setDisplayViewTransform(view);
        pipeline->setLooksOverrideEnabled(!choice.look.empty());
        pipeline->setLooksOverride(choice.look.c_str());
        return pipeline->getProcessor(config);
    });
}

std::shared_ptr<const ViewTransform> ViewTransform::of_text(const std::string& text) {
    if (text.empty()) return nullptr;
    const ScratchFolder folder;
    write_file(folder.path() / "view.ctf", text);
    return of_lut(folder.path() / "view.ctf");
}

}  // namespace smear
