#pragma once

// OpenVDB trusts the sizes in a file, so a damaged one corrupts its heap. The reader of each format is therefore a
// program of its own, which is run for each file. Its standard input is a socket, over which it:
// 1. sends one byte, to say that it has started;
// 2. takes the names of the wanted grids, and the file's bytes;
// 3. sends all the file's grids, of which only the wanted ones have voxels.

#include <span>

#include "media/raw_grid.hpp"

namespace smear {

inline constexpr std::string_view openvdb_magic = " BDV", nanovdb_magic = "NanoVDB";
inline constexpr const char* grid_is_cut_off = "is cut off or damaged; copy or export it again";

/// The reader's exit statuses. When it refuses a file, the last line of its standard error is the cause.
inline constexpr int grid_reader_refused = 2, grid_reader_out_of_memory = 3, grid_reader_crashed = 4;

/// Serialises in either direction: `Transfer` sends the bytes that it is given, or fills them.
template <class Transfer>
class GridArchive {
public:
    explicit GridArchive(Transfer transfer) : transfer_(transfer) {}

    template <class... Values>
    void operator()(Values&... values) {
        (one(values), ...);
    }

private:
    void one(RawGrid& grid) {
        (*this)(grid.name, grid.channels, grid.is_level_set, grid.own_from_index, grid.used, grid.background,
                grid.blocks, grid.values);
    }

    template <class Value>
    void one(Value& value) {
        if constexpr (std::is_trivially_copyable_v<Value>) {
            transfer_(std::span(reinterpret_cast<char*>(&value), sizeof value));
        } else {
            std::size_t count = value.size();
            one(count);
            value.resize(count);
            using Item = typename Value::value_type;
            if constexpr (std::is_trivially_copyable_v<Item>) {
                transfer_(std::span(reinterpret_cast<char*>(value.data()), count * sizeof(Item)));
            } else {
                for (Item& item : value) one(item);
            }
        }
    }

    Transfer transfer_;
};

}  // namespace smear
