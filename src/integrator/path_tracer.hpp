#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compile/frame.hpp"
#include "integrator/pass_layout.hpp"

namespace smear {

/// `count` consecutive samples of the pixel at (x, y) in the full image, where y counts down from the top.
struct PixelSamples {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// One estimate of a pixel. The filter is importance-sampled, so the pixel is the plain mean of these.
struct SampleColor {
    /// Finite and premultiplied.
    Rgb color;
    /// 0 for a miss on a transparent background, else 1.
    float alpha = 0;
};

/// The surface point that a camera ray hit, for the AOVs that cannot be averaged: depth, position, id and motion.
struct Label {
    /// An index into `Scene::objects`, or `no_index` for a miss.
    std::uint32_t object = no_index;
    /// Along the camera's axis at `time`; not set for a miss.
    float depth = 0;
    double time = 0;
    /// In world space; for a miss, the ray's unit direction.
    Vec3d position;
    /// With `local`, the arguments of `InstanceGeometry::coordinates_at`.
    std::uint32_t triangle = 0;
    Vec3f local;

    /// The depth that files record.
    [[nodiscard]] float z() const {
        constexpr float miss = 1e10F;
        return object == no_index || !std::isfinite(depth) ? miss : depth;
    }
};

/// The AOV data of one sample's camera ray. Whether the ray stops at a partly opaque surface or in a medium is
/// stochastic.
struct FirstHit : Label {
    /// The shading normal in world space, on the camera's side of the surface; zero for a miss.
    Vec3f normal;
    /// Zero for a miss.
    Rgb albedo;
    /// An index into `Scene::materials`, if it is on a surface.
    std::uint32_t material = no_index;

    /// Set if the hit is on a shadow catcher. The sample's colour is then the backdrop's.
    struct Catch {
        /// The catcher's luminance with occlusion by other objects, and without it.
        float reached = 0;
        float open = 0;
        Rgb behind;
    };
    std::optional<Catch> caught;

    /// The denoiser's features: those of the path's first non-specular hit or of the environment. The albedo is tinted
    /// by the specular surfaces before it.
    struct Features {
        Rgb albedo = Rgb::all(1);
        Vec3f normal;
        /// The path's depth where they were recorded.
        int depth = -1;
        /// The path has been specular so far, so the next hit replaces them.
        bool goes_on = true;
    };
    Features features;

    /// For the denoiser: the parts of the sample's colour that came along purely specular paths, and so are not
    /// fireflies.
    struct Glow {
        /// Emission from emissive and unlit surfaces, unless a curved surface reflected it.
        Rgb color;
        /// The luminance from any source that came by flat specular surfaces only, and by any specular surfaces.
        float undistorted = 0;
        float specular = 0;
        /// The number of leading bounces at surfaces of those two kinds.
        int flat_bounces = 0;
        int specular_bounces = 0;
        bool is_last_curved = false;
        bool is_glint = false;
    };
    Glow glow;

    /// The part of the sample's colour that media emitted or scattered in along its camera ray.
    struct InScatter {
        Rgb color;
        float depth = 0;
    };
    InScatter in_scatter;
    /// The ray collided in a medium. Only `depth`, `albedo` and the medium's `object`, if any, are then set.
    bool in_medium = false;
};

/// A ray from the centre of the lens.
struct PinholeRay {
    /// In pixels from the centre of the image, right and down.
    float x = 0;
    float y = 0;
    /// As a fraction of the frame's shutter.
    float time = 0;
};

struct RayCounts {
    std::uint64_t closest = 0;
    std::uint64_t shadow = 0;
    /// Samples that came out as NaN or negative and were made black. Each is a fault of the renderer.
    std::uint64_t scrubbed = 0;
};

class CasterBoxes;
class GuidingField;
class PhotonMap;
struct PathVertex;
struct PhotonJob;

/// What has been learned about a frame before its paths are traced. Any of it may be null.
struct Guidance {
    const GuidingField* field = nullptr;
    /// Both or neither.
    const CasterBoxes* casters = nullptr;
    const PhotonMap* photons = nullptr;
    /// The photons leave the caustics of lamps with less radiance than this to paths.
    float dimmest_lamp = 0;
    /// It gets the vertices of the paths.
    std::vector<PathVertex>* log = nullptr;
};

/// A wavefront path tracer. It holds about a megabyte of scratch space: make one for each thread and keep it.
class PathTracer {
public:
    /// The most samples that one call takes. Calls are fastest when full, of neighbouring pixels, many samples each.
    static constexpr std::uint32_t capacity = 1024;

    PathTracer();
    ~PathTracer();

    /// Fills `colors`, and `first_hits` unless it is empty, with the samples of each of `pixels` in turn.
    /// A sample depends on the frame, the settings, its pixel and its index, and not on the others in the call.
    /// If `colors` is empty, only the first hits are wanted, and media are ignored.
    /// `passes` are filled too, if they have a layout.
    RayCounts trace(const Frame& frame, const RenderSettings& settings, int frame_number,
                    std::span<const PixelSamples> pixels, std::span<SampleColor> colors, std::span<FirstHit> first_hits,
                    const PassSamples& passes = {}, const Guidance& guidance = {});

    RayCounts shoot(const Frame& frame, const RenderSettings& settings, const PhotonJob& photons);

    /// Finds the first hit of each of at most `capacity` pinhole rays. Transparency is deterministic: a ray passes a
    /// surface that transmits more than half of the light straight through. `settings.max_depth` must be 0.
    RayCounts look(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                   std::span<FirstHit> hits);

    struct Scratch;

private:
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace smear
