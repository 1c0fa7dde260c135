#include "loader/scene_edits.hpp"

namespace smear {

bool names_scene_key(std::span<const std::string> steps, std::size_t index, std::string_view key) {
    const auto is_below = [&](std::string_view block) { return index == 1 && same_word(steps[0], block); };
    const auto is_sample_count = [](std::string_view word) {
        return same_word(word, "max_samples") || same_word(word, "samples_per_pixel");
    };
    // The user's own names are exact.
    const bool in_model = index > 2 && same_word(steps[0], "graph") && same_word(steps[index - 1], "materials");
    if (is_below("materials") || in_model) return key == steps[index];
    return same_word(key, steps[index]) ||
           (is_below("render") && is_sample_count(key) && is_sample_count(steps[index]));
}

void edit_scene(JsonDocument& document, std::span<const JsonEdit> edits) {
    for (const JsonEdit& edit : edits) document.set(edit, names_scene_key);
}

}  // namespace smear
