#pragma once

#include <optional>

#include "film/film.hpp"
#include "render/request.hpp"

namespace smear {

/// A frame with a `background` colour is traced with a transparent background, and then composited over that colour.
class PlainBackground {
public:
    /// Changes `settings` to those that the frame is traced with.
    explicit PlainBackground(RenderSettings& settings);

    /// `frame` was developed from that `part` of the film. It stays as it is if the settings had no background.
    void put_behind(RenderedFrame& frame, const Film& film, const PixelRect& part) const;

private:
    std::optional<Rgb> color_;
};

}  // namespace smear
