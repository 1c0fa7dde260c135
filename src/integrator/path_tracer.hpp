#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compile/frame.hpp"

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

/// The point of a surface that a ray from the camera stopped at.
struct Label {
    /// An index into `Scene::objects`, or `no_index` for a miss.
    std::uint32_t object = no_index;
    /// Along the camera's axis at `time`; not set for a miss.
    float depth = 0;
    double time = 0;
    /// In world space; for a miss, the ray's unit direction.
    Vec3d position;
    /// As for `InstanceGeometry::coordinates_at`.
    std::uint32_t triangle = 0;
    Vec3f local;

    /// The depth that files record.
    [[nodiscard]] float z() const {
        constexpr float miss = 1e10F;
        return object == no_index || !std::isfinite(depth) ? miss : depth;
    }
};

/// Where a sample's camera ray stopped. It passes through a partly opaque surface or a medium, or stops there, at
/// random.
struct FirstHit : Label {
    /// The shading normal in world space, on the camera's side of the surface; zero for a miss.
    Vec3f normal;
    /// Zero for a miss.
    Rgb albedo;

    /// Set if it is on a shadow catcher. The sample's colour is then what lies behind that.
    struct Catch {
        /// The luminance that the catcher has, and that it would have without other objects.
        float reached = 0;
        float open = 0;
        Rgb behind;
    };
    std::optional<Catch> caught;

    /// For the denoiser: the first rough surface on the path, as mirrors and glass before it tint it, or the sky.
    struct Features {
        Rgb albedo = Rgb::all(1);
        Vec3f normal;
        /// How often the path had scattered when it got there.
        int depth = -1;
        /// It has met only mirrors and glass so far.
        bool goes_on = true;
    };
    Features features;

    /// For the denoiser: the parts of the sample's colour that came by no rough surface, and so are no fireflies.
    struct Glow {
        /// From glowing and unlit surfaces, unless a curved surface reflected it.
        Rgb color;
        /// Luminances from any source: by flat mirrors and glass alone, and by any mirrors and glass.
        float undistorted = 0;
        float specular = 0;
        /// How many of the path's first scatterings were at surfaces of those two kinds.
        int flat_bounces = 0;
        int specular_bounces = 0;
        bool is_last_curved = false;
        bool is_glint = false;
    };
    Glow glow;

    /// The part of the sample's colour that media added along its camera ray, wherever that stopped.
    struct InScatter {
        Rgb color;
        float depth = 0;
    };
    InScatter in_scatter;
    /// It stopped in a medium, whose object it has if there is one. Only its depth and albedo are set besides.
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

/// Where some light came from, and by which way.
struct LightTag {
    /// As `EmitterId`.
    std::uint32_t emitter = 0;
    /// The bits of `LobeKind` that passed it on at the path's first vertex: one for a bounce, all that were evaluated
    /// for a light sample there, and none for what the camera sees.
    std::uint32_t first_lobes = 0;
    /// More than 1 is indirect.
    int scatterings = 0;
};

/// One term of a sample's colour.
struct Contribution {
    /// The sample's place in the call.
    std::uint32_t slot = 0;
    Rgb color;
    LightTag tag;
};

struct RayCounts {
    std::uint64_t closest = 0;
    std::uint64_t shadow = 0;
    /// Samples that came out as NaN or negative and were made black. Each is a fault of the renderer.
    std::uint64_t scrubbed = 0;
};

/// Traces many paths side by side. It holds about a megabyte of scratch space: make one for each thread and keep it.
class PathTracer {
public:
    /// The most samples that one call takes. Calls are fastest when full, of neighbouring pixels, many samples each.
    static constexpr std::uint32_t capacity = 1024;

    PathTracer();
    ~PathTracer();

    /// Fills `colors`, and `first_hits` unless it is empty, with the samples of each of `pixels` in turn.
    /// A sample depends on the frame, the settings, its pixel and its number, and not on the others in the call.
    /// If `colors` is empty, the hits are for labels, and rays pass through media as if there were none.
    /// If there are `contributions`, all the light that the samples gain is appended to them.
    RayCounts trace(const Frame& frame, const RenderSettings& settings, int frame_number,
                    std::span<const PixelSamples> pixels, std::span<SampleColor> colors, std::span<FirstHit> first_hits,
                    std::vector<Contribution>* contributions = nullptr);

    /// Finds where each of at most `capacity` sights stops. Nothing is left to chance: it passes a surface that lets
    /// more than half of the light straight through. `settings` have a `max_depth` of 0.
    RayCounts look(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                   std::span<FirstHit> hits);

    struct Scratch;

private:
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace smear
