#pragma once

#include <fmt/format.h>
#include <zip.h>

#include <map>

#include "support/temp_folder.hpp"

namespace smear {

/// The bytes of a .npy file of doubles or, if `Number` is `int`, of 32-bit integers.
template <class Number = double>
std::string npy_of(std::vector<std::size_t> shape, const std::vector<Number>& numbers,
                   std::string_view fortran_order = "False") {
    const std::string header = fmt::format("{{'descr': '<{}', 'fortran_order': {}, 'shape': ({}{}), }}\n",
                                           std::is_same_v<Number, int> ? "i4" : "f8", fortran_order,
                                           fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
           std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
}

using NpyFiles = std::map<std::string, std::string>;

inline void write_npz(const std::filesystem::path& file, const NpyFiles& arrays, bool compresses = false) {
    zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : arrays) {
        const zip_int64_t entry = zip_file_add(archive, (name + ".npy").c_str(),
                                               zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, static_cast<zip_uint64_t>(entry), compresses ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                 0);
    }
    if (zip_close(archive) != 0) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace smear
