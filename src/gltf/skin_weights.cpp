#include "gltf/skin_weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "gltf/document.hpp"

namespace smear::gltf {

void SkinWeights::append(Primitive& primitive) {
    constexpr std::size_t per_set = 4;
    constexpr float last_joint = 65535;
    std::vector<std::pair<Elements, Elements>> sets;
    for (;;) {
        // Each set costs a search of the attributes.
        document_.memory.spend(sets.size(), 256, primitive.json());
        std::optional<Elements> joints = primitive.attribute(fmt::format("JOINTS_{}", sets.size()), {per_set}, role_);
        std::optional<Elements> weights = primitive.attribute(fmt::format("WEIGHTS_{}", sets.size()), {per_set}, role_);
        if (!joints && !weights) break;
        if (!joints || !weights) {
            document_.warn_once(
                primitive.json(),
                fmt::format("one of JOINTS_{0} and WEIGHTS_{0} without the other is left out", sets.size()));
            break;
        }
        sets.emplace_back(std::move(*joints), std::move(*weights));
    }
    has_joints_ |= !sets.empty();
    bool has_negative = false, has_unsound = false;
    for (std::size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex) {
        for (const auto& [joints, weights] : sets) {
            for (std::size_t k = 0; k < per_set; ++k) {
                const float joint = joints[vertex][k], weight = weights[vertex][k];
                has_negative |= weight < 0;
                if (weight <= 0) continue;
                if (std::isnan(weight) || joint < 0 || joint > last_joint || joint != std::floor(joint)) {
                    has_unsound = true;
                    continue;
                }
                weighted_.push_back({static_cast<std::uint32_t>(joint), weight});
            }
        }
        ends_.push_back(weighted_.size());
    }
    if (has_negative) document_.warn_once(primitive.json(), "negative joint weights are left out");
    if (has_unsound)
        document_.warn_once(primitive.json(), "joint weights that are not finite or name no joint are left out");
}

std::vector<Influence> SkinWeights::influences(const JsonCursor& mesh) {
    if (!has_joints_) return {};
    const auto of_vertex = [&](std::size_t vertex) {
        const std::size_t start = vertex == 0 ? 0 : ends_[vertex - 1];
        return std::span(weighted_).subspan(start, ends_[vertex] - start);
    };
    std::size_t width = 1;
    for (std::size_t vertex = 0; vertex < ends_.size(); ++vertex) width = max(width, of_vertex(vertex).size());
    document_.memory.spend(ends_.size(), width * sizeof(Influence), mesh);
    std::vector<Influence> all(ends_.size() * width);
    bool has_loose = false;
    for (std::size_t vertex = 0; vertex < ends_.size(); ++vertex) {
        const std::span<Influence> own = of_vertex(vertex);
        std::ranges::sort(own, std::greater(), [](const Influence& one) { return std::pair(one.weight, one.joint); });
        double sum = 0;
        for (const Influence& one : own) sum += one.weight;
        Influence* to = &all[vertex * width];
        for (const Influence& one : own) *to++ = {one.joint, static_cast<float>(one.weight / sum)};
        if (own.empty()) to->weight = 1;
        has_loose |= own.empty();
    }
    if (has_loose) document_.warn_once(mesh, "vertices without any joint weight follow their skin's first joint");
    return all;
}

}  // namespace smear::gltf
