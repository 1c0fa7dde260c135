#include "image/exr_reader.hpp"

#include <ImfChannelList.h>
#include <ImfInputPart.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <cmath>

#include "base/cancel.hpp"
#include "image/image_file.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Rows are read in bands, between which a request to stop is heeded.
constexpr int band_rows = 64;

[[noreturn]] void refuse_exr(const std::string& name, const Iex::BaseExc& error) {
    throw InputError(fmt::format("{}: a damaged or cut-off EXR file: {}", name, error.what()));
}

/// OpenEXR allocates and fills the size that an attribute claims before it reads any of it. This steps through one
/// header as it will, and leaves the stream where it was.
void check_attribute_sizes(Imf::StdISStream& stream, int version, std::size_t file_size) {
    const std::uint64_t start = stream.tellg();
    const auto next_word = [&] {
        std::string word;
        for (char letter = 0; stream.read(&letter, 1) && letter != 0;) word += letter;
        return word;
    };
    while (!next_word().empty()) {
        const std::string type = next_word();
        std::uint32_t size = 0;
        stream.read(reinterpret_cast<char*>(&size), sizeof size);
        if (size > min<std::size_t>(file_size - stream.tellg(), std::numeric_limits<int>::max()))
            throw Iex::InputExc("an attribute is longer than the file");
        if (Imf::Attribute::knownType(type.c_str())) {
            const std::unique_ptr<Imf::Attribute> value(Imf::Attribute::newAttribute(type.c_str()));
            value->readValueFrom(stream, static_cast<int>(size), version);
        } else {
            stream.seekg(stream.tellg() + size);
        }
    }
    stream.seekg(start);
}

/// A file lists the offset of each tile, and OpenEXR makes room for that table first.
void check_tile_count(const Imf::Header& header, std::size_t file_size) {
    if (!header.hasTileDescription()) return;
    const Imath::V2i size = header.dataWindow().size();
    const Imf::TileDescription& tile = header.tileDescription();
    const std::size_t across = size.x / max(tile.xSize, 1U) + 1, down = size.y / max(tile.ySize, 1U) + 1;
    if (across * down * sizeof(std::uint64_t) > file_size) throw Iex::InputExc("it has more tiles than it can hold");
}

/// Reads the headers alone, since opening the file allocates by the sizes in them.
void check_exr_sizes(Imf::StdISStream& stream, std::size_t file_size, const std::string& name) {
    int version = 0;
    stream.seekg(sizeof version);
    stream.read(reinterpret_cast<char*>(&version), sizeof version);
    do {
        Imf::Header header;
        check_attribute_sizes(stream, version, file_size);
        header.readFrom(stream, version);
        if (header.readsNothing()) break;
        for (const Imath::Box2i& window : {header.dataWindow(), header.displayWindow()}) {
            check_image_size(std::int64_t{window.max.x} - window.min.x + 1,
                             std::int64_t{window.max.y} - window.min.y + 1, name);
        }
        check_tile_count(header, file_size);
    } while (Imf::isMultiPart(version));
    stream.seekg(0);
}

/// A value for each pixel, from samples that lie on every so many columns and rows.
std::vector<float> upsampled(const std::vector<float>& samples, const Imf::Channel& layout, const Image& image) {
    const auto between = [](int pixel, int step, int pixels, const auto& sample) {
        const int before = pixel / step, past = pixel % step;
        if (past == 0 || before + 1 == pixels / step) return sample(before);
        return std::lerp(sample(before), sample(before + 1), static_cast<float>(past) / static_cast<float>(step));
    };
    const std::size_t columns = image.width / layout.xSampling;
    std::vector<float> values;
    values.reserve(image.pixel_count());
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            values.push_back(between(y, layout.ySampling, image.height, [&](int row) {
                return between(x, layout.xSampling, image.width,
                               [&](int column) { return samples[row * columns + column]; });
            }));
        }
    }
    return values;
}

}  // namespace

ExrReader::ExrReader(std::string_view bytes, std::string name) : name_(std::move(name)) {
    try {
        stream_.str(std::string(bytes));
        check_exr_sizes(stream_, bytes.size(), name_);
        file_ = std::make_unique<Imf::MultiPartInputFile>(stream_);
    } catch (const Iex::BaseExc& error) {
        refuse_exr(name_, error);
    }
}

void ExrReader::fill(int part, const Imf::FrameBuffer& buffer) {
    const Imath::Box2i window = header(part).dataWindow();
    Imf::InputPart pixels(*file_, part);
    pixels.setFrameBuffer(buffer);
    for (int y = window.min.y; y <= window.max.y; y += band_rows) {
        throw_if_cancelled();
        pixels.readPixels(y, min(y + band_rows - 1, window.max.y));
    }
}

std::vector<Half> ExrReader::read_halves(int part, const std::vector<std::string>& channels) try {
    const Imath::Box2i window = header(part).dataWindow();
    std::vector<Half> texels(channels.size() * (window.size().x + 1) * (window.size().y + 1));
    Imf::FrameBuffer buffer;
    for (std::size_t c = 0; c < channels.size(); ++c)
        buffer.insert(channels[c], Imf::Slice::Make(Imf::HALF, &texels[c], window, channels.size() * sizeof(Half)));
    fill(part, buffer);
    return texels;
} catch (const Iex::BaseExc& error) {
    refuse_exr(name_, error);
}

Image ExrReader::read(int part, const std::vector<std::string>& channels) try {
    const Imf::ChannelList& layouts = header(part).channels();
    const Imath::Box2i window = header(part).dataWindow(), display = header(part).displayWindow();
    Image image{window.size().x + 1, window.size().y + 1};
    if (window != display)
        image.placement = {window.min.x - display.min.x, window.min.y - display.min.y, display.size().x + 1,
                           display.size().y + 1};
    Imf::FrameBuffer buffer;
    image.channels.reserve(channels.size());
    for (const std::string& name : channels) {
        image.channels.push_back({name, std::vector<float>(image.pixel_count())});
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, image.channels.back().values.data(), window, 0, 0,
                                             layouts[name].xSampling, layouts[name].ySampling));
    }
    fill(part, buffer);
    for (Channel& channel : image.channels) {
        const Imf::Channel& layout = layouts[channel.name];
        if (layout.xSampling > 1 || layout.ySampling > 1) channel.values = upsampled(channel.values, layout, image);
    }
    return image;
} catch (const Iex::BaseExc& error) {
    refuse_exr(name_, error);
}

std::vector<std::string> channel_names(const Imf::Header& header) {
    std::vector<std::string> names;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        names.emplace_back(channel.name());
    return names;
}

}  // namespace smear
