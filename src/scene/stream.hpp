#pragma once

#include <memory>
#include <string>
#include <vector>

namespace smear {

struct Scene;

/// The source of a shot that is never whole in memory, such as one that Blender evaluates frame by frame.
class SceneStream {
public:
    virtual ~SceneStream() = default;

    /// A scene that is right during the shutters of the frames from `first` to `last`, whatever was asked for before.
    /// Its files last only until another is asked for. Throws `InputError` or `OutputError`.
    [[nodiscard]] virtual std::shared_ptr<const Scene> scene_for(int first, int last) = 0;
    /// Says which frames will probably be asked for next, so that they may be made while the last ones are rendered.
    virtual void expect(int first, int last) = 0;
    /// The warnings since the last call. None is given twice.
    [[nodiscard]] virtual std::vector<std::string> take_warnings() = 0;
};

/// What the scene's stream has for those frames, or for the nearest that the shot has. A scene with no stream serves
/// for all frames itself, and the pointer then does not own it.
std::shared_ptr<const Scene> scene_for(const Scene& scene, int first, int last);
/// `SceneStream::expect`, for the same frames as that would take.
void expect_frames(const Scene& scene, int first, int last);
/// `scene_for` the frames around a time.
std::shared_ptr<const Scene> scene_at(const Scene& scene, double time);
/// The warnings that arose after loading, since the last call: those of the scene's stream, and of large textures.
std::vector<std::string> take_late_warnings(const Scene& scene);

}  // namespace smear
