#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smear/array_mesh.hpp"
#include "smear/denoise.hpp"
#include "smear/image.hpp"

namespace smear {

/// Four rows of four, which take a point in a node's own space, as a column, to world space.
using Matrix = std::array<std::array<double, 4>, 4>;

/// The camera at one time, in world space.
struct Camera {
    std::array<double, 3> look_from{};
    std::array<double, 3> look_at{};
    std::array<double, 3> vup{};
    double vfov = 0;
    double aperture_radius = 0;
    double focus_distance = 0;
    /// Set if it is orthographic.
    std::optional<double> ortho_height;
    /// As in OpenCV: x is right, y is down and z is forward, and the top left pixel's centre is at (0, 0).
    Matrix camera_from_world{};
    /// It takes (x / z, y / z, 1) to a pixel, or (x, y, 1) if the camera is orthographic.
    std::array<std::array<double, 3>, 3> intrinsics{};
};

/// A scene that is in no file.
struct SceneText {
    std::string json;
    /// The folder that its paths start from.
    std::filesystem::path base = ".";
    /// For its nodes of the type `mesh`.
    std::map<std::string, ArrayMesh> meshes = {};
};

struct LoadOptions {
    /// Each is "POINTER=JSON", as for `--set`.
    std::vector<std::string> set = {};
    /// If this becomes true, as it may in another thread or a signal handler, the call soon throws `Cancelled`.
    const std::atomic<bool>* stop = nullptr;
    /// Folders below which models may read, besides their own and the scene's, as for `--allow-files`.
    std::vector<std::filesystem::path> allow_files = {};
};

/// Whatever is not set comes from the scene.
struct FrameOptions {
    std::optional<int> width;
    std::optional<int> height;
    std::optional<int> samples_per_pixel;
    std::optional<std::uint64_t> seed;
    /// Takes the samples in independent batches and adds the channels `variance.R`, `.G`, `.B` and `.A`, by which
    /// `compare_images` tells noise from change. It leaves out other passes and adaptive sampling.
    bool measure_noise = false;
    /// By name, as for `--passes`.
    std::optional<std::vector<std::string>> passes = std::nullopt;
    std::optional<Denoise> denoise = std::nullopt;
    /// As in `LoadOptions`. The scene can still be used afterwards.
    const std::atomic<bool>* stop = nullptr;
};

/// A scene, loaded once with all that it names. All its layers make one picture.
class SceneFile {
public:
    /// Throws `InputError`, as the other functions do for an argument that the scene does not allow.
    explicit SceneFile(const std::filesystem::path& file);
    SceneFile(const std::filesystem::path& file, const LoadOptions& options);
    [[nodiscard]] static SceneFile from_text(const SceneText& text, const LoadOptions& options = {});
    SceneFile(SceneFile&&) noexcept;
    SceneFile& operator=(SceneFile&&) noexcept;
    ~SceneFile();

    /// Those of loading it. A frame that had samples scrubbed for NaN adds one.
    [[nodiscard]] const std::vector<std::string>& warnings() const;
    /// A still has the one frame 0.
    [[nodiscard]] int first_frame() const;
    [[nodiscard]] int frame_count() const;
    /// The scene's exposure, tone map, background and dither, for `write_image`.
    [[nodiscard]] Display display() const;

    [[nodiscard]] Matrix pose(std::string_view node, double time) const;
    /// Its intrinsics are for a picture of that width and height, or else of the scene's own size.
    [[nodiscard]] Camera camera(double time, std::optional<std::array<int, 2>> size = std::nullopt) const;
    /// Uses all the scene's threads. Call it from one thread at a time.
    [[nodiscard]] Image render(int frame, const FrameOptions& options = {});

private:
    struct State;
    SceneFile();

    std::unique_ptr<State> state_;
};

}  // namespace smear
