#pragma once

#include "compile/prepared_scene.hpp"
#include "lights/lights.hpp"

namespace smear {

class Volumes;

/// Whether photons can stand in for paths. They know nothing of media, nor of what treats a ray by where it has been.
bool allows_photons(const PreparedScene& prepared, const RenderSettings& settings);

/// The time-varying part of a scene, compiled for one shutter interval: flat and immutable. Times in it are fractions
/// of `shutter.span()`.
class Frame {
public:
    /// `prepared` must outlive the frame. `paths` estimates how many paths will be traced; it affects only speed.
    Frame(const PreparedScene& prepared, const Shutter& shutter, double paths = 1e7);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    [[nodiscard]] const PreparedScene& prepared() const { return prepared_; }
    [[nodiscard]] const Shutter& shutter() const { return shutter_; }
    [[nodiscard]] const Tlas& tlas() const { return tlas_; }
    /// Their values are those of `CameraMover` and `LensSignal`.
    [[nodiscard]] const PosePath& camera() const { return camera_; }
    [[nodiscard]] const FittedPath& lens() const { return lens_; }
    [[nodiscard]] const MaterialTable& materials() const { return materials_; }
    [[nodiscard]] const GraphScene& graph_scene() const { return graph_scene_; }
    [[nodiscard]] const EnvironmentLight& sky() const { return sky_; }
    [[nodiscard]] const Lights& lights() const { return lights_; }
    /// Null if the scene has none.
    [[nodiscard]] const Volumes* volumes() const { return volumes_.get(); }
    /// The union of the `MaterialRow` and `InstanceGeometry` flags of all surfaces.
    [[nodiscard]] std::uint32_t flags() const { return flags_; }

    /// Whether camera rays end at a far plane, or at once outside a fisheye's image circle.
    [[nodiscard]] bool clips_camera_rays() const {
        const CameraSetup& camera = prepared_.scene().rig->camera_setup();
        return camera.has_far_plane() || camera.optics.panorama;
    }
    /// Whether paths must track nested dielectrics.
    [[nodiscard]] bool tracks_nested_dielectrics() const { return tracks_solids_; }

private:
    const PreparedScene& prepared_;
    Shutter shutter_;
    CameraMover camera_mover_;
    LensSignal lens_signal_;
    PosePath camera_;
    FittedPath lens_;
    Tlas tlas_;
    MaterialTable materials_;
    GraphScene graph_scene_;
    /// For an environment whose graph changes from frame to frame.
    std::unique_ptr<const EnvironmentMap> own_map_;
    EnvironmentLight sky_;
    std::unique_ptr<const Volumes> volumes_;
    Lights lights_;
    std::uint32_t flags_;
    bool tracks_solids_ = false;
};

}  // namespace smear
