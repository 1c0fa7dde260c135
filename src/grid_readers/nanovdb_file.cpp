// NanoVDB gives the layout. Its own reader trusts every offset in a file, and refuses the later releases' magic numbers
// although their layout is the same, so the file is walked here.

#include <blosc.h>
#include <nanovdb/util/IO.h>
#include <zlib.h>

#include "grid_readers/readers.hpp"

namespace smear {
namespace {

void require(bool holds) {
    if (!holds) throw std::runtime_error(grid_is_cut_off);
}

std::string_view take(std::string_view& bytes, std::uint64_t count) {
    require(count <= bytes.size());
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <class Plain>
Plain take(std::string_view& bytes) {
    std::array<char, sizeof(Plain)> copy;
    std::ranges::copy(take(bytes, copy.size()), copy.begin());
    return std::bit_cast<Plain>(copy);
}

/// One grid's bytes, unpacked and aligned.
class GridMemory {
public:
    GridMemory(std::string_view stored, std::uint64_t size, nanovdb::io::Codec codec) : size_(size), unvisited_(size) {
        // No codec packs a grid tighter than this.
        constexpr std::uint64_t best_ratio = 2048;
        require(size / best_ratio <= stored.size());
        rows_.resize(size / sizeof(Row) + 1);
        char* out = rows_.front().bytes.data();
        if (codec == nanovdb::io::Codec::NONE) {
            std::ranges::copy(take(stored, size), out);
        } else if (codec == nanovdb::io::Codec::ZIP) {
            const std::string_view packed = take(stored, take<std::uint64_t>(stored));
            uLongf length = size;
            require(uncompress(reinterpret_cast<Bytef*>(out), &length, reinterpret_cast<const Bytef*>(packed.data()),
                               packed.size()) == Z_OK &&
                    length == size);
        } else {
            for (std::size_t done = 0, length = 0; done < size; done += length) {
                const std::string_view packed = take(stored, take<std::uint64_t>(stored));
                require(blosc_cbuffer_validate(packed.data(), packed.size(), &length) == 0 && length > 0 &&
                        length <= size - done &&
                        blosc_decompress_ctx(packed.data(), out + done, length, 1) == static_cast<int>(length));
            }
        }
    }

    /// Each part may be read only once, so that overlapping offsets cannot make a small file expand without bound.
    /// `bytes` is its size with any trailing data.
    template <class Part>
    const Part& at(std::uint64_t offset, std::uint64_t bytes = sizeof(Part)) {
        require(offset % sizeof(Row) == 0 && offset <= size_ && bytes <= min(size_ - offset, unvisited_));
        unvisited_ -= bytes;
        return *reinterpret_cast<const Part*>(&rows_[offset / sizeof(Row)]);
    }

private:
    struct alignas(NANOVDB_DATA_ALIGNMENT) Row {
        std::array<char, NANOVDB_DATA_ALIGNMENT> bytes;
    };

    std::vector<Row> rows_;
    std::uint64_t size_;
    std::uint64_t unvisited_;
};

Vec3i vector_of(const nanovdb::Coord& coord) { return {coord[0], coord[1], coord[2]}; }

template <class Node>
void copy_node(GridMemory& memory, std::uint64_t offset, const Vec3i& corner,
               const typename Node::ValueType& background, RawGrid& raw) {
    const auto& node = memory.at<typename Node::DataType>(offset);
    if constexpr (Node::LEVEL == 0) {
        if constexpr (!Node::DataType::FIXED_SIZE) {
            constexpr int widest = 16;
            require(node.bitWidth() <= widest);
            memory.at<char>(offset + sizeof(node), node.memUsage() - sizeof(node));
        }
        raw.add_block(corner, cell_side, false);
        for (std::uint32_t i = 0; i < cell_voxels; ++i)
            raw.add_value(node.mValueMask.isOn(i) ? node.getValue(i) : background);
    } else {
        using Child = typename Node::ChildNodeType;
        for (std::uint32_t i = 0; i < Node::SIZE; ++i) {
            const Vec3i own = corner + vector_of(Node::OffsetToLocalCoord(i)) * static_cast<int>(Child::DIM);
            if (node.mChildMask.isOn(i)) {
                copy_node<Child>(memory, offset + node.mTable[i].child, own, background, raw);
            } else if (node.mValueMask.isOn(i)) {
                raw.add_block(own, Child::DIM, true);
                raw.add_value(node.mTable[i].value);
            }
        }
    }
}

template <class Value>
void copy_tree(GridMemory& memory, int channels, RawGrid& raw) {
    using Root = typename nanovdb::NanoRoot<Value>::DataType;
    using Upper = nanovdb::NanoUpper<Value>;
    constexpr std::uint64_t tree = sizeof(nanovdb::GridData);
    const std::uint64_t offset = tree + memory.at<typename nanovdb::NanoTree<Value>::DataType>(tree).mNodeOffset[3];
    const auto& root = memory.at<Root>(offset);
    raw.channels = channels;
    raw.set_background(root.mBackground);
    if (!root.mBBox.empty())
        raw.used = {vector_of(root.mBBox.min()).template as<double>(),
                    vector_of(root.mBBox.max()).template as<double>()};
    for (std::uint64_t i = 0; i < root.mTableSize; ++i) {
        const auto& tile = memory.at<typename Root::Tile>(offset + sizeof(Root) + i * sizeof(typename Root::Tile));
        if (tile.isChild()) {
            copy_node<Upper>(memory, offset + tile.child, vector_of(tile.origin()), root.mBackground, raw);
        } else if (tile.isActive()) {
            raw.add_block(vector_of(tile.origin()), Upper::DIM, true);
            raw.add_value(tile.value);
        }
    }
}

void copy_grid(GridMemory memory, RawGrid& raw) {
    const auto& grid = memory.at<nanovdb::GridData>(0);
    const nanovdb::Map& map = grid.mMap;
    const auto column = [&](int i) { return Vec3d{map.mMatD[i], map.mMatD[3 + i], map.mMatD[6 + i]}; };
    raw.own_from_index = {{column(0), column(1), column(2)}, {map.mVecD[0], map.mVecD[1], map.mVecD[2]}};
    raw.is_level_set = grid.mGridClass == nanovdb::GridClass::LevelSet;
    switch (grid.mGridType) {
        case nanovdb::GridType::Float: return copy_tree<float>(memory, 1, raw);
        case nanovdb::GridType::Double: return copy_tree<double>(memory, 1, raw);
        case nanovdb::GridType::Fp4: return copy_tree<nanovdb::Fp4>(memory, 1, raw);
        case nanovdb::GridType::Fp8: return copy_tree<nanovdb::Fp8>(memory, 1, raw);
        case nanovdb::GridType::Fp16: return copy_tree<nanovdb::Fp16>(memory, 1, raw);
        case nanovdb::GridType::FpN: return copy_tree<nanovdb::FpN>(memory, 1, raw);
        case nanovdb::GridType::Vec3f: return copy_tree<nanovdb::Vec3f>(memory, 3, raw);
        case nanovdb::GridType::Vec3d: return copy_tree<nanovdb::Vec3d>(memory, 3, raw);
        default: return;
    }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): taking the bytes frees them before the grids are sent.
std::vector<RawGrid> read_format(std::string file, std::span<const std::string> wanted) {
    std::string_view bytes = file;
    std::vector<RawGrid> grids;
    // A file is a run of segments, each with a list of grids and then their contents.
    while (!bytes.empty()) {
        require(bytes.starts_with(nanovdb_magic));
        const auto header = take<nanovdb::io::Header>(bytes);
        if (header.version.getMajor() != NANOVDB_MAJOR_VERSION_NUMBER) {
            throw std::runtime_error("is in version " + std::to_string(header.version.getMajor()) +
                                     " of NanoVDB, but this smear reads " +
                                     std::to_string(NANOVDB_MAJOR_VERSION_NUMBER) +
                                     "; make a .vdb of it with the nanovdb_convert of the release that wrote it");
        }
        const std::size_t first = grids.size();
        std::vector<nanovdb::io::MetaData> listed;
        while (listed.size() < header.gridCount) {
            const std::string_view name = take(bytes, listed.emplace_back(take<nanovdb::io::MetaData>(bytes)).nameSize);
            grids.push_back({std::string(name.substr(0, name.find('\0')))});
        }
        for (std::size_t i = 0; i < listed.size(); ++i) {
            const std::string_view stored = take(bytes, listed[i].fileSize);
            if (std::ranges::count(wanted, grids[first + i].name) > 0)
                copy_grid({stored, listed[i].gridSize, header.codec}, grids[first + i]);
        }
    }
    return grids;
}

}  // namespace smear
