#pragma once

// The values of options, from their text. Each throws an `InputError` that says what to write.

#include "loader/dialect.hpp"
#include "sequence/job_options.hpp"

namespace smear {

int parse_whole(const std::string& text, int low, int high);
double parse_real(const std::string& text, double low, double high);
std::uint64_t parse_seed(const std::string& text);
ImageSize parse_size(const std::string& text);
SampleRange parse_sample_range(const std::string& text);
PixelRect parse_crop(const std::string& text);
int parse_bit_depth(const std::string& text);
Passes parse_passes(const std::string& text);
Dialect parse_dialect(const std::string& text);
Denoise parse_denoise(const std::string& text);

}  // namespace smear
