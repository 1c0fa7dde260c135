#pragma once

#include "json/json_pointer.hpp"
#include "loader/dialect.hpp"
#include "sequence/job.hpp"

namespace smear {

/// How often a run of a whole suite may fail although nothing has changed.
inline constexpr double suite_false_alarm_rate = 0.001;

struct SuiteOptions {
    std::filesystem::path folder;
    std::optional<Dialect> dialect;
    /// For every scene.
    std::vector<JsonEdit> edits;
    /// Write the references, and check nothing.
    bool update = false;
    /// Ascending. Each animated scene takes those that it has. An update with these removes no reference.
    std::vector<int> frames;
    /// Every frame of each scene, in place of `frames`.
    bool all_frames = false;
    std::optional<ImageSize> size;
    std::optional<std::uint64_t> seed;
    std::optional<int> threads;
    bool keeps_pictures = false;
    /// A .blend may run its own scripts.
    bool trusts_scripts = false;
};

/// From worst to best. An error is a scene or a reference that cannot be read, or a reference without its scene.
enum class Verdict { error, failed, passed, updated };

struct SuiteCase {
    /// The scene's name, and the frame if it has several.
    std::string name;
    Verdict verdict = Verdict::error;
    std::string message;
    double seconds = 0;
    /// PNG files, for those that there are, if the options keep them.
    std::string reference_png;
    std::string render_png;
    std::string heat_png;
};

/// Throws `InputError` if the folder has neither scenes nor references.
std::vector<SuiteCase> run_suite(const SuiteOptions& options, Reporter& reporter);

}  // namespace smear
