#include "embree_scene.hpp"

#include "animation/blend.hpp"
#include "inspect/scene_stats.hpp"

namespace smear {
namespace {

void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

RTCGeometry triangle_geometry(RTCDevice device, const Mesh& mesh, const Pose& pose) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* positions = static_cast<Vec3f*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3f), mesh.positions.size()));
    std::ranges::transform(mesh.positions, positions,
                           [&](const Vec3f& p) { return pose.apply(mesh.origin + p.as<double>()).as<float>(); });
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(Corners), mesh.triangles.size());
    return geometry;
}

void set_step(RTCGeometry instance, unsigned step, const Pose& pose) {
    const Vec3f s = pose.scale.as<float>(), t = pose.translation.as<float>(), v = pose.rotation.v.as<float>();
    RTCQuaternionDecomposition parts;
    rtcInitQuaternionDecomposition(&parts);
    rtcQuaternionDecompositionSetScale(&parts, s.x, s.y, s.z);
    rtcQuaternionDecompositionSetQuaternion(&parts, static_cast<float>(pose.rotation.w), v.x, v.y, v.z);
    rtcQuaternionDecompositionSetTranslation(&parts, t.x, t.y, t.z);
    rtcSetGeometryTransformQuaternion(instance, step, &parts);
}

}  // namespace

int motion_steps(const Scene& scene, const Object& object) {
    const auto pose = [&](double share) { return scene.rig->world_pose(object.node, scene.timeline.still.at(share)); };
    if (!scene.rig->is_animated(object.node)) return 1;
    for (int segments = 1;; ++segments) {
        double worst = 0;
        for (int i = 0; i < 4 * segments; ++i) {
            const int segment = i / 4;
            const double share = (i % 4 + 0.5) / 4;
            const Pose a = pose(double(segment) / segments), b = pose((segment + 1.0) / segments),
                       exact = pose((segment + share) / segments);
            const double turn = Arc::between(Arc::between(a.rotation, b.rotation).at(share), exact.rotation).angle;
            worst = max(worst, turn + length(lerp(a.translation, b.translation, share) - exact.translation) /
                                          (2 * max_of(exact.scale)));
        }
        if (worst < 0.01 || segments + 1 == RTC_MAX_TIME_STEP_COUNT) return segments + 1;
    }
}

RTCScene embree_mesh(RTCDevice device, const Mesh& mesh, RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    attach(scene, triangle_geometry(device, mesh, {}));
    rtcCommitScene(scene);
    return scene;
}

EmbreeScene::EmbreeScene(const Scene& scene) {
    std::map<const Mesh*, int> uses;
    for (const Object& object : scene.objects) ++uses[std::get<MeshPointer>(object.shape).get()];
    for (const Object& object : scene.objects) {
        const Mesh* mesh = std::get<MeshPointer>(object.shape).get();
        const int steps = motion_steps(scene, object);
        const auto pose = [&](int step) {
            return scene.rig->world_pose(object.node, scene.timeline.still.at(step / max(steps - 1.0, 1.0)));
        };
        if (steps == 1 && uses[mesh] == 1) {
            attach(top_, triangle_geometry(device_, *mesh, pose(0)));
            continue;
        }
        if (!meshes_.contains(mesh)) meshes_[mesh] = embree_mesh(device_, *mesh, RTC_BUILD_QUALITY_HIGH);
        RTCGeometry instance = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, meshes_[mesh]);
        rtcSetGeometryTimeStepCount(instance, steps);
        for (int step = 0; steps > 1 && step < steps; ++step) set_step(instance, step, pose(step));
        if (steps == 1) {
            const Matrix matrix = matrix_of(pose(0));
            std::array<float, 12> rows{};
            for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<float>(matrix[i / 4][i % 4]);
            rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows.data());
        }
        attach(top_, instance);
    }
    rtcSetSceneBuildQuality(top_, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(top_);
}

EmbreeScene::~EmbreeScene() {
    rtcReleaseScene(top_);
    for (const auto& entry : meshes_) rtcReleaseScene(entry.second);
    rtcReleaseDevice(device_);
}

}  // namespace smear
