#pragma once

#include <span>
#include <vector>

#include "animation/varying_row.hpp"
#include "materials/bsdf_params.hpp"
#include "materials/material.hpp"

namespace smear {

/// A scene's materials over one shutter interval. Times are fractions of that interval.
class MaterialTable {
public:
    /// `materials` must outlive the table.
    MaterialTable(std::span<const Material> materials, TimeSpan shutter);

    [[nodiscard]] const Material& operator[](std::uint32_t material) const { return materials_[material]; }
    [[nodiscard]] std::uint32_t flags(std::uint32_t material) const { return rows_[material].flags; }

    [[nodiscard]] MaterialRow at(std::uint32_t material, float time) const {
        return (flags(material) & MaterialRow::varies) != 0 ? varying_[material].at(time) : rows_[material];
    }

    /// `materials` points to eight material indices. `flags` must include the flags of those materials.
    SMEAR_INLINE BsdfParams8 params_at(const std::uint32_t* materials, Uint8 flags, Float8 time) const {
        if (any(has_bits(flags, MaterialRow::varies))) return varying_params(materials, time);
        return BsdfParams8::gather([&](int i) { return &rows_[materials[i]]; });
    }

private:
    [[nodiscard]] BsdfParams8 varying_params(const std::uint32_t* materials, Float8 time) const;

    std::span<const Material> materials_;
    std::vector<VaryingRow<MaterialRow>> varying_;
    /// The `middle` row of each of `varying_`, stored contiguously for cache locality.
    std::vector<MaterialRow> rows_;
};

}  // namespace smear
