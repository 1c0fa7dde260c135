#pragma once

#include <memory>
#include <vector>

#include "accel/cutouts.hpp"
#include "materials/alpha_mask.hpp"

namespace smear {

class PreparedScene;

/// Answers from the opacity of a stage's materials.
class MaterialCutouts final : public Cutouts {
public:
    /// `prepared` must outlive it.
    explicit MaterialCutouts(const PreparedScene& prepared);

    /// Whether it knows of any place that is cut away.
    [[nodiscard]] bool any() const;
    [[nodiscard]] Coverage at(std::uint32_t instance, std::uint32_t primitive, float u, float v) const override;

private:
    struct Cut {
        const Material& material;
        std::optional<AlphaMask> alpha_mask = AlphaMask::of(material);
        Rgb opacity = material.opacity.fixed.as<float>();

        explicit Cut(const Material& of) : material(of) {}
    };

    const PreparedScene& prepared_;
    /// For each material. It is null unless the stage uses it, and it has cut-outs that hold for all rays and times.
    std::vector<std::unique_ptr<const Cut>> cut_;
};

}  // namespace smear
