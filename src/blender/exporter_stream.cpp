#include "blender/exporter_stream.hpp"

#include <fmt/core.h>

#include "loader/scene_loader.hpp"

namespace smear {

std::filesystem::path AddonMessage::path_of(const JsonCursor& bytes) {
    std::string name;
    for (const JsonCursor& byte : bytes.items()) name += static_cast<char>(byte.integer(1, 255));
    return name;
}

std::string renamed_source(const std::string& message, const std::filesystem::path& file, const std::string& name) {
    return name + (message.starts_with(file.string()) ? message.substr(file.string().size()) : ": " + message);
}

void ExporterStream::warn(const std::string& warning) {
    if (warned_.insert(warning).second) warnings_.push_back(warning);
}

std::string ExporterStream::question_for(int first, int last, bool is_early) const {
    // The shutter is in frames from each frame's time. The add-on gives a rolling shutter its own span.
    const TimeSpan shutter = timeline_.shutter(timeline_.first_frame).span().shifted(-timeline_.start);
    return fmt::format(R"({{"want": [{}, {}], "shutter": [{}, {}], "is_early": {}}})", first, last,
                       shutter.start * timeline_.fps, shutter.end * timeline_.fps, is_early);
}

void ExporterStream::expect(int first, int last) {
    if (expected_answer_.valid() || frames_ == std::pair{first, last}) return;
    expected_frames_ = {first, last};
    expected_answer_ = std::async(std::launch::async, ask_, question_for(first, last, true));
}

void ExporterStream::pass_on_warnings(const JsonCursor& answer) {
    for (const JsonCursor& warning : answer.at("warnings").items())
        warn(fmt::format("{}: {}", name_, warning.string()));
}

std::string ExporterStream::answer_for(int first, int last) {
    if (expected_answer_.valid()) {
        std::string early = expected_answer_.get();
        if (expected_frames_ == std::pair{first, last}) return early;
        // The add-on gives each warning once, and answers nothing after an error.
        const AddonMessage unwanted(early);
        if (unwanted.root().has("error")) return early;
        pass_on_warnings(unwanted.root());
    }
    return ask_(question_for(first, last, false));
}

std::shared_ptr<const Scene> ExporterStream::scene_for(int first, int last) {
    if (latest_ && frames_ == std::pair{first, last}) return latest_;
    latest_ = nullptr;
    const AddonMessage answer(answer_for(first, last));
    const JsonCursor root = answer.root();
    if (root.has("error")) throw InputError(fmt::format("{}: {}", name_, root.at("error").string()));
    pass_on_warnings(root);
    const std::filesystem::path file = AddonMessage::path_of(root.at("scene"));
    assets_.begin_again();
    try {
        LoadedScene loaded = load_scene_json(file, assets_.read_json(file), std::nullopt, edits_, assets_);
        for (const std::string& warning : loaded.warnings) warn(renamed_source(warning, file, name_));
        latest_ = std::make_shared<const Scene>(std::move(loaded.whole));
    } catch (const InputError& error) {
        throw InputError(renamed_source(error.what(), file, name_));
    }
    frames_ = {first, last};
    return latest_;
}

}  // namespace smear
