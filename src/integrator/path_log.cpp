#include "integrator/path_log.hpp"

#include "integrator/path_tracer.hpp"

namespace smear {

// Each part of the light is a difference of its sample's sum at two times.

void PathLog::start(std::vector<PathVertex>& vertices) {
    vertices_ = &vertices;
    vertices.clear();
    unlit_ = 0;
    last_.fill(no_index);
}

void PathLog::add(const PathVertex& vertex) {
    const auto index = static_cast<std::uint32_t>(vertices_->size());
    if (const std::uint32_t last = std::exchange(last_[vertex.pixel], index); last != no_index)
        (*vertices_)[last].next = index;
    vertices_->push_back(vertex);
}

void PathLog::note_distances(const UintColumn& slots, const HitBatch& hits, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        if (last_[slots[i]] == no_index) continue;
        float& distance = (*vertices_)[last_[slots[i]]].distance;
        if (distance == infinity_f) distance = hits.distance[i];
    }
}

void PathLog::close_direct(std::span<const SampleColor> colors) {
    for (PathVertex& vertex : std::span(*vertices_).subspan(std::exchange(unlit_, vertices_->size()))) {
        vertex.onward = mean_of(colors[vertex.pixel].color);
        vertex.direct = vertex.onward - vertex.direct;
    }
}

void PathLog::finish(std::span<const SampleColor> colors) {
    const auto usable = [](float light) { return light > 0 && light < infinity_f ? light : 0; };
    for (PathVertex& vertex : *vertices_) {
        vertex.direct = usable(vertex.direct);
        vertex.onward = usable(mean_of(colors[vertex.pixel].color) - vertex.onward);
    }
}

}  // namespace smear
