#include "gltf/read_animation.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

std::shared_ptr<const GltfSampler> read_sampler(Accessors& accessors, const tinygltf::AnimationSampler& parsed,
                                                const JsonCursor& json) {
    using enum GltfSampler::Interpolation;
    GltfSampler sampler;
    sampler.interpolation = parsed.interpolation == "STEP"          ? step
                            : parsed.interpolation == "CUBICSPLINE" ? cubic_spline
                                                                    : linear;
    const JsonCursor input = json.at("input"), output = json.at("output");
    sampler.times = accessors.elements(input, {1}).numbers;
    if (sampler.times.empty()) input.fail("its accessor holds no times");
    if (const auto late = std::ranges::is_sorted_until(sampler.times); late != sampler.times.end())
        input.fail(fmt::format("its times must be in order, but {} follows {}", *late, *(late - 1)));

    Elements values = accessors.elements(output, {1, 4});
    const std::size_t needed = sampler.times.size() * (sampler.interpolation == cubic_spline ? 3 : 1);
    // Only a list of scalars, such as weights, can hold several elements in one value.
    if (values.count() == 0 || (values.width == 1 ? values.count() % needed != 0 : values.count() != needed)) {
        output.fail(fmt::format("its accessor has {} elements, but {} times need {}{}", values.count(),
                                sampler.times.size(), values.width == 1 ? "a multiple of " : "", needed));
    }
    sampler.width = values.numbers.size() / needed;
    sampler.values = std::move(values.numbers);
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
        if (!read[sampler]) read[sampler] = read_sampler(accessors, parsed.samplers[sampler], samplers[sampler]);
        animation.channels.push_back({std::move(pointer), read[sampler]});
    }
    return animation;
}

}  // namespace smear::gltf
