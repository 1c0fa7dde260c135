#include "render/frame_guide.hpp"

#include "integrator/caustic_vertex.hpp"
#include "render/pilot.hpp"

namespace smear {
namespace {

/// A frame with fewer paths has too few to learn from.
constexpr double fewest_guided_paths = 1 << 20, fewest_paths_for_photons = 1 << 17;

/// Looking up a field takes up to a tenth of a path's time. Only light as noisy as this repays guiding.
constexpr double pilot_share = 0.01, least_roulette_gain = 1.15, least_guided_variance = 1, least_guided_moment = 10;

double pilot_size(const TracedFrame& traced, double share) {
    return std::clamp(traced.path_count() * share, 16384.0, share * 8e6);
}

bool may_cast(const Frame& frame, std::uint32_t number) {
    const Material& material = frame.materials()[number];
    const auto is_sharp = [&](const AnimatedValue& roughness) {
        return square(roughness.range(all_time).low.x) <= CausticVertex8::sharpest_broad_alpha;
    };
    const auto replaces = [&](const Texture& texture) { return texture && !material.textures_multiply; };
    const bool shines = material.kind == MaterialKind::metal ||
                        (frame.materials().flags(number) & MaterialRow::solid) != 0 ||
                        material.metallic.range(all_time).high.x >= 1 || replaces(material.metallic_texture),
               is_coated = material.clearcoat.range(all_time).high.x > 0 || replaces(material.clearcoat_texture);
    return frame.prepared().uses_material(number) &&
           (material.graph || (shines && (material.roughness_texture || is_sharp(material.roughness))) ||
            (is_coated && (material.clearcoat_roughness_texture || is_sharp(material.clearcoat_roughness))));
}

/// Paths alone cannot find a point light through glass, so for that even the smallest frame gets photons.
bool may_need_photons(const TracedFrame& traced) {
    const Frame& frame = traced.frame;
    bool has_casters = false, needs_them = frame.lights().have_points() || !traced.settings.clamps_caustics ||
                                           traced.path_count() >= fewest_paths_for_photons;
    for (std::uint32_t material = 0; material < frame.materials().size(); ++material) {
        if (!may_cast(frame, material)) continue;
        has_casters = true;
        needs_them |= frame.materials()[material].prefers_caustics;
    }
    return has_casters && needs_them && allows_photons(frame.prepared(), traced.settings) &&
           std::ranges::any_of(frame.lights().sources(), sends_photons);
}

/// Media and shadow catchers have roulettes of their own.
bool may_guide(const TracedFrame& traced) {
    const RenderSettings& settings = traced.settings;
    return settings.guiding && settings.integrator == Integrator::path_trace && settings.max_depth > 0 &&
           traced.path_count() >= fewest_guided_paths && traced.frame.volumes() == nullptr &&
           (traced.frame.flags() & MaterialRow::catches_shadows) == 0;
}

/// Whether a smaller pilot falls well short of every threshold, as it does in most frames.
bool is_plainly_easy(const TracedFrame& traced) {
    constexpr std::uint32_t own_pass = 7;
    const PilotPaths pilot = trace_pilot(traced, pilot_size(traced, pilot_share / 4), own_pass, {});
    return pilot.onward_moment < least_guided_moment / 4 && pilot.variance < least_guided_variance * 0.9 &&
           GuidingField(pilot, false).roulette_gain() < sqrt(least_roulette_gain);
}

}  // namespace

FrameGuide::FrameGuide(const TracedFrame& traced) {
    const bool shoots = may_need_photons(traced), guides = may_guide(traced);
    if (!shoots && (!guides || is_plainly_easy(traced))) return;
    PilotPaths pilot = trace_pilot(traced, pilot_size(traced, pilot_share), 0, {});
    if (shoots) plan_ = PhotonPlan::of(traced, pilot);
    if (!guides) return;
    if (plan_) pilot = trace_pilot(traced, pilot_size(traced, pilot_share), 1, for_sample(traced, 0));
    // Where the light is too rare for the pilot to find in every cell, roulette would end the paths that find it.
    const bool is_rare = pilot.onward_moment >= least_guided_moment;
    if (!is_rare && field_.emplace(pilot, false).roulette_gain() < least_roulette_gain) field_.reset();
    if (is_rare || pilot.variance >= least_guided_variance) learn_directions(traced, std::move(pilot));
}

// Each pass follows the lobes of the one before, and so finds more of the light. Guiding is dropped if the second
// shows that it does not pay.
void FrameGuide::learn_directions(const TracedFrame& traced, PilotPaths pilot) {
    constexpr std::array shares{0.01, 0.015, 0.035};
    constexpr double least_gain = 1.6;
    const double plain_cost = cost_of(pilot), plain_variance = pilot.variance * plain_cost,
                 plain_moment = pilot.onward_moment * plain_cost;
    for (std::uint32_t pass = 0; pass < shares.size(); ++pass) {
        const GuidingField field(pilot, true);
        Guidance guidance = for_sample(traced, 0);
        guidance.field = &field;
        pilot = trace_pilot(traced, pilot_size(traced, shares[pass]), 2 + pass, guidance);
        const double cost = cost_of(pilot) * least_gain;
        if (pass == 1 && pilot.variance * cost > plain_variance &&
            pilot.onward_moment * cost * least_gain > plain_moment)
            return;
    }
    field_.emplace(pilot, true);
}

int FrameGuide::end_of_batch(int sample) const {
    return plan_ ? (sample / plan_->batch_size() + 1) * plan_->batch_size() : std::numeric_limits<int>::max();
}

Guidance FrameGuide::for_sample(const TracedFrame& traced, int sample) {
    const GuidingField* field = field_ ? &*field_ : nullptr;
    if (!plan_) return {field};
    if (const int batch = sample / plan_->batch_size(); !photons_ || batch != batch_) {
        photons_.reset();
        photons_.emplace(plan_->map_for(traced, batch_ = batch));
    }
    return {field, &plan_->casters(), &*photons_, plan_->dimmest_lamp()};
}

}  // namespace smear
