#include "image/view_transform.hpp"

#include <OpenColorIO/OpenColorIO.h>
#include <tbb/parallel_for.h>

#include <mutex>
#include <regex>
#include <sstream>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "image/cube_text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace ocio = OCIO_NAMESPACE;

/// The id in a transform's text also holds its signal.
std::string id_for(const DisplaySignal& signal) {
    return signal.name == "srgb" ? "smear" : "smear " + std::string(signal.name);
}

/// Configs name their displays after the standards, as in "Rec.1886 Rec.709 - Display" and "Rec.2100-PQ".
const DisplaySignal& signal_named_in(const std::string& display) {
    static constexpr auto patterns = std::to_array<std::pair<const char*, std::size_t>>(
        {{"hlg", 5}, {"pq|2084", 4}, {"2020", 3}, {"p3", 2}, {"srgb", 0}, {"1886|709", 1}});
    for (const auto& [pattern, number] : patterns) {
        if (std::regex_search(display, std::regex(pattern, std::regex::icase))) return display_signals[number];
    }
    return display_signals[0];
}

class OcioTransform final : public ViewTransform {
public:
    /// `config` may be null.
    OcioTransform(ocio::ConstProcessorRcPtr processor, const DisplaySignal& signal, ocio::ConstConfigRcPtr config)
        : processor_(std::move(processor)),
          on_cpu_(processor_->getDefaultCPUProcessor()),
          signal_(signal),
          config_(std::move(config)) {}

    [[nodiscard]] const DisplaySignal& signal() const override { return signal_; }
    [[nodiscard]] bool has_config() const override { return config_ != nullptr; }
    [[nodiscard]] std::string working_space() const override {
        return config_->getCanonicalName(ocio::ROLE_SCENE_LINEAR);
    }

    [[nodiscard]] Bitmap in_working_space(const BitmapView& bitmap, const std::string& space) const override try {
        const ocio::ConstCPUProcessorRcPtr convert =
            config_->getProcessor(space.c_str(), ocio::ROLE_SCENE_LINEAR)->getDefaultCPUProcessor();
        const std::size_t row_size = std::size_t{4} * bitmap.width;
        std::vector<float> texels(row_size * bitmap.height);
        tbb::parallel_for(0, bitmap.height, [&](int y) {
            float* row = &texels[row_size * y];
            for (int x = 0; x < bitmap.width; ++x) {
                const auto [color, alpha] = texel_of(bitmap, x, y, false);
                std::ranges::copy(std::array{color.x, color.y, color.z, alpha}, row + std::ptrdiff_t{4} * x);
            }
            ocio::PackedImageDesc pixels(row, bitmap.width, 1, 4);
            convert->apply(pixels);
            for (float& value : std::span(row, row_size))
                value = value > 0 ? min(value, std::numeric_limits<float>::max()) : 0;
        });
        return {bitmap.width, bitmap.height, 4, std::move(texels), bitmap.is_solid};
    } catch (const ocio::Exception& error) {
        throw InputError(error.what());
    }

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
            steps->getFormatMetadata().setID(id_for(signal_).c_str());
            steps->write(ocio::Config::CreateRaw(), "Color Transform Format", stream);
            text_ = std::move(stream).str();
        });
        return text_;
    }

private:
    ocio::ConstProcessorRcPtr processor_;
    ocio::ConstCPUProcessorRcPtr on_cpu_;
    const DisplaySignal& signal_;
    ocio::ConstConfigRcPtr config_;
    mutable std::once_flag has_text_;
    mutable std::string text_;
};

/// `make` is given the absolute path of `source`, which is `file` or a copy of it, and returns the transform.
template <class Make>
std::shared_ptr<const ViewTransform> transform_from(const std::filesystem::path& file,
                                                    const std::filesystem::path& source, const Make& make) {
    const std::string path = std::filesystem::absolute(source).string(), name = file.string();
    try {
        // The library remembers files by their names, even after they change.
        ocio::ClearAllCaches();
        return make(path.c_str());
    } catch (const ocio::Exception& error) {
        std::string cause = error.what();
        for (std::size_t at = 0; (at = cause.find(path, at)) != std::string::npos; at += name.size())
            cause.replace(at, path.size(), name);
        throw InputError(name + ": " + cause);
    }
}

}  // namespace

std::shared_ptr<const ViewTransform> ViewTransform::of_lut(const std::filesystem::path& file,
                                                           const DisplaySignal* signal) {
    std::optional<ScratchFolder> folder;
    std::filesystem::path source = file;
    if (extension_of(file) == ".cube") {
        source = folder.emplace().path() / file.filename();
        write_file(source, plain_cube_text(read_file(file), file.string()));
    }
    return transform_from(file, source, [&](const char* path) {
        const ocio::FileTransformRcPtr lut = ocio::FileTransform::Create();
        lut->setSrc(path);
        lut->setInterpolation(ocio::INTERP_BEST);
        return std::make_shared<const OcioTransform>(ocio::Config::CreateRaw()->getProcessor(lut),
                                                     signal != nullptr ? *signal : display_signals[0], nullptr);
    });
}

std::shared_ptr<const ViewTransform> ViewTransform::of_config(const std::filesystem::path& file,
                                                              const ViewChoice& choice, const DisplaySignal* signal) {
    return transform_from(file, file, [&](const char* path) {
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
        return std::make_shared<const OcioTransform>(pipeline->getProcessor(config),
                                                     signal != nullptr ? *signal : signal_named_in(display), config);
    });
}

std::shared_ptr<const ViewTransform> ViewTransform::of_text(const std::string& text) {
    if (text.empty()) return nullptr;
    const ScratchFolder folder;
    write_file(folder.path() / "view.ctf", text);
    const auto* signal = std::ranges::find_if(display_signals, [&](const DisplaySignal& own) {
        return text.find("id=\"" + id_for(own) + '"') != std::string::npos;
    });
    return of_lut(folder.path() / "view.ctf", signal != display_signals.end() ? signal : nullptr);
}

const DisplaySignal& signal_of(const Display& display) {
    return display.view_transform ? display.view_transform->signal() : display_signals[0];
}

std::string working_space_of(const Display& display) {
    const ViewTransform* view = display.view_transform.get();
    return view != nullptr && view->has_config() ? view->working_space() : "Linear Rec.709";
}

}  // namespace smear
