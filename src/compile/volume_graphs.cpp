// The part of `Volumes` that runs the graphs of media.
#include "compile/volumes.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// A step is no longer than this optical depth where the medium is densest, nor than this many voxels.
constexpr float deepest_step = 0.5F, most_voxels_in_step = 3;

}  // namespace

/// Eight points along one ray in one volume.
class Volumes::Points final : public PointSpace {
public:
    Points(const Volumes& volumes, std::uint32_t volume, const Ray& ray, Float8 distances)
        : volumes_(volumes), volume_(volume), time_(ray.time) {
        const InverseTransform<float> pose = volumes.grid_places_[volume].inverse_at(ray.time);
        own_ =
            mul_add(broadcast(pose.object_vector(ray.direction)), distances, broadcast(pose.object_point(ray.origin)));
        if (const ShownMedium& medium = *volumes.media_[volumes.medium_of(volume)]; !medium.showings.empty()) {
            const GridSequence::Showing& showing = medium.showing_at(ray.time);
            grid_ = showing.grid.get();
            in_grid_ = grid_->upstream(showing.index_from_centered.apply(own_), showing.lag_at(ray.time));
        }
    }

    [[nodiscard]] Transform8 transform() const override {
        return broadcast(transform_of(volumes_.grid_places_[volume_].path.at(time_)));
    }
    [[nodiscard]] Vec3x8 object_position() const override { return own_; }

    [[nodiscard]] Four8 attribute(std::string_view name, bool of_object) const override {
        if (const std::uint32_t number = volumes_[volume_].object; of_object && number != no_index) {
            const Object& object = volumes_.scene_.objects[number];
            const Float4 value = object_attribute_of(object.attributes.get(), object.instance, number, name);
            return {value[0], value[1], value[2], value[3]};
        }
        const std::optional<Vec3x8> value = grid_ != nullptr && !of_object ? grid_->read(name, in_grid_) : std::nullopt;
        return value ? Four8{value->x, value->y, value->z, 1.0F} : Four8{0.0F, 0.0F, 0.0F, 0.0F};
    }

private:
    const Volumes& volumes_;
    std::uint32_t volume_;
    float time_;
    Vec3x8 own_;
    const DensityGrid* grid_ = nullptr;
    Vec3x8 in_grid_;
};

GraphRun Volumes::start_run(std::uint32_t medium, bool is_whole) const {
    return {media_[medium]->programs[is_whole ? 0 : 1], graph_scene_};
}

void Volumes::add_points(std::uint32_t volume, const Ray& ray, Float8 distances, std::uint32_t kind,
                         GraphRun& run) const {
    const Points space(*this, volume, ray, distances);
    const Box3f& box = prepared_.entries[volume].own_box;
    run.add({.position = mul_add(broadcast(ray.direction), distances, broadcast(ray.origin)),
             .incoming = broadcast(-ray.direction),
             .local = (space.object_position() - broadcast(box.low)) *
                      broadcast(Vec3f::all(1) / max_each(box.size(), Vec3f::all(1e-20F))),
             .ray_length = distances,
             .time = ray.time,
             .ray = kind},
            &space);
}

float Volumes::survey_step_rate(std::uint32_t volume) const {
    constexpr int runs = 4;
    const ShownMedium& medium = *media_[medium_of(volume)];
    const Transform1 pose = transform_of(grid_places_[volume].path.at(0.5F));
    const bool fills_scene = medium.showings.empty() && scene_.volumes[volume].extent == Volume::Extent::scene;
    const Box3f box = fills_scene               ? atmosphere_.padded(static_cast<float>(-scene_.atmosphere_margin))
                      : medium.showings.empty() ? prepared_.entries[volume].own_box
                                                : medium.showing_at(0.5F).box;
    std::uint32_t state = 0;
    const auto any_point = [&] {
        Vec3f point;
        for (int axis = 0; axis < 3; ++axis)
            point[axis] = box.low[axis] + box.size()[axis] * static_cast<float>(mix_bits(++state) >> 8) * 0x1p-24F;
        return fills_scene ? point : pose.world_point(point);
    };

    GraphRun run = start_run(medium_of(volume), false);
    Float8 densest = 0.0F;
    for (int i = 0; i < runs; ++i) {
        while (run.size() < column_length) {
            const Vec3f from = any_point(), way = any_point() - from;
            add_points(volume, {from, normalize(way), 0.5F}, to_float(lane_numbers()) * (length(way) / lane_count),
                       RayKind::camera, run);
        }
        run.run();
        for (std::size_t first = 0; first < column_length; first += lane_count)
            densest = max(max_of(run.triple(0, first)), densest);
    }
    float rate = -reduce_min(-densest)[0] / deepest_step;
    if (!medium.showings.empty()) {
        const Basis<float>& axes = medium.showing_at(0.5F).index_from_centered.axes;
        const Vec3f voxels =
            Vec3f{length(axes.tangent), length(axes.bitangent), length(axes.normal)} / abs_each(pose.scale);
        rate = max(rate, max_of(voxels) / most_voxels_in_step);
    }
    return rate;
}

}  // namespace smear
