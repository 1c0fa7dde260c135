#include "viewer/pass_picture.hpp"

#include "film/lay_out_passes.hpp"
#include "integrator/path_tracer.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// Returns the 90th percentile of the values' magnitudes, ignoring zeros and the depth of a miss.
float usual_size(std::span<const Channel* const> channels) {
    std::vector<float> sizes{0};
    for (const Channel* channel : channels) {
        for (const float value : channel->values) {
            if (value != 0 && value != Label().z()) sizes.push_back(abs(value));
        }
    }
    const auto chosen = sizes.begin() + std::ssize(sizes) * 9 / 10;
    std::ranges::nth_element(sizes, chosen);
    return *chosen > 0 ? *chosen : 1;
}

Rgb color_of(std::string_view pass, const Rgb& value, float size) {
    const auto signed_color = [](const Rgb& v) { return square(max_each(v * 0.5F + Rgb::all(0.5F), {})); };
    if (pass == "normal") return signed_color(value);
    if (pass == "position") return signed_color(value / size);
    if (pass.starts_with("motion")) return signed_color(Rgb{value.x, value.y, -value.x - value.y} / size);
    if (pass == "depth") return Rgb::all(square(max(1 - 0.8F * value.x / size, 0.0F)));
    if (pass == "samples" || pass == "variance") return value / size;
    if (pass != "id" || value.x == 0) return value;
    const std::uint32_t bits = mix_bits(static_cast<std::uint32_t>(value.x));
    const auto part = [&](int byte) { return square(0.2F + static_cast<float>(bits >> 8 * byte & 0xFF) / 320); };
    return {part(0), part(1), part(2)};
}

bool is_drawable(const Pass& pass) { return !pass.has_layers() && pass.channel_names().size() <= 3; }

}  // namespace

std::vector<std::string> views_of(const Scene& scene) {
    std::vector<std::string> views;
    for (const Pass& pass : pass_table) {
        if (is_drawable(pass)) views.emplace_back(pass.name);
    }
    for (const std::string& channel : lay_out_passes(scene, Passes::all()).channels) {
        if (pass_of_channel(channel)->has_layers() && layer_of_channel(channel) != views.back())
            views.emplace_back(layer_of_channel(channel));
    }
    return views;
}

std::optional<std::size_t> row_of_view(const std::string& view) {
    const Pass* pass = pass_of_channel(view + ".R");
    if (pass == nullptr || !pass->has_layers())
        pass = std::ranges::find_if(pass_table, [&](const Pass& own) { return own.name == view && is_drawable(own); });
    return pass != pass_table.end() ? std::optional<std::size_t>(pass - pass_table.begin()) : std::nullopt;
}

Image pass_picture(const Image& image, const std::string& view) {
    const Channel black{"", std::vector<float>(image.pixel_count())};
    std::vector<const Channel*> channels;
    for (const Channel& channel : image.channels) {
        const Pass* pass = pass_of_channel(channel.name);
        if (pass != nullptr && view == (pass->has_layers() ? layer_of_channel(channel.name) : pass->name))
            channels.push_back(&channel);
    }
    if (channels.empty()) channels.push_back(&black);
    const float size = usual_size(channels);
    channels.resize(3, channels.back());
    Image picture{image.width, image.height};
    for (const char* name : {"R", "G", "B"})
        picture.channels.push_back({name, std::vector<float>(image.pixel_count())});
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        const Rgb color =
            color_of(view, {channels[0]->values[i], channels[1]->values[i], channels[2]->values[i]}, size);
        for (int c = 0; c < 3; ++c) picture.channels[c].values[i] = color[c];
    }
    return picture;
}

}  // namespace smear
