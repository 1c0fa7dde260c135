#pragma once

#include <map>
#include <span>
#include <string>

#include "animation/clip.hpp"
#include "formats/statements.hpp"
#include "gltf_import/gltf_layout.hpp"

namespace smear {

/// Each animation in file order, less those that drive what an earlier one drives, which `warn` is told of.
std::vector<std::uint32_t> default_animations(const GltfLayout& layout, const Warn& warn);

/// Plays some of a file's animations together, as the drives of its properties.
class GltfPlayer {
public:
    /// Where two animations drive one property, the earlier in the list does. `warn` is told of that, and of what
    /// cannot be driven. Throws `InputError` for keys of the wrong width.
    /// If any key is before time 0, all are played later by as much, which `warn` is told too.
    GltfPlayer(const GltfLayout& layout, std::span<const std::uint32_t> animations, double speed, Loop loop,
               const Warn& warn);

    /// In the file's seconds: the time of the last key.
    [[nodiscard]] double length() const { return playback_.length; }
    [[nodiscard]] bool animates(const std::string& pointer) const { return samplers_.contains(pointer); }
    /// Whether it drives any whose pointer starts with that.
    [[nodiscard]] bool animates_below(const std::string& start) const {
        const auto next = samplers_.lower_bound(start);
        return next != samplers_.end() && next->first.starts_with(start);
    }
    /// `count` numbers of the property at `pointer` from its `first` on, or `still` if nothing drives it. Four are a
    /// rotation.
    [[nodiscard]] AnimatedValue animated(const std::string& pointer, const AnimatedValue& still, int count,
                                         std::size_t first = 0);

private:
    std::map<std::string, std::shared_ptr<const GltfSampler>> samplers_;
    Playback playback_;
    /// A baked file has the same times in every channel.
    std::map<std::vector<float>, std::shared_ptr<const Timetable>> tables_;
};

}  // namespace smear
