#pragma once

#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStdIO.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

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

private:
    std::string name_;
    Imf::StdISStream stream_;
    std::unique_ptr<Imf::MultiPartInputFile> file_;
};

std::vector<std::string> channel_names(const Imf::Header& header);

}  // namespace smear
