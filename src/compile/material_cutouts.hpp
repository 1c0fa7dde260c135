#pragma once

#include <memory>
#include <vector>

#include "accel/cutouts.hpp"
#include "materials/alpha_mask.hpp"

namespace smear {

class PreparedScene;

/// The alpha test for BVH traversal, from the opacity of a `PreparedScene`'s materials.
class MaterialCutouts final : public Cutouts {
public:
    /// `prepared` must outlive it.
    explicit MaterialCutouts(const PreparedScene& prepared);

    /// Whether any material has cut-outs that traversal can test.
    [[nodiscard]] bool any() const;
    [[nodiscard]] Coverage at(std::uint32_t instance, std::uint32_t primitive, float u, float v) const override;

private:
    struct Cut {
        const Material& material;
        Rgb opacity = material.opacity.fixed.as<float>();
        /// These are set by `bind`, when a ray first meets the material, since that decodes its texture.
        std::atomic<bool> is_bound{false};
        std::mutex mutex;
        std::optional<AlphaMask> alpha_mask;
        /// For each uniform code of the mask.
        std::array<Coverage, 256> coverages{};

        explicit Cut(const Material& of) : material(of) {}
        void bind();
        [[nodiscard]] Coverage coverage_by(float factor) const;
    };

    const PreparedScene& prepared_;
    /// For each material. It is null unless the material is in use and its cut-outs are the same for all rays and
    /// times.
    std::vector<std::unique_ptr<Cut>> cut_;
};

}  // namespace smear
