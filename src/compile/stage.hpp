#pragma once

#include <deque>

#include "accel/world.hpp"
#include "compile/movers.hpp"
#include "lights/emitter.hpp"
#include "lights/light_tree.hpp"
#include "lights/sky.hpp"

namespace smear {

/// A material as the shading of a hit reads it. One SIMD row.
struct alignas(32) MaterialRow {
    static constexpr std::uint32_t emits = 1, textured = 2, see_through = 4, hidden = 8;

    Rgb albedo;
    float roughness = 0;
    float metallic = 0;
    float ior = 0;
    /// A `MaterialKind`.
    std::uint32_t kind = 0;
    std::uint32_t flags = 0;
};

/// What the instance of the same number is made of.
struct Body {
    /// These add to the flags of `MaterialRow`. A mirror turns the winding of what is baked inside out.
    static constexpr std::uint32_t has_normals = 16, inside_out = 32, is_sphere = 64;

    /// Null for a sphere.
    const Mesh* mesh = nullptr;
    /// Added to `material`, for each triangle; may be null.
    const std::uint32_t* material_slots = nullptr;
    std::uint32_t material = 0;
    std::uint32_t flags = 0;
    /// An index into `Scene::objects`.
    std::uint32_t object = no_index;
    /// The primitive of its first triangle.
    std::uint32_t first_primitive = 0;
    /// Where its triangles start in `Lamps::of_triangle`, if any of them emits.
    std::uint32_t first_lamp = no_index;

    [[nodiscard]] std::uint32_t material_of(std::uint32_t triangle) const {
        return material + (material_slots != nullptr ? material_slots[triangle] : 0);
    }
};

/// The scene's emitters.
struct Lamps {
    std::vector<Emitter> emitters;
    /// Each triangle's emitter, or `no_index`.
    std::vector<std::uint32_t> of_triangle;
    /// Set if none of them moves, so that one tree serves every frame.
    std::optional<LightTree> still_tree;
};

/// The point that a frame's coordinates are measured from, since floats are coarse far from it.
/// It is (0, 0, 0) unless the camera is very far from there for how closely it looks.
Vec3d choose_origin(const Rig& rig, double time);

/// What is built once for a whole run: the BVH of each mesh, the still geometry and the sky's tables.
class Stage {
public:
    /// `scene` must outlive the stage.
    Stage(const Scene& scene, const Vec3d& origin);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Vec3d& origin() const { return origin_; }
    [[nodiscard]] const StillWorld& still_world() const { return world_; }
    [[nodiscard]] std::span<const Mover* const> movers() const { return mover_list_; }
    [[nodiscard]] std::span<const Body> bodies() const { return bodies_; }
    [[nodiscard]] const MaterialRow& material_row(std::uint32_t material) const { return material_rows_[material]; }
    [[nodiscard]] const Lamps& lamps() const { return lamps_; }
    [[nodiscard]] const std::optional<SkyMap>& sky_map() const { return sky_map_; }
    [[nodiscard]] const std::optional<SunDisc>& sun() const { return sun_; }
    /// The flags that any surface has.
    [[nodiscard]] std::uint32_t flags() const { return flags_; }

    /// The body that a hit is on.
    [[nodiscard]] std::uint32_t body_of(std::uint32_t instance, std::uint32_t primitive) const {
        const std::uint32_t if_baked = 0U - static_cast<std::uint32_t>(instance == baked_instance);
        return instance | (baked_owners_[primitive & if_baked] & if_baked);
    }

private:
    void add_objects();
    [[nodiscard]] Body make_body(std::uint32_t object_number) const;
    void bake();

    const Scene& scene_;
    Vec3d origin_;
    std::vector<MaterialRow> material_rows_;
    std::vector<std::optional<MeshTree>> trees_;
    std::deque<ObjectMover> movers_;
    std::vector<const Mover*> mover_list_;
    StillWorld world_;
    std::vector<Body> bodies_{1};
    /// The body of each baked triangle. Never empty.
    std::vector<std::uint32_t> baked_owners_;
    Lamps lamps_;
    std::optional<SkyMap> sky_map_;
    std::optional<SunDisc> sun_;
    std::uint32_t flags_ = 0;
};

}  // namespace smear
