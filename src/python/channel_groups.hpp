#pragma once

#include <string>
#include <vector>

#include "smear/image.hpp"

namespace smear {

/// Channels that belong together, such as those of a pass, with their values side by side for each pixel.
struct ChannelGroup {
    std::string name;
    std::vector<std::string> channels;
    std::vector<float> values;
};

/// Takes the image's channels. R, G, B and A are "color", and those of no pass are named by what is before their dot.
std::vector<ChannelGroup> group_channels(Image& image);

}  // namespace smear
