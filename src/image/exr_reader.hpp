#pragma once

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStdIO.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "image/half.hpp"
#include "smear/image.hpp"

namespace smear {

/// An EXR file in memory. All of this throws an `InputError` that starts with the file's name.
class ExrReader {
public:
    ExrReader(std::string_view bytes, std::string name);

    [[nodiscard]] int parts() const { return file_->parts(); }
    [[nodiscard]] const Imf::Header& header(int part) const { return file_->header(part); }
    /// Those channels of a part, in that order, over its data window. A subsampled one is interpolated.
    Image read(int part, const std::vector<std::string>& channels);

    /// The same, interleaved and bit for bit, for channels of half floats that are not subsampled.
    std::vector<Half> read_halves(int part, const std::vector<std::string>& channels);

private:
    void fill(int part, const Imf::FrameBuffer& buffer);

    std::string name_;
    Imf::StdISStream stream_;
    std::unique_ptr<Imf::MultiPartInputFile> file_;
};

std::vector<std::string> channel_names(const Imf::Header& header);

}  // namespace smear
