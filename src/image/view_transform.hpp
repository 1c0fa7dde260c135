#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "image/bitmap.hpp"
#include "image/display_signal.hpp"
#include "smear/image.hpp"

namespace smear {

/// The metadata that holds a `ViewTransform::text`. A PNG leaves it out, since its colours have been transformed.
inline constexpr const char* view_transform_key = "smear/view_transform";

/// The metadata that names the space of a file's colours.
inline constexpr const char* color_space_key = "smear/color_space";

/// Names from an OpenColorIO config. An empty display or view is the config's default, and an empty look is none.
struct ViewChoice {
    std::string display;
    std::string view;
    std::string look;
};

/// Takes linear colour to the values that a display is sent, by OpenColorIO. Safe to share among threads.
class ViewTransform {
public:
    // These throw an `InputError` that names the file.
    /// Any format that OpenColorIO reads, such as .cube or .clf. A null `signal` is sRGB.
    static std::shared_ptr<const ViewTransform> of_lut(const std::filesystem::path& file,
                                                       const DisplaySignal* signal = nullptr);
    /// It starts from the config's role `scene_linear`. A null `signal` is the one that the display's name tells.
    static std::shared_ptr<const ViewTransform> of_config(const std::filesystem::path& file, const ViewChoice& choice,
                                                          const DisplaySignal* signal = nullptr);
    /// From what `text` gave, or null if that is empty.
    static std::shared_ptr<const ViewTransform> of_text(const std::string& text);

    virtual ~ViewTransform() = default;

    [[nodiscard]] virtual Rgb apply(Rgb color) const = 0;
    /// All of the transform, in the Color Transform Format.
    [[nodiscard]] virtual const std::string& text() const = 0;
    [[nodiscard]] virtual const DisplaySignal& signal() const = 0;

    /// The next two need a config.
    [[nodiscard]] virtual bool has_config() const = 0;
    /// The name of its `scene_linear`.
    [[nodiscard]] virtual std::string working_space() const = 0;
    /// Converts an image from one of its colour spaces, into floats. Throws an `InputError` if it has no such space.
    [[nodiscard]] virtual Bitmap in_working_space(const BitmapView& bitmap, const std::string& space) const = 0;
};

const DisplaySignal& signal_of(const Display& display);
/// The name of the space of a scene's own colours.
std::string working_space_of(const Display& display);

}  // namespace smear
