#pragma once

#include <functional>
#include <future>
#include <set>

#include "assets/assets.hpp"
#include "json/json_pointer.hpp"
#include "scene/stream.hpp"

namespace smear {

/// One line of JSON from the add-on.
class AddonMessage {
public:
    explicit AddonMessage(std::string_view line) : document_("the add-on's message", line, warnings_) {}

    [[nodiscard]] JsonCursor root() const { return document_.root(); }
    /// A member that names a file. It lists the name's bytes, which need not be UTF-8.
    [[nodiscard]] static std::filesystem::path path_of(const JsonCursor& bytes);

private:
    std::vector<std::string> warnings_;
    JsonDocument document_;
};

/// The frames of a Blender scene, which the add-on exports as scene files when they are asked for. The meshes and
/// images that they share are read once.
class ExporterStream final : public SceneStream {
public:
    /// Sends a line of JSON to the add-on, and returns the line that it answers with.
    using Ask = std::function<std::string(const std::string& request)>;

    /// Messages start with `name`. The add-on samples the shutter of `timeline`, and `edits` change each scene.
    ExporterStream(std::string name, const Timeline& timeline, std::vector<JsonEdit> edits, Ask ask)
        : name_(std::move(name)), timeline_(timeline), edits_(std::move(edits)), ask_(std::move(ask)) {}

    [[nodiscard]] std::shared_ptr<const Scene> scene_for(int first, int last) override;
    /// `ask` is then called on another thread, though never twice at once.
    void expect(int first, int last) override;
    [[nodiscard]] std::vector<std::string> take_warnings() override { return std::exchange(warnings_, {}); }

private:
    void warn(const std::string& warning);
    void pass_on_warnings(const JsonCursor& answer);
    /// `is_early` has the add-on keep the files of its last answer too.
    [[nodiscard]] std::string question_for(int first, int last, bool is_early) const;
    [[nodiscard]] std::string answer_for(int first, int last);

    std::string name_;
    Timeline timeline_;
    std::vector<JsonEdit> edits_;
    Ask ask_;
    Assets assets_;
    std::pair<int, int> frames_;
    /// That of `frames_`, or null.
    std::shared_ptr<const Scene> latest_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_;
    std::pair<int, int> expected_frames_;
    /// It is last, so that it is waited for first.
    std::future<std::string> expected_answer_;
};

/// `message` with `name` in place of a temporary file's path at its start.
std::string renamed_source(const std::string& message, const std::filesystem::path& file, const std::string& name);

}  // namespace smear
