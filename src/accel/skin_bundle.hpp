#pragma once

#include "accel/bundle_space.hpp"

namespace smear {

/// A bundle's walk through one deforming mesh. Its rays share nodes, but each poses a leaf at its own time.
template <Query query>
class SkinBundle {
public:
    /// `space` is that of the world, and holds the rays from `first` on.
    SkinBundle(const DeformingShape& shape, const Cutouts* cutouts, const BundleSpace& space, const RayBatch& rays,
               std::size_t first, HitBatch& hits)
        : shape_(shape), cutouts_(cutouts), space_(space), rays_(rays), first_(first), hits_(hits) {}

    void run(RayBits rays) {
        for (std::size_t g = 0; g < group_count; ++g)
            skipped_[g] =
                skipped_on(shape_.instance(), rays_.from_instance.load(at(g)), rays_.from_primitive.load(at(g)));
        while (rays != 0) {
            const int leader = std::countr_zero(rays);
            slice_ = &shape_.slice_at(rays_.time[first_ + leader]);
            const RayBits within = RayBits{1} << leader | filter_groups(rays, [&](std::size_t g) {
                                       const Float8 time = rays_.time.load(at(g));
                                       return (time >= slice_->pose.first) & (time <= slice_->pose.last);
                                   });
            visit(slice_->tree.root(), within);
            rays &= ~within;
        }
    }

private:
    [[nodiscard]] std::size_t at(std::size_t group) const { return first_ + group * lane_count; }

    void visit(Ref ref, RayBits rays) {
        if (ref == no_ref) return;
        const std::size_t offset = payload_of(ref) * ref_unit_bytes;
        if (kind_of(ref) == RefKind::swept_node)
            return visit_node(*reinterpret_cast<const SweptNode*>(slice_->tree.memory() + offset), rays);
        visit_block(shape_.tree().block_at(payload_of(ref)), rays);
    }

    void visit_node(const SweptNode& node, RayBits rays) {
        const auto outermost = [&, whole = slice_->share_at(slice_->pose.last)](int row) {
            const Float8 start = Float8::load(&node.at_start.planes[row]),
                         end = mul_add(Float8::load(&node.shifts[row]), whole, start);
            return row % 2 == 0 ? min(start, end) : max(start, end);
        };
        space_.for_each_near(
            node.at_start, outermost, [&](std::uint32_t child) __attribute__((always_inline)) {
                const RayBits meeting = filter_groups<Float16>(
                    rays, [&](std::size_t g) __attribute__((always_inline)) {
                        const Float16 share = slice_->share_at(Float16::load(&rays_.time.values[at(g)]));
                        const auto plane = [&](int axis, int side) __attribute__((always_inline)) {
                            const int row = space_.near_row(axis) ^ side;
                            return mul_add(Float16(node.shifts[row][child]), share,
                                           Float16(node.at_start.planes[row][child]));
                        };
                        return space_.slabs<Float16>(g).meets({plane(0, 0), plane(1, 0), plane(2, 0)},
                                                              {plane(0, 1), plane(1, 1), plane(2, 1)},
                                                              Float16::load(&hits_.distance[at(g)]));
                    });
                if (meeting != 0) visit(node.at_start.children[child], meeting);
            });
    }

    void visit_block(const SkinBlock& block, RayBits rays) {
        std::array<std::array<SkinBlock::Line, 3>, bundle_size> posed;
        std::array<unsigned, bundle_size> candidates;
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest);
            const Vec3x16 points = shape_.pose(block, rays_.time[first_ + ray]);
            for (int axis = 0; axis < 3; ++axis) points[axis].store(&posed[ray][axis]);
        }
        RayBits waiting = 0;
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest);
            const auto line = [&](int k) { return Float16::load(&posed[ray][space_.axes[k]]); };
            candidates[ray] = space_.candidates(ray, block, {line(0), line(1), line(2)},
                                                skipped_[ray / lane_count][ray % lane_count]);
            waiting |= RayBits{candidates[ray] != 0} << ray;
        }
        // Each round takes one candidate of every ray that has any left.
        while (waiting != 0) {
            const RayBits round = std::exchange(waiting, 0);
            for (RayBits rest = round; rest != 0; rest &= rest - 1) {
                const unsigned ray = std::countr_zero(rest);
                const int triangle = std::countr_zero(candidates[ray]);
                const auto corners = block.triangle(triangle, [&](int k) { return posed[ray][space_.axes[k]].data(); });
                for (int k = 0; k < 3; ++k) corners_[k].set(ray, corners[k]);
                primitives_[ray] = block.primitives[triangle];
                candidates[ray] &= candidates[ray] - 1;
                waiting |= RayBits{candidates[ray] != 0} << ray;
            }
            filter_groups(round, [&](std::size_t g) {
                const std::size_t i = g * lane_count;
                const Triangle8 triangles{corners_[0].load(i), corners_[1].load(i), corners_[2].load(i)};
                offer_group<query>(
                    Hit8::on(space_.groups[g].sheared, triangles, shape_.instance(), primitives_.load(i)),
                    lanes_in(round, g), cutouts_, at(g), hits_);
                return Mask8{};
            });
        }
    }

    const DeformingShape& shape_;
    const Cutouts* cutouts_;
    const BundleSpace& space_;
    const RayBatch& rays_;
    std::size_t first_;
    HitBatch& hits_;
    const DeformingShape::Slice* slice_ = nullptr;
    std::array<Uint8, group_count> skipped_;
    std::array<Vec3Column<bundle_size>, 3> corners_;
    Column<Uint8, bundle_size> primitives_;
};

}  // namespace smear
