#include "compile/deformers.hpp"

#include <tbb/parallel_for.h>
#include <algorithm>

#include "animation/motion.hpp"
#include "compile/mapped_meshes.hpp"

namespace smear {
namespace {

/// The times at which a deforming mesh is present.
struct Showing {
    const Rig* rig;
    NodeId node;
    TimeSpan during;

    [[nodiscard]] bool at(double time) const {
        return time >= during.start && time < during.end && rig->is_present(node, time);
    }
    [[nodiscard]] double next_toggle(double time) const {
        return min(rig->next_toggle(node, time), time < during.start ? during.start
                                                 : time < during.end ? during.end
                                                                     : infinity);
    }
};

class JointSignal final : public Signal {
public:
    /// The mesh's positions are measured from `mesh_origin`, and stay within `box`.
    JointSignal(const Showing& showing, const Joint& joint, const Vec3d& mesh_origin, const Box3d& box,
                const Origin& origin)
        : showing_(showing),
          node_(joint.node),
          joint_from_positions_(joint.joint_from_mesh * Affine{.translation = mesh_origin}),
          origin_(origin.point),
          size_(length(box.size())) {
        for (int corner = 0; corner < 8; ++corner)
            radius_ = max(radius_, length(joint_from_positions_.apply(box.corner(corner))));
    }

    [[nodiscard]] SignalValues at(double time) const override {
        if (!showing_.at(time)) return {};
        const Affine matrix = showing_.rig->world_matrix(node_, time) * joint_from_positions_;
        const auto& [x, y, z] = matrix.columns;
        const Vec3d shift = matrix.translation - origin_;
        return {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z, shift.x, shift.y, shift.z};
    }
    [[nodiscard]] double next_break(double time) const override {
        return min(showing_.rig->next_break(node_, time), showing_.next_toggle(time));
    }
    [[nodiscard]] Sweep sweep(TimeSpan span) const override {
        const bool toggles = showing_.next_toggle(span.start) <= span.end;
        if (!toggles && !showing_.at(span.start)) return {};
        Sweep sweep = showing_.rig->sweep(node_, span, radius_);
        if (!toggles) return sweep;
        // As it vanishes, each point jumps to the frame's origin.
        sweep.reach += length(showing_.rig->world_matrix(node_, span.start).translation - origin_) +
                       radius_ * showing_.rig->stretch(node_, span);
        sweep.acceleration = infinity;
        return sweep;
    }
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const override {
        constexpr int translation_at = 9;
        const double scale = *std::max_element(magnitudes.begin(), magnitudes.begin() + translation_at);
        SignalValues allowed{};
        for (int i = 0; i < joint_values; ++i)
            allowed[i] =
                FittedPath::tolerance * scale * (i < translation_at ? 1 : size_) + float_rounding * magnitudes[i];
        return allowed;
    }

private:
    Showing showing_;
    NodeId node_;
    Affine joint_from_positions_;
    Vec3d origin_;
    double size_;
    /// The mesh's bounding radius in the joint's space.
    double radius_ = 0;
};

class WeightSignal final : public Signal {
public:
    explicit WeightSignal(AnimatedValue animated) : animated_(std::move(animated)) {}

    [[nodiscard]] SignalValues at(double time) const override { return {animated_.at(time).x}; }
    [[nodiscard]] double next_break(double time) const override { return animated_.next_break(time); }
    [[nodiscard]] Sweep sweep(TimeSpan span) const override {
        if (!animated_.motion) return {};
        const CurveBounds bounds = animated_.motion->bounds(span).axes[0];
        return {bounds.range.high - bounds.range.low, bounds.bend, animated_.phase(span)};
    }
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const override {
        return {FittedPath::tolerance * max(magnitudes[0], 1.0)};
    }

private:
    AnimatedValue animated_;
};

Deformer make_deformer(const DeformingGeometry& geometry, const Scene& scene, const Origin& origin, TimeSpan shutter) {
    const Deformation& deformation = *geometry.object->deformation;
    Deformer deformer{geometry.instance, geometry.tree};
    std::span<const AnimatedValue> weights = deformation.weights;
    MeshSequence::Blend blend;
    if (deformation.sequence) {
        blend = deformation.sequence->blend(geometry.run, shutter.shifted(-deformation.delay));
        blend.mesh = with_needed_tangents(scene, *geometry.object, blend.mesh);
        deformer.replaces_mesh = true;
        deformer.tree = std::make_shared<const SkinBvh>(blend.mesh, false, blend.mesh->positions);
        weights = blend.weights;
    }
    const SkinBvh& tree = *deformer.tree;
    double morph_reach = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const AnimatedValue weight = delayed(weights[i], deformation.delay);
        morph_reach += weight.range(shutter).magnitude() * tree.morph_reach()[i];
        deformer.weights.push_back(std::make_unique<WeightSignal>(weight));
    }
    Box3d box;
    for (const SkinBvh::UsedJoint& joint : tree.joints())
        box.grow(Box3d{joint.box.low.as<double>(), joint.box.high.as<double>()}.padded(morph_reach));
    const Showing showing{scene.rig.get(), geometry.object->node, geometry.run.during.shifted(deformation.delay)};
    for (const SkinBvh::UsedJoint& joint : tree.joints()) {
        deformer.joints.push_back(std::make_unique<JointSignal>(
            showing, tree.has_skin() ? deformation.joints[joint.number] : Joint{showing.node}, tree.mesh()->origin, box,
            origin));
    }
    return deformer;
}

}  // namespace

std::vector<MeshSequence::Run> runs_within(const Object& object, TimeSpan span) {
    if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape))
        return curves->keys->runs_within(span.shifted(-curves->delay));
    const Deformation& deformation = *object.deformation;
    return deformation.sequence ? deformation.sequence->runs_within(span.shifted(-deformation.delay))
                                : std::vector<MeshSequence::Run>(1);
}

std::vector<Deformer> make_deformers(std::span<const DeformingGeometry> geometries, const Scene& scene,
                                     const Origin& origin, TimeSpan shutter) {
    std::vector<Deformer> deformers(geometries.size());
    tbb::parallel_for(std::size_t{0}, geometries.size(),
                      [&](std::size_t i) { deformers[i] = make_deformer(geometries[i], scene, origin, shutter); });
    return deformers;
}

}  // namespace smear
