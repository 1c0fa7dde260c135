#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "math/vec.hpp"

namespace smear {

/// The metadata that holds a `ViewTransform::text`. A PNG leaves it out, since its colours have been transformed.
inline constexpr const char* view_transform_key = "smear/view_transform";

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
    /// Any format that OpenColorIO reads, such as .cube or .clf.
    static std::shared_ptr<const ViewTransform> of_lut(const std::filesystem::path& file);
    /// It starts from the config's role `scene_linear`.
    static std::shared_ptr<const ViewTransform> of_config(const std::filesystem::path& file, const ViewChoice& choice);
    /// From what `text` gave, or null if that is empty.
    static std::shared_ptr<const ViewTransform> of_text(const std::string& text);

    virtual ~ViewTransform() = default;

    [[nodiscard]] virtual Rgb apply(Rgb color) const = 0;
    /// All of the transform, in the Color Transform Format.
    [[nodiscard]] virtual const std::string& text() const = 0;
};

}  // namespace smear
