#include "integrator/media/marcher.hpp"

#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// A camera ray's segment has at most this many groups of eight slabs. Other rays take steps twice as long.
constexpr float most_groups = 16;
/// Nothing shows from behind this optical depth.
constexpr float opaque_depth = 10;

}  // namespace

void MediumMarcher::plan(const Volumes& volumes, const MediumRays& given, std::span<const MediumSegment> segments) {
    const float fineness = given.kind == RayKind::camera ? 1 : 0.5F;
    std::uint32_t total = 0;
    for (March& march : marches_) {
        const MediumSegment& segment = segments[march.segment];
        const float length = segment.end - segment.start,
                    count =
                        max(1.0F, std::ceil(min(most_groups, length * volumes.step_rate(segment.volume) / lane_count) *
                                            fineness));
        march.medium = volumes.medium_of(segment.volume);
        march.count = static_cast<std::uint32_t>(count);
        march.first = std::exchange(total, total + march.count);
        march.thickness = length / (count * lane_count);
        march.jitter =
            given.jitters != nullptr ? (*given.jitters)[march.ray] : static_cast<float>(segment.seed >> 8) * 0x1p-24F;
    }
    if (given.kind != RayKind::shadow) groups_.resize(max<std::size_t>(groups_.size(), total));
    if (!std::ranges::is_sorted(marches_, {}, &March::medium)) std::ranges::sort(marches_, {}, &March::medium);
}

SMEAR_INLINE bool MediumMarcher::advance(March& march, const GraphRun& run, std::size_t first, bool keeps_slabs) {
    const Rgb8 sigma_t = run.triple(0, first);
    if (keeps_slabs) {
        SlabGroup& group = groups_[march.first + march.done];
        group.sigma_t = sigma_t;
        group.sigma_s = run.triple(3, first);
        group.emission = run.triple(6, first);
        group.g = run.output(9, first);
        march.depth = group.integrate(march.depth, march.thickness);
    } else {
        march.depth += lane_of({prefix_sum(sigma_t.x), prefix_sum(sigma_t.y), prefix_sum(sigma_t.z)}, lane_count - 1) *
                       march.thickness;
    }
    return ++march.done < march.count && min_of(march.depth) < opaque_depth;
}

void MediumMarcher::finish(const March& march, bool keeps_slabs, MediumSegment& segment) const {
    const float length = march.thickness * static_cast<float>(march.done * lane_count);
    if (march.done < march.count) segment.end = segment.start + length;
    segment.sigma_t = march.depth / max(length, 1e-30F);
    if (keeps_slabs && march.thickness > 0)
        segment.slabs = {std::span(groups_).subspan(march.first, march.done), march.thickness};
}

void MediumMarcher::run(const Volumes& volumes, const MediumRays& given, std::span<MediumSegment> segments) {
    plan(volumes, given, segments);
    const bool keeps_slabs = given.kind != RayKind::shadow;
    const RayBatch& rays = given.rays;
    for (auto next = marches_.begin(); next != marches_.end();) {
        const std::uint32_t medium = next->medium;
        GraphRun graph = volumes.start_run(medium, keeps_slabs);
        // A march that ends gives its place to the next one.
        std::array<March*, column_length / lane_count> under_way{};
        for (std::size_t count = 0;;) {
            while (count < under_way.size() && next != marches_.end() && next->medium == medium)
                under_way[count++] = &*next++;
            if (count == 0) break;
            for (const March* march : std::span(under_way).first(count)) {
                const MediumSegment& segment = segments[march->segment];
                const Float8 steps = to_float(lane_numbers() + march->done * lane_count) + march->jitter;
                volumes.add_points(segment.volume,
                                   {rays.origin[march->ray], rays.direction[march->ray], rays.time[march->ray]},
                                   mul_add(steps, march->thickness, segment.start), given.kind, graph);
            }
            graph.run();
            for (std::size_t i = 0, ran = std::exchange(count, 0); i < ran; ++i) {
                March& march = *under_way[i];
                if (advance(march, graph, i * lane_count, keeps_slabs)) {
                    under_way[count++] = &march;
                } else {
                    finish(march, keeps_slabs, segments[march.segment]);
                }
            }
        }
    }
}

}  // namespace smear
