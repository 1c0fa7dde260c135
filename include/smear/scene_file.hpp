#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smear/image.hpp"

namespace smear {

/// Four rows of four, which take a point in a node's own space, as a column, to world space.
using Matrix = std::array<std::array<double, 4>, 4>;

/// Whatever is not set comes from the scene.
struct FrameOptions {
    std::optional<int> width;
    std::optional<int> height;
    std::optional<int> samples_per_pixel;
    std::optional<std::uint64_t> seed;
    /// Takes the samples in independent batches and adds the channels `variance.R`, `.G`, `.B` and `.A`, by which
    /// `compare_images` tells noise from change. It leaves out other passes and adaptive sampling.
    bool measure_noise = false;
};

/// A scene, loaded once with all that it names. All its layers make one picture.
class SceneFile {
public:
    /// Throws `InputError`, as the other functions do for an argument that the scene does not allow.
    explicit SceneFile(const std::filesystem::path& file);
    SceneFile(SceneFile&&) noexcept;
    SceneFile& operator=(SceneFile&&) noexcept;
    ~SceneFile();

    [[nodiscard]] const std::vector<std::string>& warnings() const;
    /// A still has the one frame 0.
    [[nodiscard]] int first_frame() const;
    [[nodiscard]] int frame_count() const;
    /// The scene's exposure, tone map, background and dither, for `write_image`.
    [[nodiscard]] Display display() const;

    [[nodiscard]] Matrix pose(std::string_view node, double time) const;
    /// Uses all the scene's threads. Call it from one thread at a time.
    [[nodiscard]] Image render(int frame, const FrameOptions& options = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace smear
