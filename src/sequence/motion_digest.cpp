#include "sequence/motion_digest.hpp"

#include "animation/delay.hpp"
#include "animation/motion.hpp"
#include "base/cancel.hpp"
#include "base/fingerprint.hpp"
#include "compile/movers.hpp"
#include "denoise/steady.hpp"
#include "media/grid_sequence.hpp"
#include "scene/cuts.hpp"

namespace smear {
namespace {

/// Where each smooth piece of a motion is sampled. The spacing is irregular, so that no oscillation can alias with it.
constexpr std::array sample_fractions{0.0, 0.19, 0.47, 0.83, 0.999};
/// A motion with more pieces than this in one frame gives no digest, and the caller uses the whole scene's fingerprint.
constexpr int most_pieces = 20'000;

class MotionDigest {
public:
    explicit MotionDigest(TimeSpan span) : span_(span) {}

    template <class... Values>
    void add(Values... values) {
        (add_one(values), ...);
    }

    void add_animated(const AnimatedValue& animated) {
        add(animated.motion != nullptr);
        if (!animated.motion) return add(animated.fixed);
        const Motion& motion = *animated.motion;
        for_each_piece([&](double time) { return motion.next_break(time); },
                       [&](TimeSpan piece) {
                           for (const double fraction : sample_fractions) add(motion.at(piece.at(fraction)));
                           const Quat rotation = motion.rotation_at(piece.at(0.5));
                           const MotionBounds bounds = motion.bounds(piece);
                           add(rotation.w, rotation.v, bounds.frequency);
                           for (const CurveBounds& axis : bounds.axes)
                               add(axis.range.low, axis.range.high, axis.slope, axis.bend);
                       });
    }

    template <class Owner, class Table>
    void add_properties(const Owner& owner, const Table& table) {
        for (const Property<Owner>& property : table) add_animated(owner.*property.animated);
    }

    /// A follow or aim constraint with lag depends on earlier times, so constrained nodes and the camera also add their
    /// resulting world positions.
    void add_rig(const Rig& rig) {
        for (NodeId node = 0; node < rig.size(); ++node) {
            throw_if_cancelled();
            const NodeSetup& setup = rig.setup(node);
            for (const AnimatedValue* animated : setup.animated_values()) add_animated(*animated);
            add_animated(setup.present);
            if (!setup.follow && !setup.aim) continue;
            for_each_piece([&](double time) { return rig.next_break(node, time); },
                           [&](TimeSpan piece) {
                               const Affine matrix = rig.world_matrix(node, piece.at(0.5));
                               add(matrix.translation, matrix.columns[0], matrix.columns[1], matrix.columns[2]);
                           });
        }
        for (const AnimatedValue* animated : rig.camera_setup().animated_values()) add_animated(*animated);
        for_each_piece([&](double time) { return rig.camera_next_break(time); },
                       [&](TimeSpan piece) {
                           const CameraState camera = rig.camera(piece.at(0.5));
                           add(camera.look_from, camera.look_at);
                       });
    }

    void add_program(const Program& program, double delay = 0) {
        for (const AnimatedValue& keyed : program.keyed) add_animated(delayed(keyed, delay));
        for (const GraphImage& image : program.images) {
            if (!image.sequence) continue;
            // The first image gives the size for all, and emitters are surveyed with the one at time 0.
            for (const std::size_t number : {std::size_t{0}, image.sequence->number_at(0)})
                digest_.add_word(image.sequence->digests[number]);
            for (std::size_t i = image.sequence->number_at(span_.start - delay);
                 i <= image.sequence->number_at(span_.end - delay); ++i)
                digest_.add_word(image.sequence->digests[i]);
        }
    }

    /// The bounds are taken from one file but position every grid of the sequence, so each frame depends on them.
    void add_grids(const GridSequence& grids, TimeSpan shutter) {
        add(grids.bounds().low, grids.bounds().high);
        for (const std::uint64_t file : grids.digests_within(shutter)) digest_.add_word(file);
    }

    [[nodiscard]] std::optional<std::uint64_t> value() const {
        return has_too_many_pieces_ ? std::nullopt : std::optional(digest_.value());
    }

private:
    void add_one(double value) { digest_.add_word(std::bit_cast<std::uint64_t>(value)); }
    void add_one(const Vec3d& v) { add(v.x, v.y, v.z); }

    template <class NextBreak, class Visit>
    void for_each_piece(NextBreak next_break, Visit visit) {
        int count = 0;
        for (double start = span_.start; start <= span_.end && !(has_too_many_pieces_ |= ++count > most_pieces);) {
            const double end = max(next_break(start), std::nextafter(start, infinity));
            add(start);
            visit({start, min(std::nextafter(end, -infinity), span_.end)});
            start = end;
        }
    }

    TimeSpan span_;
    Fingerprint digest_;
    bool has_too_many_pieces_ = false;
};

/// How many frames on either side can affect a frame's pixels, through motion vectors or temporal denoising.
int neighbor_frames(const RenderSettings& settings) {
    if (settings.denoise == Denoise::film) return temporal_radius + 1;
    const Passes& passes = settings.passes;
    return settings.denoise == Denoise::frame || passes.has(guides_row) || passes.follow_points() ? 1 : 0;
}

/// What a `PreparedScene` decides from the whole of time. It changes which rays are traced, and how they round.
void add_whole_shot_choices(const Scene& scene, MotionDigest& digest) {
    for (const Material& material : scene.materials) {
        digest.add(material.ever_emits(), material.ever_shows(), min_of(material.opacity.range(all_time).low) < 1,
                   material.transmission.range(all_time).high.x > 0, material.reads_tangents(),
                   min_of(material.attenuation_color.range(all_time).low) < 1);
    }
    for (const Light& light : scene.lights)
        digest.add(light.size.range(all_time).high, light.radius.range(all_time).high,
                   light.spread.range(all_time).low.x < 180);
}

void add_graphs(const Scene& scene, MotionDigest& digest) {
    // Emitters are surveyed with their animated values at their greatest.
    const auto add_peaks = [&](const Program& program) {
        for (const AnimatedValue& keyed : program.keyed) digest.add(keyed.range(all_time).high);
    };
    for (const Material& material : scene.materials) {
        if (!material.graph) continue;
        digest.add_program(material.graph->surface.program);
        digest.add_program(material.graph->opacity.program);
        if (!material.graph->aovs.empty()) digest.add_program(material.graph->aov_program);
        if (const std::optional<Program>& glow = material.graph->glow) add_peaks(*glow);
    }
    for (const Light& light : scene.lights) {
        if (!light.graph) continue;
        digest.add_program(*light.graph, light.graph_delay);
        add_peaks(*light.graph);
    }
    for (const Medium& medium : scene.media) {
        if (medium.graph) digest.add_program(medium.graph->whole);
    }
    if (scene.environment.graph) digest.add_program(scene.environment.graph->dome);
}

void add_origin(const Scene& scene, const Origin& origin, MotionDigest& digest) {
    digest.add(origin.point);
    for (const Object& object : scene.objects) {
        if (std::holds_alternative<Sphere>(object.shape))
            digest.add(ObjectMover(*scene.rig, object, origin, 1).is_vast_sphere());
    }
}

}  // namespace

std::optional<std::uint64_t> motion_digest(const Scene& scene, const OriginChooser& origins,
                                           const RenderSettings& settings, int frame) {
    const Timeline& timeline = scene.timeline;
    const int reach = neighbor_frames(settings);
    // A cut just outside a shutter shortens it.
    const double margin = (reach + 2 * cut_slack_frames) / timeline.fps;
    const TimeSpan shutter = timeline.shutter(frame).span();
    MotionDigest digest({shutter.start - margin, shutter.end + margin});
    digest.add(min(timeline.last_frame() - frame, reach));

    digest.add_rig(*scene.rig);
    for (const Material& material : scene.materials) digest.add_properties(material, material_properties);
    for (const Light& light : scene.lights) digest.add_properties(light, light_properties(light.kind));
    for (const Medium& medium : scene.media) digest.add_properties(medium, medium_properties);
    if (!scene.atmosphere_bounds.empty()) digest.add(scene.atmosphere_bounds.low, scene.atmosphere_bounds.high);
    digest.add_properties(scene.environment, environment_properties);
    if (scene.environment.sun) digest.add_properties(*scene.environment.sun, sun_properties);

    add_graphs(scene, digest);
    add_whole_shot_choices(scene, digest);
    const int traced = settings.denoise == Denoise::film ? temporal_radius : 0;
    for (int other = frame - traced; other <= frame + traced; ++other) {
        const TimeSpan exposed = shutter_within_shot(scene, other).span();
        add_origin(scene, origins.at(exposed.start), digest);
        for (const Medium& medium : scene.media) {
            if (!medium.grid) continue;
            digest.add_grids(*medium.grid, exposed);
            // The sharp pass and sharp labels are taken at the frame's own time, which the shutter may not hold.
            digest.add_grids(*medium.grid, closed_shutter(scene, other).span());
        }
    }
    return digest.value();
}

}  // namespace smear
