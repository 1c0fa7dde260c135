#pragma once

#include <embree3/rtcore.h>

#include <map>

#include "scene/scene.hpp"

namespace smear {

/// The fewest evenly spaced poses between which interpolation keeps every object within 1% of its size.
int motion_steps(const Scene& scene, const Object& object);

/// Embree's tree of one mesh. The caller releases it.
RTCScene embree_mesh(RTCDevice device, const Mesh& mesh, RTCBuildQuality quality);

/// A scene of meshes in Embree, at its highest build quality. What is still and used once is in world space.
class EmbreeScene {
public:
    explicit EmbreeScene(const Scene& scene);
    EmbreeScene(const EmbreeScene&) = delete;
    EmbreeScene& operator=(const EmbreeScene&) = delete;
    ~EmbreeScene();

    [[nodiscard]] RTCScene get() const { return top_; }

private:
    RTCDevice device_ = rtcNewDevice(nullptr);
    RTCScene top_ = rtcNewScene(device_);
    std::map<const Mesh*, RTCScene> meshes_;
};

}  // namespace smear
