#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "animation/fitted_path.hpp"
#include "animation/property.hpp"

namespace smear {

/// The animated properties of one owner over one shutter, each fitted so that it is cheap to evaluate at a ray's time.
class PropertyPaths {
public:
    /// Writes a property's value at mid-shutter and its bounds into three rows, at `offset`, and keeps its path if it
    /// varies. `animated` must outlive this.
    void add(const AnimatedValue& animated, std::size_t offset, int count, NumberRange range, TimeSpan shutter,
             void* middle, void* least, void* most);

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    /// Writes the values of the properties that vary into `row`. `time` is a fraction of the shutter.
    void write(float time, void* row) const;

private:
    struct Entry {
        FittedPath path;
        std::unique_ptr<Signal> signal;
        std::size_t offset;
        int count;
        NumberRange range;
    };

    std::vector<Entry> entries_;
};

/// An owner's properties as the floats of a `Row`, at any time of one shutter.
template <class Row>
class VaryingRow {
public:
    static_assert(std::is_trivially_copyable_v<Row> && sizeof(Row) % row_bytes == 0);

    VaryingRow() = default;

    /// `owner` must outlive this.
    template <class Owner, class Table>
    VaryingRow(const Owner& owner, const Table& table, TimeSpan shutter) {
        for (const Property<Owner>& property : table)
            paths_.add(owner.*property.animated, property.offset, property.field.count(), property.field.range, shutter,
                       &middle, &least, &most);
    }

    [[nodiscard]] bool varies() const { return !paths_.empty(); }

    /// `time` is a fraction of the shutter.
    [[nodiscard]] Row at(float time) const {
        Row row = middle;
        if (varies()) paths_.write(time, &row);
        return row;
    }

    /// The first eight floats of the row, at eight times.
    [[nodiscard]] std::array<Float8, 8> columns_at(Float8 time) const {
        std::array<Row, lane_count> rows;
        for (int lane = 0; lane < lane_count; ++lane) rows[lane] = at(time[lane]);
        return gather_columns([&](int lane) { return &rows[lane]; });
    }

    /// The row at mid-shutter. `at` copies from it every member that does not vary.
    Row middle{};
    /// Bounds on each number over the shutter.
    Row least{};
    Row most{};

private:
    PropertyPaths paths_;
};

}  // namespace smear
