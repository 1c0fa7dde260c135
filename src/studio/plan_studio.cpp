#include "studio/plan_studio.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "denoise/frame_filter.hpp"
#include "loader/read_usd_node.hpp"
#include "loader/scene_loader.hpp"
#include "scene/builder.hpp"
#include "scene/cuts.hpp"
#include "scene/extent.hpp"
#include "scene/framing.hpp"
#include "scene/limits.hpp"
#include "scene/view.hpp"
#include "studio/light_meter.hpp"

namespace smear {
namespace {

/// Auto-exposure has a dead zone of this many stops around middle grey, so that a dark or light model looks so.
constexpr double studio_latitude = 1.75;
/// Beyond that it brightens a model by no more than this, unless the model's own camera may be indoors.
constexpr double most_studio_stops = 1.5;
/// Any surface that the studio's light reaches is brighter than this, even a black one.
constexpr float darkest_in_studio = 0.004F;
/// A model keeps the studio's light out if it would be this many times brighter without shadows.
constexpr float enclosed_dimming = 64;
/// A picture is never more than this many times wider than it is high, or higher than it is wide.
constexpr double widest_aspect = 4;

/// Whether an edit changes the model's node, its materials or the render settings, and so applies to trial scenes too.
bool affects_trial_scene(const JsonEdit& edit) {
    const std::vector<std::string> steps = pointer_steps(edit.pointer);
    return same_word(steps[0], "materials") || same_word(steps[0], "render") ||
           (same_word(steps[0], "graph") && steps.size() > 1 && steps[1] == "0");
}

bool edits_graph(const JsonEdit& edit) { return same_word(pointer_steps(edit.pointer)[0], "graph"); }

/// Whether an edit may light the model, which trial scenes do not show.
bool may_add_light(const JsonEdit& edit) {
    const std::string first = pointer_steps(edit.pointer)[0];
    return same_word(first, "environment") || (same_word(first, "graph") && !affects_trial_scene(edit));
}

bool is_wholly_unlit(const Scene& scene) {
    std::set<std::pair<const std::uint32_t*, std::uint32_t>> seen;
    return std::ranges::all_of(scene.objects, [&](const Object& object) {
        const auto is_unlit = [&](std::uint32_t slot) { return scene.materials[object.material + slot].unlit; };
        if (!object.uses_material_slots) return is_unlit(0);
        const std::span slots = object.material_slots();
        return !seen.emplace(slots.data(), object.material).second || std::ranges::all_of(slots, is_unlit);
    });
}

class StudioPlanner {
public:
    StudioPlanner(const std::filesystem::path& file, const ModelOptions& options, std::span<const JsonEdit> edits,
                  Assets& assets)
        : file_(file), options_(options), assets_(assets), user_adds_light_(std::ranges::any_of(edits, may_add_light)) {
        std::ranges::copy_if(edits, std::back_inserter(edits_), affects_trial_scene);
        setup_.file = file.filename().string();
        setup_.type = is_usd_name(file) ? "usd" : extension_of(file) == ".obj" ? "obj" : "gltf";
        setup_.is_denoised = can_denoise();
        setup_.fps = options.fps.value_or(setup_.fps);
        // The model is read here first, so that its errors do not cite JSON pointers of a generated scene.
        if (is_usd_name(file)) {
            if (std::ranges::none_of(edits_, edits_graph)) assets.converted_at(file, "{}");
        } else if (setup_.type == "gltf") {
            assets.gltf_at(file);
        } else {
            const auto is_bare = [](const ObjSlot& slot) { return slot.material.empty() && !slot.has_colors; };
            setup_.is_bare = std::ranges::all_of(assets.model_at(file, false).slots, is_bare);
        }
    }

    StudioSetup plan() {
        choose_frames_and_size();
        LoadedScene trial = load_trial();
        choose_camera(trial);
        if (is_wholly_unlit(trial.whole)) {
            setup_.lighting = Lighting::unlit;
            setup_.is_denoised = false;
            return setup_;
        }
        const View view = make_view(trial.whole.rig->camera(0));
        setup_.studio_heading = degrees(std::atan2(-view.right.z, view.right.x));
        if (trial.whole.lights.empty() && !setup_.shot.has_lights) light_studio(trial);
        if (options_.auto_exposure) choose_exposure(!trial.cameras.empty());
        return setup_;
    }

    std::optional<StudioSetup> plan_whole_stage() {
        take_shot(read_stage_shot(assets_.converted_at(file_, "{}").scene->root().at("shot")));
        if (setup_.shot.camera.empty() || !setup_.shot.has_lights || options_.turntable_seconds) return std::nullopt;
        cover(setup_.shot.seconds);
        choose_size(setup_.shot.aspect);
        setup_.camera_name = setup_.shot.camera;
        return setup_;
    }

private:
    void take_shot(const StageShot& shot) {
        setup_.shot = shot;
        setup_.fps = options_.fps.value_or(shot.fps);
    }

    /// `aspect` is that of the model's camera, or 0.
    void choose_size(double aspect) {
        if (setup_.shot.width > 0) {
            setup_.width = setup_.shot.width;
            setup_.height = setup_.shot.height;
        } else if (aspect > 0) {
            // Video needs even sides.
            setup_.width =
                2 *
                static_cast<int>(std::lround(setup_.height * std::clamp(aspect, 1 / widest_aspect, widest_aspect) / 2));
        }
    }

    /// The scene so far.
    LoadedScene load_trial() {
        try {
            return load_scene_json(file_, "{" + scene_members(setup_) + "}", std::nullopt, edits_, assets_);
        } catch (const NothingToFrame&) {
            const bool has_cause = is_usd_name(file_) && !assets_.warnings().empty();
            throw InputError(file_.string() + ": there is nothing to render, since the model has no triangles" +
                             (has_cause ? "; " + assets_.warnings().front() : ""));
        }
    }

    void cover(double seconds) {
        setup_.frames = seconds > 0 ? max(1.0, std::ceil(seconds * setup_.fps - cut_slack_frames)) : 0;
        if (setup_.frames > max_listed_frames)
            throw InputError(fmt::format("{}: {} seconds make {} frames, beyond the limit of {}; lower --fps",
                                         file_.string(), seconds, setup_.frames, max_listed_frames));
    }

    void choose_frames_and_size() {
        // The turntable stands still for now, so that edits find the model where it will be.
        if (options_.turntable_seconds) setup_.turntable_seconds = max_magnitude;
        setup_.camera = CameraState{};
        LoadedScene trial = load_trial();
        if (trial.stage) {
            take_shot(*trial.stage);
            trial.animation_seconds = setup_.shot.seconds;
        }
        cover(trial.animation_seconds);
        trial.whole.timeline = {.is_sequence = true,
                                .start = setup_.shot.start,
                                .fps = setup_.fps,
                                .frame_count = max(1, int(setup_.frames))};
        if (setup_.frames == 0) trial.whole.timeline = {};
        setup_.box = bounds_at(trial.whole, times_over_shot(trial.whole));
        setup_.camera.reset();

        setup_.turntable_seconds = options_.turntable_seconds;
        if (const double seconds = options_.turntable_seconds.value_or(0); seconds > trial.animation_seconds) {
            cover(seconds);
            setup_.repeats = trial.animation_seconds > 0 && !trial.stage;
        }
        choose_size(trial.cameras.empty() ? 0 : trial.cameras.front().aspect);
    }

    void choose_camera(LoadedScene& trial) {
        const Rig& rig = *trial.whole.rig;
        if (trial.cameras.empty()) {
            setup_.camera = rig.camera(0);
            if (!options_.size) return;
            std::tie(trial.whole.settings.width, trial.whole.settings.height) = *options_.size;
            if (const std::optional<CameraSetup> camera = framing_camera(trial.whole)) {
                setup_.camera->look_from = camera->look_from.fixed;
                setup_.camera->look_at = camera->look_at.fixed;
            }
        } else if (setup_.turntable_seconds) {
            // If it turned with the model, nothing would seem to move.
            setup_.camera = rig.camera(0);
        } else if (!setup_.shot.camera.empty() && std::ranges::none_of(edits_, edits_graph)) {
            setup_.camera_name = setup_.shot.camera;
        } else if (const std::string& name = trial.cameras.front().name; names_one_node(rig, name)) {
            setup_.camera_name = name;
        }
    }

    static bool names_one_node(const Rig& rig, const std::string& name) {
        return std::ranges::count(rig.nodes(), name, &NodeSetup::name) == 1;
    }

    void light_studio(const LoadedScene& trial) {
        const Rig& rig = *trial.whole.rig;
        setup_.lighting = Lighting::studio;
        const auto is_above = [&](double time) {
            return rig.camera(setup_.turntable_seconds ? 0 : time).look_from.y > setup_.box.low.y;
        };
        setup_.has_ground = !setup_.box.empty() && std::ranges::all_of(times_over_shot(trial.whole), is_above);
    }

    /// The metering under `Lighting::indoors`, if the present lighting leaves the model dark and that lighting does
    /// not.
    std::optional<Metering> meter_indoors(const Metering& present) {
        const std::vector<float>& levels = present.upper_quartiles;
        // A model's own lights may mean it to be dark, as long as they reach anything at all.
        if (user_adds_light_ || levels.empty() ||
            (setup_.lighting == Lighting::own ? present.brightest > 0 : std::ranges::min(levels) > darkest_in_studio))
            return std::nullopt;
        const Lighting before = std::exchange(setup_.lighting, Lighting::indoors);
        Metering indoors = meter_light(load_trial().whole);
        setup_.lighting = before;
        for (std::size_t i = 0; i < min(levels.size(), indoors.upper_quartiles.size()); ++i) {
            if (indoors.upper_quartiles[i] > enclosed_dimming * levels[i]) return indoors;
        }
        return std::nullopt;
    }

    void choose_exposure(bool has_own_camera) {
        const bool has_ground = std::exchange(setup_.has_ground, false);
        const Metering metering = meter_light(load_trial().whole);
        double stops = metering.stops;
        if (const std::optional<Metering> indoors = meter_indoors(metering)) {
            setup_.lighting = Lighting::indoors;
            stops = indoors->stops;
        } else if (setup_.lighting == Lighting::studio) {
            setup_.has_ground = has_ground;
            stops -= std::clamp(stops, -studio_latitude, studio_latitude);
            if (!has_own_camera) stops = min(stops, most_studio_stops);
        }
        setup_.exposure_stops = rounded_stops(stops);
    }

    const std::filesystem::path& file_;
    const ModelOptions& options_;
    Assets& assets_;
    bool user_adds_light_;
    std::vector<JsonEdit> edits_;
    StudioSetup setup_;
};

}  // namespace

double rounded_stops(double stops) {
    return std::clamp(std::round(stops * 4) / 4, limits::exposure.low, limits::exposure.high);
}

std::optional<StudioSetup> plan_whole_stage(const std::filesystem::path& file, const ModelOptions& options,
                                            Assets& assets) {
    return StudioPlanner(file, options, {}, assets).plan_whole_stage();
}

bool is_model_name(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".glb" || extension == ".gltf" || extension == ".vrm" || extension == ".obj" ||
           is_usd_name(file);
}

StudioSetup plan_studio(const std::filesystem::path& file, const ModelOptions& options, std::span<const JsonEdit> edits,
                        Assets& assets) {
    return StudioPlanner(file, options, edits, assets).plan();
}

}  // namespace smear
