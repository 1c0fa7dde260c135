#include "gltf/read_animation.hpp"

#include <fmt/core.h>

#include <span>

#include "base/text.hpp"
#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

/// Leaves out the keys whose time or value is NaN, and makes such tangents flat. Returns whether there were any.
bool drop_non_finite_keys(GltfSampler& sampler) {
    const std::size_t parts = sampler.interpolation == GltfSampler::Interpolation::cubic_spline ? 3 : 1;
    const auto is_nan = [](float number) { return std::isnan(number); };
    if (std::ranges::none_of(sampler.times, is_nan) && std::ranges::none_of(sampler.values, is_nan)) return false;
    std::vector<float> times, values;
    for (std::size_t key = 0; key < sampler.times.size(); ++key) {
        const auto own = std::span(sampler.values).subspan(key * parts * sampler.width, parts * sampler.width);
        if (is_nan(sampler.times[key]) ||
            std::ranges::any_of(own.subspan(parts / 2 * sampler.width, sampler.width), is_nan))
            continue;
        times.push_back(sampler.times[key]);
        std::ranges::replace_copy_if(own, std::back_inserter(values), is_nan, 0.0F);
    }
    sampler.times = std::move(times);
    sampler.values = std::move(values);
    return true;
}

/// It may have no keys.
std::shared_ptr<const GltfSampler> read_sampler(Document& document, Accessors& accessors,
                                                const tinygltf::AnimationSampler& parsed, const JsonCursor& json) {
    using enum GltfSampler::Interpolation;
    GltfSampler sampler;
    sampler.interpolation = parsed.interpolation == "STEP"          ? step
                            : parsed.interpolation == "CUBICSPLINE" ? cubic_spline
                                                                    : linear;
    const JsonCursor input = json.at("input"), output = json.at("output");
    sampler.times = accessors.elements(input, {1}).numbers;
    if (sampler.times.empty()) return std::make_shared<const GltfSampler>();

    Elements values = accessors.elements(output, {1, 4});
    const std::size_t needed = sampler.times.size() * (sampler.interpolation == cubic_spline ? 3 : 1);
    // Only a list of scalars, such as weights, can hold several elements in one value.
    if (values.count() == 0 || (values.width == 1 ? values.count() % needed != 0 : values.count() != needed)) {
        output.fail(fmt::format("its accessor has {} elements, but {} times need {}{}", values.count(),
                                sampler.times.size(), values.width == 1 ? "a multiple of " : "", needed));
    }
    sampler.width = values.numbers.size() / needed;
    sampler.values = std::move(values.numbers);
    if (drop_non_finite_keys(sampler))
        document.warn_once(json, "keys that are not finite are left out, and such tangents are taken to be 0");
    if (const auto late = std::ranges::is_sorted_until(sampler.times); late != sampler.times.end())
        input.fail(fmt::format("its times must be in order, but {} follows {}", *late, *(late - 1)));
    return std::make_shared<const GltfSampler>(std::move(sampler));
}

/// Empty if it is of a kind that is not known.
std::string pointer_of(const tinygltf::AnimationChannel& parsed, const JsonCursor& target) {
    const std::string path = lower_case(parsed.target_path);
    if (const std::optional<JsonCursor> json = extension_of(target, "KHR_animation_pointer"); json && path == "pointer")
        return std::string(json->at("pointer").string());
    const bool is_known = path == "translation" || path == "rotation" || path == "scale" || path == "weights";
    return is_known && parsed.target_node >= 0 ? fmt::format("/nodes/{}/{}", parsed.target_node, path) : "";
}

}  // namespace

GltfAnimation read_animation(Document& document, Accessors& accessors, std::size_t index) {
    const tinygltf::Animation& parsed = document.parsed().animations[index];
    const JsonCursor json = document.list("animations")[index];
    const std::vector<JsonCursor> channels = json.at("channels").items(), samplers = json.at("samplers").items();
    std::vector<std::shared_ptr<const GltfSampler>> read(samplers.size());
    GltfAnimation animation{parsed.name};
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const std::size_t sampler = index_in(channels[i].at("sampler"), samplers.size(), "samplers");
        const JsonCursor target = channels[i].at("target");
        std::string pointer = pointer_of(parsed.channels[i], target);
        if (pointer.empty()) {
            document.warn_once(target,
                               "channels are left out unless they have a pointer, or a node and the path "
                               "translation, rotation, scale or weights");
            continue;
        }
        if (!read[sampler])
            read[sampler] = read_sampler(document, accessors, parsed.samplers[sampler], samplers[sampler]);
        if (read[sampler]->times.empty()) {
            document.warn_once(samplers[sampler], "channels without any key are left out");
            continue;
        }
        animation.channels.push_back({std::move(pointer), read[sampler]});
    }
    return animation;
}

}  // namespace smear::gltf
