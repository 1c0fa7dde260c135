#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace smear {

/// One value for each pixel, row by row from the top left.
struct Channel {
    std::string name;
    std::vector<float> values;
};

/// Where a cropped picture lies in the whole one, counting from its top left.
struct Placement {
    int x = 0;
    int y = 0;
    int full_width = 0;
    int full_height = 0;
};

/// A picture as named channels. Colour is in R, G and B: linear Rec.709, premultiplied by A.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Channel> channels;
    /// Text that is stored with the picture, such as its frame and seed.
    std::map<std::string, std::string> metadata;
    /// Set for a crop. In an EXR file it is the data window within the display window.
    std::optional<Placement> placement;

    [[nodiscard]] std::size_t pixel_count() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }

    /// The channel of that name, or null.
    [[nodiscard]] const Channel* find(std::string_view name) const {
        for (const Channel& channel : channels) {
            if (channel.name == name) return &channel;
        }
        return nullptr;
    }
};

enum class ToneMap { none, reinhard, neutral, agx };

/// A LUT or a view of an OpenColorIO config, as a scene's `render.display` names it.
class ViewTransform;

/// How linear colour is turned into display colour, ahead of the sRGB curve.
struct Display {
    double exposure_stops = 0;
    ToneMap tone_map = ToneMap::none;
    /// The linear colour that the picture was rendered against. Wherever its channel `foreground.A` is below 1, that
    /// share of the pixel is this colour, and is neither exposed nor tone-mapped.
    std::optional<std::array<float, 3>> background = std::nullopt;
    /// Rounds to 8 bits with noise, which depends on the metadata `smear/frame` and the place in the whole picture.
    bool dither = false;
    /// If set, it takes the place of `tone_map` and of the sRGB curve.
    std::shared_ptr<const ViewTransform> view_transform = nullptr;
};

}  // namespace smear
