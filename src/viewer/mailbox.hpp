#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "scene/rig.hpp"
#include "scene/timeline.hpp"
#include "smear/image.hpp"

namespace smear {

/// What the page asks to see.
struct ViewRequest {
    /// A sequence number. A page counts on from the highest that it has seen, to know when a picture answers its
    /// request. The mailbox never lets it fall, so the answer to one request also ends the wait for any that it
    /// replaced.
    int number = 0;
    /// If not set, the timeline's first frame is shown.
    std::optional<int> frame;
    /// As for `row_of_view`, or empty for the colour.
    std::string pass;
    bool denoises = true;
    /// `look_from` and `look_at`, in place of the scene's camera.
    std::optional<std::array<Vec3d, 2>> orbit;
};

/// A picture, and all that the page says of it.
struct Shown {
    ViewRequest view_request;
    std::string png;
    /// Has only the channel `id`, and the names that go with it.
    Image ids;
    /// What else could be shown.
    std::vector<std::string> views;
    Timeline timeline;
    int frame = 0;
    /// The size of the finished picture. A coarse preview is smaller.
    int width = 0;
    int height = 0;
    int samples = 0;
    int most_samples = 0;
    bool is_denoised = false;
    double seconds = 0;
    CameraState camera;
    /// The depth at the picture's centre, or else the distance to what the camera looks at.
    double pivot = 0;
    /// The page orbits about Z, and not about Y.
    bool is_z_up = false;
};

/// All that the renderer's thread and the server's threads tell each other.
class Mailbox {
public:
    struct News {
        /// Grows with every change.
        std::uint64_t version = 0;
        /// The last good picture, if there has been one.
        std::shared_ptr<const Shown> shown;
        std::string error;
        std::vector<std::string> warnings;
    };

    void post(const std::function<void(News&)>& change);
    /// Waits a few seconds at most for a later version than `known`.
    [[nodiscard]] News news_after(std::uint64_t known);
    [[nodiscard]] News news();

    void request_view(const ViewRequest& view_request);
    /// Makes the render thread cancel its work and start again.
    void disturb();
    /// Waits for `request_view` or `disturb`, and returns the latest request, or nothing once the mailbox is closed.
    [[nodiscard]] std::optional<ViewRequest> next_view_request();
    /// True from `request_view` or `disturb` until the next request is taken.
    [[nodiscard]] const std::atomic<bool>& is_disturbed() const { return is_disturbed_; }

    /// Ends all waiting, for good.
    void close();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    News news_;
    ViewRequest view_request_;
    std::atomic<bool> is_disturbed_{true};
    bool is_closed_ = false;
};

}  // namespace smear
