#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace smear {

/// One array of a NumPy .npz file, whose numbers are read only when they are asked for. Safe to share among threads.
class NpzArray {
public:
    [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
    [[nodiscard]] std::size_t size() const;
    /// Whether its type is an integer or a boolean.
    [[nodiscard]] bool is_whole() const { return kind_ != 'f'; }
    /// Whether a float may lose some of its digits.
    [[nodiscard]] bool is_double() const { return item_bytes_ > sizeof(float); }
    /// Of its type, its shape and the checksum that the file records.
    [[nodiscard]] std::uint64_t digest() const;

    /// The numbers in C order: all, or those at one index of the first axis. `Number` is float, double or
    /// `std::uint32_t`. It throws `InputError` for a number that is not finite or is out of range, and if the file is
    /// damaged or has changed.
    template <class Number>
    [[nodiscard]] std::vector<Number> read(std::optional<std::size_t> row = {}) const;

    /// Throws `InputError`, as "file: array: cause".
    [[noreturn]] void fail(const std::string& cause) const;
    /// Fails with "must have the shape <wanted>, but has <its own>".
    [[noreturn]] void fail_shape(const std::string& wanted) const;

private:
    friend class NpzReader;

    std::filesystem::path file_;
    std::string name_;
    std::uint64_t entry_ = 0;
    std::uint32_t checksum_ = 0;
    std::size_t header_bytes_ = 0;
    std::vector<std::size_t> shape_;
    /// As in NumPy: b, i, u or f.
    char kind_ = 'f';
    std::size_t item_bytes_ = 0;
    bool is_big_endian_ = false;
    bool is_fortran_ = false;
};

using NpzArrays = std::map<std::string, NpzArray, std::less<>>;

/// The version of what smear's array files mean. A file may give its own as the array `version`.
inline constexpr int array_format = 1;

/// Reads the names, types and shapes of a file's arrays, less `version`. Throws `InputError`.
NpzArrays open_npz(const std::filesystem::path& file);

}  // namespace smear
