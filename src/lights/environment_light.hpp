#pragma once

#include "animation/varying_row.hpp"
#include "lights/environment_graph.hpp"
#include "lights/environment_map.hpp"
#include "lights/sun_disc.hpp"

namespace smear {

/// The infinite lights over one shutter interval: the dome (an environment map or a constant colour) and the sun. Times
/// are fractions of that interval.
class EnvironmentLight {
public:
    /// `map` is that of the environment's image or graph, or null. Both must outlive the light.
    EnvironmentLight(const Environment& environment, const EnvironmentMap* map, TimeSpan shutter,
                     const GraphScene& scene = {});

    /// With a graph, the map only guides light samples, and `dome_radiance` is a factor on the graph's.
    [[nodiscard]] bool has_graph() const { return graph_ != nullptr; }
    [[nodiscard]] const BoundProgram& graph() const { return *graph_; }
    [[nodiscard]] const GraphScene& graph_scene() const { return scene_; }
    /// The sun of the graph's sky, which camera rays see as part of the dome.
    [[nodiscard]] bool has_sky_sun() const { return has_sky_sun_; }
    [[nodiscard]] SunDisc sky_sun_at(Float8 time) const { return sky_sun_.scaled(dome_at(time).factor); }

    /// A constant dome gets no light samples, since BSDF sampling does better there.
    [[nodiscard]] bool has_map() const { return map_ != nullptr; }
    [[nodiscard]] bool has_sun_in_map() const { return map_ != nullptr && map_->shows_sun(); }
    [[nodiscard]] bool has_sun() const { return has_sun_; }
    [[nodiscard]] bool sun_casts_shadows() const { return sun_casts_shadows_; }

    /// The `RayKind`s that do not see the dome, and the sun.
    [[nodiscard]] std::uint32_t dome_unseen_by() const { return dome_unseen_by_; }
    [[nodiscard]] std::uint32_t sun_unseen_by() const { return sun_unseen_by_; }
    [[nodiscard]] bool dome_shines() const { return max_of(dome_row_.most.color) * dome_row_.most.intensity > 0; }
    /// The constant dome's radiance, or else the factor on its map or graph.
    SMEAR_INLINE Rgb8 dome_factor(Float8 time) const { return dome_at(time).factor; }
    [[nodiscard]] bool varies() const {
        return dome_row_.varies() || sun_row_.varies() || (graph_ && graph_->program().varies);
    }

    /// These wrap `EnvironmentMap`'s functions with the dome's colour and rotation. `find_in_dome` prefetches the
    /// texels that `dome_radiance` reads, and both work for a constant dome too.
    [[nodiscard]] EnvironmentLookup find_in_dome(const Vec3x8& direction, Float8 time, Mask8 wanted) const;
    [[nodiscard]] Rgb8 dome_radiance(const EnvironmentLookup& place, Float8 time) const;
    [[nodiscard]] EnvironmentSample sample_map(EnvironmentPart part, Point8 u, const Vec3x8& normal, Float8 time) const;
    [[nodiscard]] const EnvironmentMap& map() const { return *map_; }
    SMEAR_INLINE EnvironmentRotation turn_at(Float8 time) const { return dome_at(time).turn; }
    SMEAR_INLINE SunDisc sun_at(Float8 time) const { return sun_row_.varies() ? posed_sun(time) : still_sun_; }

private:
    struct Dome {
        Rgb8 factor;
        EnvironmentRotation turn;
    };

    [[nodiscard]] Dome posed_dome(Float8 time) const;
    [[nodiscard]] SunDisc posed_sun(Float8 time) const;
    SMEAR_INLINE Dome dome_at(Float8 time) const { return dome_row_.varies() ? posed_dome(time) : still_dome_; }

    Dome still_dome_;
    SunDisc still_sun_;
    VaryingRow<EnvironmentRow> dome_row_;
    VaryingRow<SunRow> sun_row_;
    SunDisc sky_sun_;
    std::unique_ptr<const BoundProgram> graph_;
    GraphScene scene_;
    const EnvironmentMap* map_;
    std::uint32_t dome_unseen_by_;
    std::uint32_t sun_unseen_by_;
    bool is_z_up_;
    bool has_sun_;
    bool sun_casts_shadows_;
    bool has_sky_sun_ = false;
};

}  // namespace smear
