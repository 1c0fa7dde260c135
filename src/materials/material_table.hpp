#pragma once

#include <span>
#include <vector>

#include "animation/varying_row.hpp"
#include "materials/bsdf_params.hpp"
#include "materials/graph/evaluator.hpp"
#include "materials/material.hpp"

namespace smear {

/// The flags that a material's row has if the shutter never closes.
std::uint32_t flags_over_all_time(const Material& material);

/// The programs of a `MaterialGraph` over one shutter interval.
struct BoundMaterialGraph {
    BoundProgram surface;
    BoundProgram opacity;
    std::optional<BoundProgram> glow;
    BoundProgram aovs;
};

/// A scene's materials over one shutter interval. Times are fractions of that interval.
class MaterialTable {
public:
    /// `materials` must outlive the table. `has_caustics` is for `Material::prefers_caustics`.
    MaterialTable(std::span<const Material> materials, TimeSpan shutter, bool has_caustics = false);

    [[nodiscard]] const Material& operator[](std::uint32_t material) const { return materials_[material]; }
    [[nodiscard]] std::uint32_t flags(std::uint32_t material) const { return rows_[material].flags; }

    [[nodiscard]] std::size_t size() const { return rows_.size(); }

    /// Whether any solid may absorb light within it.
    [[nodiscard]] bool any_absorbs() const { return any_absorbs_; }

    /// The material must have one.
    [[nodiscard]] const BoundMaterialGraph& graph(std::uint32_t material) const { return *graphs_[material]; }
    SMEAR_INLINE Uint8 kinds(Uint8 materials) const {
        return gather_words<sizeof(MaterialRow)>(&rows_[0].kind, materials);
    }
    /// The `channel_bit`s that the graphs of eight materials give.
    SMEAR_INLINE Uint8 driven(Uint8 materials) const { return gather_words<4>(driven_.data(), materials); }
    /// Whether any graph has one of those sources.
    template <class... Kinds>
    [[nodiscard]] bool graphs_read(Kinds... kinds) const {
        return (source_kinds_ & source_bits(kinds...)) != 0;
    }

    [[nodiscard]] MaterialRow at(std::uint32_t material, float time) const {
        return (flags(material) & MaterialRow::varies) != 0 ? varying_[material].at(time).plain : rows_[material];
    }
    [[nodiscard]] MaterialRows whole_at(std::uint32_t material, float time) const {
        return varying_[material].at(time);
    }
    void gather_extended(Uint8 materials, Float8 time, ExtendedParams8& params) const;

    /// `materials` points to eight material indices. `flags` must include the flags of those materials.
    SMEAR_INLINE BsdfParams8 params_at(const std::uint32_t* materials, Uint8 flags, Float8 time) const {
        if (any(has_bits(flags, MaterialRow::varies))) return varying_params(materials, time);
        return BsdfParams8::gather([&](int i) { return &rows_[materials[i]]; });
    }

private:
    [[nodiscard]] BsdfParams8 varying_params(const std::uint32_t* materials, Float8 time) const;

    std::span<const Material> materials_;
    std::vector<VaryingRow<MaterialRows>> varying_;
    /// The `middle` row of each of `varying_`, stored contiguously for cache locality.
    std::vector<MaterialRow> rows_;
    std::vector<std::unique_ptr<const BoundMaterialGraph>> graphs_;
    std::vector<std::uint32_t> driven_;
    std::uint32_t source_kinds_ = 0;
    bool any_absorbs_ = false;
};

}  // namespace smear
