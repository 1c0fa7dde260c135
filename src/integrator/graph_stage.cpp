#include "integrator/graph_stage.hpp"

#include "integrator/curvature.hpp"
#include "integrator/normal_mapping.hpp"

namespace smear {
namespace {

static_assert(RayKind::diffuse == LobeKind::diffuse && RayKind::glossy == LobeKind::glossy &&
              RayKind::transmission == LobeKind::transmission && RayKind::volume == LobeKind::volume &&
              RayKind::camera == PathFlags::camera && RayKind::singular == PathFlags::singular);

/// Whether they are a whole group of eight, in order.
bool is_whole_group(std::span<const std::uint32_t> hits) {
    return hits.size() >= lane_count && hits[0] % lane_count == 0 &&
           !any(~equal(Uint8::load(hits.data()), lane_numbers() + hits[0]));
}

void describe_rays(const Frame& frame, const GraphStage::Rays& rays, std::size_t first, Mask8 lanes, GraphHits8& hits) {
    GraphPoints8& at = hits.points;
    at.ray_length = rays.surfaces.distance(first) * length(rays.rays.direction.load(first));
    const std::uint32_t counts = min(rays.layer, 255U) << RayKind::layer_shift |
                                 min(static_cast<std::uint32_t>(rays.depth), 0xFFFFU) << RayKind::depth_shift;
    at.ray = RayKind::shadow | counts;
    if (rays.paths == nullptr) return;
    const PathBatch& paths = *rays.paths;
    const auto own = [&](const auto& column) {
        if (rays.sources == nullptr) return Uint8::load(&column.values[first]);
        return gather_words<4>(column.values.data(), rays.sources->load(first) & bits_of(lanes));
    };
    at.ray = (own(paths.flags) & (RayKind::shadow - 1)) | counts;
    at.bounces = own(paths.bounces);
    at.width = RayCone8{float_from_bits(own(paths.cone_width)), float_from_bits(own(paths.cone_spread))}
                   .at(at.ray_length)
                   .width;
    hits.least_pdf = float_from_bits(own(paths.least_pdf));
    hits.seed = own(paths.seed);
    hits.reversed_index = own(paths.reversed_index);
    if (frame.materials().graphs_read(SourceKind::sample))
        at.random = Sampler(hits.seed, hits.reversed_index).single(dimension_index(SampleDimension::part, rays.depth));
}

}  // namespace

void GraphStage::describe(const Frame& frame, const Rays& rays, std::size_t first, Mask8 lanes) {
    SurfaceInteraction8 surface = rays.surfaces.locate(frame, rays.rays, first);
    const Float8 time = rays.rays.time.load(first);
    GraphHits8& hits = groups_[first / lane_count] = {.clearance = surface.clearance,
                                                      .from_instance = surface.from_instance,
                                                      .from_primitive = surface.from_primitive};
    GraphPoints8& at = hits.points;
    describe_rays(frame, rays, first, lanes, hits);

    const MaterialTable& materials = frame.materials();
    if (materials.graphs_read(SourceKind::normal, SourceKind::tangent, SourceKind::edge)) {
        const std::optional<Transform8> placed = placement_at(frame, surface, time, lanes);
        const Transform8* placement = placed ? &*placed : nullptr;
        const Vec3x8 outward = outward_shading_normal(placement, lanes, surface);
        const auto [a, b, c] = surface.corners->triangles(first);
        at.edges = {b - a, c - a};
        for (Vec3x8& edge : at.edges) edge = placement != nullptr ? placement->world_vector(edge) : edge;
        if (materials.graphs_read(SourceKind::tangent))
            std::tie(at.tangent, at.tangent_sign) = tangent_at(surface, placement, outward);
    }
    at.position = surface.position;
    at.normal = surface.facing.shading_normal;
    at.true_normal = surface.facing.geometric_normal;
    at.incoming = rays.paths != nullptr ? surface.facing.view : safe_normalize(surface.facing.view);
    at.local = surface.local;
    at.time = time;
    at.ray = at.ray | (bits_of(~surface.facing.outside) & RayKind::backfacing);
    at.geometry = surface.geometry;
    at.triangle = surface.triangle;
}

void GraphStage::sort_hits(const Frame& frame, const Rays& rays) {
    ends_.resize(max(ends_.size(), frame.materials().size()));
    const auto for_each_listed = [&](bool of_whole_groups, const auto& visit) {
        for (std::size_t first = 0; first < rays.count; first += lane_count) {
            const Uint8 materials = rays.surfaces.materials(first);
            const unsigned listed = listed_[first / lane_count];
            if ((listed == all_lanes && !any(~equal(materials, materials[0]))) != of_whole_groups) continue;
            if (of_whole_groups) {
                visit(materials[0], static_cast<std::uint32_t>(first), lane_count);
                continue;
            }
            for (unsigned rest = listed; rest != 0; rest &= rest - 1)
                visit(materials[std::countr_zero(rest)], static_cast<std::uint32_t>(first + std::countr_zero(rest)), 1);
        }
    };
    // A counting sort.
    for (const bool of_whole_groups : {true, false}) {
        for_each_listed(of_whole_groups, [&](std::uint32_t material, std::uint32_t, std::uint32_t count) {
            if (ends_[material] == 0) met_.push_back(material);
            ends_[material] += count;
        });
    }
    std::uint32_t start = 0;
    for (const std::uint32_t material : met_) start += std::exchange(ends_[material], start);
    for (const bool of_whole_groups : {true, false}) {
        for_each_listed(of_whole_groups, [&](std::uint32_t material, std::uint32_t hit, std::uint32_t count) {
            for (std::uint32_t i = 0; i < count; ++i) order_[ends_[material]++] = hit + i;
        });
    }
}

const GraphHits8& GraphStage::gather_hits(std::span<const std::uint32_t> hits, GraphHits8& spare) const {
    if (is_whole_group(hits)) return groups_[hits[0] / lane_count];
    // Hits of one group follow each other, and are moved by one permutation. Spare lanes repeat the last hit.
    const Uint8 numbers = lane_by_lane<Uint8>([&](std::size_t lane) { return hits[min(lane, hits.size() - 1)]; });
    auto* to = reinterpret_cast<std::byte*>(&spare);
    for_each_distinct(numbers >> 3, ~Mask8{}, [&](std::uint32_t group, Mask8 lanes) {
        const auto* from = reinterpret_cast<const std::byte*>(&groups_[group]);
#pragma GCC unroll 8
        for (std::size_t row = 0; row < sizeof spare; row += row_bytes)
            select(lanes, permute(Uint8::load(from + row), numbers), Uint8::load(to + row)).store(to + row);
    });
    return spare;
}

void GraphStage::run_over(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits, GraphRun& run) {
    std::array<const GraphHits8*, run_groups> groups{};
    for (std::size_t i = 0; i < hits.size(); i += lane_count) {
        groups[i / lane_count] = &gather_hits(hits.subspan(i), gathered_[i / lane_count]);
        run.add(groups[i / lane_count]->points);
    }
    GraphRays queries(frame, groups, hits.size(), rays.depth, ray_scratch_);
    run.run(rays.paths != nullptr && rays.sources == nullptr ? &queries : nullptr);
}

void GraphStage::record_aovs(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits,
                             std::uint32_t material) {
    const PassLayout& layout = rays.passes->layout();
    if (layout.aovs.empty() || layout.aovs[material].empty()) return;
    GraphRun run(frame.materials().graph(material).aovs, frame.graph_scene(), hits.size());
    run_over(frame, rays, hits, run);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        float* sample = rays.passes->sample(rays.paths->slot[hits[i]]);
        std::size_t output = 0;
        for (const auto [start, is_color] : layout.aovs[material]) {
            for (std::size_t c = 0; c < (is_color ? 3 : 1); ++c) {
                const float value = run.output(output + c, i - i % lane_count)[static_cast<int>(i % lane_count)];
                sample[start + c] = std::isfinite(value) ? value : 0;
            }
            if (is_color) sample[start + 3] = 1;
            output += 3;
        }
    }
}

void GraphStage::run(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits, bool of_opacity) {
    const std::uint32_t material = rays.surfaces.materials(hits[0] - hits[0] % lane_count)[hits[0] % lane_count];
    const MaterialGraph& graph = *frame.materials()[material].graph;
    const std::vector<SurfaceChannel>& channels = (of_opacity ? graph.opacity : graph.surface).channels;
    if (rays.passes != nullptr) record_aovs(frame, rays, hits, material);
    if (channels.empty()) return;
    const BoundMaterialGraph& bound = frame.materials().graph(material);
    GraphRun program(of_opacity ? bound.opacity : bound.surface, frame.graph_scene(), hits.size());
    run_over(frame, rays, hits, program);

    for (std::size_t i = 0; i < hits.size(); i += lane_count) {
        const std::span<const std::uint32_t> own = hits.subspan(i, min<std::size_t>(lane_count, hits.size() - i));
        const bool is_whole = is_whole_group(own);
        std::size_t output = 0;
        for (const SurfaceChannel channel : channels) {
            VectorColumn& result = results_[static_cast<std::size_t>(channel)];
            for (std::size_t axis = 0; axis < width_of(channel); ++axis) {
                FloatColumn* column = std::array{&result.x, &result.y, &result.z}[axis];
                const Float8 values = program.output(output++, i);
                if (is_whole) column->store(own[0], values);
                for (std::size_t lane = 0; !is_whole && lane < own.size(); ++lane)
                    (*column)[own[lane]] = values[static_cast<int>(lane)];
            }
        }
    }
}

void GraphStage::evaluate(const Frame& frame, const Rays& rays, std::uint32_t wanted, bool of_opacity) {
    for (std::size_t first = 0; first < rays.count; first += lane_count) {
        const Uint8 flags = rays.surfaces.flags(first);
        const Mask8 lanes =
            first_lanes(rays.count - first) & has_bits(flags, MaterialRow::has_graph) & has_bits(flags, wanted);
        listed_[first / lane_count] = lanes_of(lanes);
        if (any(lanes)) describe(frame, rays, first, lanes);
    }
    sort_hits(frame, rays);
    std::size_t start = 0;
    for (const std::uint32_t material : met_) {
        const std::size_t end = std::exchange(ends_[material], 0);
        for (; start < end; start = min(start + column_length, end))
            run(frame, rays, std::span(order_).subspan(start, min(column_length, end - start)), of_opacity);
    }
    met_.clear();
}

void GraphStage::evaluate_surfaces(const Frame& frame, const Rays& rays, std::uint32_t wanted) {
    evaluate(frame, rays, wanted, false);
}

void GraphStage::evaluate_opacity(const Frame& frame, const Rays& rays) {
    evaluate(frame, rays, MaterialRow::see_through, true);
}

Vec3x8 GraphStage::read(const Frame& frame, const SurfaceInteraction8& surface, Mask8 active, SurfaceChannel channel,
                        const Vec3x8& otherwise) const {
    const Mask8 driven = active & has_bits(frame.materials().driven(surface.material), channel_bit(channel));
    return select(driven, triple(channel, surface.first), otherwise);
}

void GraphStage::apply_extended(const MaterialGraph& graph, std::size_t first, Mask8 lanes,
                                ExtendedParams8& params) const {
    for (const SurfaceChannel channel : graph.surface.channels) {
        if (channel == SurfaceChannel::tangent) params.tangent = select(lanes, triple(channel, first), params.tangent);
        if (channel >= SurfaceChannel::albedo) continue;
        const std::size_t offset =
            material_properties[static_cast<std::size_t>(channel)].offset - offsetof(MaterialRows, extended);
        std::byte* words = reinterpret_cast<std::byte*>(&params) + offset * lane_count;
        const Vec3x8 value = triple(channel, first);
        for (int i = 0; i < static_cast<int>(width_of(channel)); ++i, words += row_bytes)
            select(lanes, value[i], Float8::load(words)).store(words);
    }
}

void GraphStage::apply(const Frame& frame, Mask8 active, SurfaceInteraction8& surface) const {
    using enum SurfaceChannel;
    BsdfParams8& params = surface.params;
    const Uint8 driven = frame.materials().driven(surface.material) & bits_of(active);
    const auto lanes_with = [&](SurfaceChannel channel) { return has_bits(driven, channel_bit(channel)); };
    const auto set_number = [&](SurfaceChannel channel, Float8& value) {
        value = select(lanes_with(channel), triple(channel, surface.first).x, value);
    };
    const auto set_color = [&](SurfaceChannel channel, Rgb8& value) {
        value = select(lanes_with(channel), triple(channel, surface.first), value);
    };
    set_color(albedo, params.albedo);
    set_number(roughness, params.roughness);
    set_number(metallic, params.metallic);
    set_number(ior, params.ior);
    if (any(has_bits(params.flags, MaterialRow::layered | MaterialRow::tinted))) {
        set_number(specular, params.layers.specular);
        set_color(specular_color, params.specular_color);
        set_number(transmission, params.layers.transmission);
        set_number(clearcoat, params.layers.clearcoat);
        set_number(clearcoat_roughness, params.layers.clearcoat_roughness);
        set_color(sheen, params.layers.sheen);
        set_number(sheen_roughness, params.layers.sheen_roughness);
    }
    if (params.extended != nullptr) {
        for_each_distinct(
            surface.material, active & params.has(MaterialRow::extended), [&](std::uint32_t material, Mask8 lanes) {
                apply_extended(*frame.materials()[material].graph, surface.first, lanes, *params.extended);
            });
    }
    for_each_lane(lanes_with(part), [&](int lane) {
        const std::vector<MaterialGraph::Part>& parts = frame.materials()[surface.material[lane]].graph->parts;
        const MaterialGraph::Part& chosen =
            parts[static_cast<std::size_t>(results_[static_cast<std::size_t>(part)].x[surface.first + lane])];
        params.kind.set(lane, static_cast<std::uint32_t>(chosen.kind));
        params.flags.set(lane, (params.flags[lane] & ~chosen.flag_mask) | chosen.flags);
        if (params.extended != nullptr) params.extended->model.set(lane, chosen.model);
    });
}

}  // namespace smear
