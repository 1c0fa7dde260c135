#include "python/channel_groups.hpp"

#include "scene/passes.hpp"

namespace smear {
namespace {

std::string group_of(const std::string& channel) {
    if (const Pass* pass = pass_of_channel(channel))
        return std::string(pass->has_layers() ? layer_of_channel(channel) : pass->name);
    return channel.size() == 1 ? "color" : channel.substr(0, channel.find('.'));
}

}  // namespace

std::vector<ChannelGroup> group_channels(Image& image) {
    std::vector<ChannelGroup> groups;
    for (std::size_t first = 0, count = 0; first < image.channels.size(); first += count) {
        ChannelGroup& group = groups.emplace_back(ChannelGroup{group_of(image.channels[first].name)});
        for (std::size_t c = first; c < image.channels.size() && group_of(image.channels[c].name) == group.name; ++c)
            group.channels.push_back(image.channels[c].name);
        count = group.channels.size();
        if (count > 1) group.values.resize(count * image.pixel_count());
        for (std::size_t c = 0; c < count; ++c) {
            std::vector<float> own = std::move(image.channels[first + c].values);
            if (count == 1) {
                group.values = std::move(own);
                break;
            }
            for (std::size_t i = 0; i < own.size(); ++i) group.values[i * count + c] = own[i];
        }
    }
    return groups;
}

}  // namespace smear
