#include "gltf_import/gltf_player.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "base/text.hpp"
#include "gltf/material_pointers.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string animation_label(const GltfModel& model, std::uint32_t index) {
    const std::string& name = model.animations[index].name;
    return name.empty() ? std::to_string(index) : json_quote(name);
}

/// If `pointer` leads into an item of `items`, which is at `list`, this is that item, and `pointer` what is left.
template <class Item>
const Item* enter_item(std::string_view& pointer, std::string_view list, const std::vector<Item>& items) {
    const std::size_t end = pointer.find('/', list.size());
    if (!pointer.starts_with(list) || end == std::string_view::npos) return nullptr;
    const std::optional<std::size_t> index = parse_number<std::size_t>(pointer.substr(list.size(), end - list.size()));
    if (!index || *index >= items.size()) return nullptr;
    pointer.remove_prefix(end + 1);
    return &items[*index];
}

std::size_t weights_width(std::string_view path, std::size_t morphs) {
    constexpr std::string_view one = "weights/";
    if (path == "weights") return morphs;
    return path.starts_with(one) && parse_number<std::size_t>(path.substr(one.size())).value_or(morphs) < morphs ? 1
                                                                                                                 : 0;
}

/// How many numbers a value of that property has, or 0 if it cannot be driven.
std::size_t property_width(const GltfModel& model, std::string_view path) {
    if (const GltfNode* node = enter_item(path, "/nodes/", model.nodes)) {
        if (path == "translation" || path == "scale") return 3;
        if (path == "extensions/KHR_node_visibility/visible") return 1;
        return path == "rotation" ? 4 : weights_width(path, node->weights.size());
    }
    if (const GltfMesh* mesh = enter_item(path, "/meshes/", model.meshes))
        return weights_width(path, mesh->mesh ? mesh->mesh->morphs.size() : 0);
    if (enter_item(path, "/materials/", model.materials) != nullptr) {
        const MaterialPointer* known = find_material_pointer(path);
        return known != nullptr ? known->width : 0;
    }
    if (const GltfCamera* camera = enter_item(path, "/cameras/", model.cameras))
        return path == (camera->yfov > 0 ? "perspective/yfov" : "orthographic/ymag") ? 1 : 0;
    if (enter_item(path, "/extensions/KHR_lights_punctual/lights/", model.lights) != nullptr) {
        if (path == "color") return 3;
        return path == "intensity" || path == "spot/innerConeAngle" || path == "spot/outerConeAngle" ? 1 : 0;
    }
    return 0;
}

Clip::Interpolation clip_interpolation(GltfSampler::Interpolation written) {
    if (written == GltfSampler::Interpolation::step) return Clip::Interpolation::step;
    return written == GltfSampler::Interpolation::linear ? Clip::Interpolation::linear
                                                         : Clip::Interpolation::cubic_spline;
}

/// The time of the earliest key, if that is before 0 by more than rounding, and else 0.
double start_of(const GltfModel& model, std::span<const std::uint32_t> animations) {
    constexpr double rounding_seconds = 1e-5;
    double start = 0;
    for (const std::uint32_t index : animations) {
        for (const GltfChannel& channel : model.animations[index].channels)
            start = min(start, meant_time(channel.sampler->times.front()));
    }
    return start < -rounding_seconds ? start : 0;
}

std::shared_ptr<const GltfSampler> counted_from(double start, GltfSampler sampler) {
    for (float& time : sampler.times) time = static_cast<float>(meant_time(time) - start);
    return std::make_shared<const GltfSampler>(std::move(sampler));
}

}  // namespace

std::vector<std::uint32_t> default_animations(const GltfLayout& layout, const Warn& warn) {
    const GltfModel& model = *layout.model;
    std::set<std::string_view> driven;
    std::vector<std::uint32_t> played;
    std::vector<std::string> left_out;
    for (std::uint32_t index = 0; index < model.animations.size(); ++index) {
        const std::vector<GltfChannel>& channels = model.animations[index].channels;
        if (std::ranges::any_of(channels, [&](const GltfChannel& own) { return driven.contains(own.pointer); })) {
            left_out.push_back(animation_label(model, index));
            continue;
        }
        played.push_back(index);
        for (const GltfChannel& channel : channels) driven.insert(channel.pointer);
    }
    if (!left_out.empty()) {
        warn(fmt::format(R"({}: an animation that drives what an earlier one drives is not played: {}; choose with )"
                         R"(the node's "animation")",
                         layout.file.string(), fmt::join(left_out, ", ")));
    }
    return played;
}

GltfPlayer::GltfPlayer(const GltfLayout& layout, std::span<const std::uint32_t> animations, double speed, Loop loop,
                       const Warn& warn)
    : playback_{0, speed, loop} {
    const GltfModel& model = *layout.model;
    const double start = start_of(model, animations);
    if (start < 0) {
        warn(fmt::format("{}: its keys start before time 0, so they are all played {:g} seconds later",
                         layout.file.string(), -start));
    }
    // Channels may share a sampler.
    std::map<const GltfSampler*, std::shared_ptr<const GltfSampler>> played;
    for (const std::uint32_t index : animations) {
        const std::string place = fmt::format("{}: /animations/{}", layout.file.string(), index);
        std::vector<std::string_view> taken, unknown;
        for (const auto& [pointer, written] : model.animations[index].channels) {
            std::shared_ptr<const GltfSampler>& sampler = played[written.get()];
            if (!sampler) sampler = start < 0 ? counted_from(start, *written) : written;
            playback_.length = max(playback_.length, meant_time(sampler->times.back()));
            const std::size_t width = property_width(model, pointer);
            if (width == 0) {
                unknown.emplace_back(pointer);
            } else if (width != sampler->width) {
                throw InputError(fmt::format("{}: each key of {} must have {}, but has {}", place, pointer,
                                             count_of(width, "number"), sampler->width));
            } else if (!samplers_.emplace(pointer, sampler).second) {
                taken.emplace_back(pointer);
            }
        }
        if (!unknown.empty())
            warn(fmt::format("{}: these cannot be animated, and stay still: {}", place, fmt::join(unknown, ", ")));
        if (!taken.empty()) {
            warn(fmt::format("{}: earlier keys take the place of {}, such as that of {}", place,
                             count_of(taken.size(), "channel"), taken.front()));
        }
    }
}

AnimatedValue GltfPlayer::animated(const std::string& pointer, const AnimatedValue& still, int count,
                                   std::size_t first) {
    const auto found = samplers_.find(pointer);
    if (found == samplers_.end()) return still;
    const GltfSampler& sampler = *found->second;
    std::shared_ptr<const Timetable>& table = tables_[sampler.times];
    if (!table) table = std::make_shared<const Timetable>(clip_timetable(sampler.times, playback_));
    return animate_by_clip({clip_interpolation(sampler.interpolation), sampler.times,
                            std::span(sampler.values).subspan(first), sampler.width, count, found->second},
                           table);
}

}  // namespace smear
