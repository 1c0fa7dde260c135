#include "image/exr.hpp"

#include <ImfChannelList.h>
#include <ImfDeepFrameBuffer.h>
#include <ImfDeepScanLineOutputFile.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>

#include <algorithm>
#include <array>

#include "image/exr_reader.hpp"

namespace smear {
namespace {

constexpr std::string_view color_channels = "RGBA";

bool is_color(const std::string& name) {
    return name.size() == 1 && color_channels.find(name) != std::string_view::npos;
}
Imath::half finite_half(float value) { return {std::clamp(value, -float{HALF_MAX}, float{HALF_MAX})}; }

Imf::Header make_header(const Image& image, Imf::Compression compression) {
    const Placement place = image.placement.value_or(Placement{0, 0, image.width, image.height});
    Imf::Header header(place.full_width, place.full_height);
    header.dataWindow() = {{place.x, place.y}, {place.x + image.width - 1, place.y + image.height - 1}};
    header.compression() = compression;
    for (const auto& [key, text] : image.metadata) header.insert(key, Imf::StringAttribute(text));
    return header;
}

/// One channel of a deep image, and where each pixel's samples start in it.
struct DeepChannel {
    std::vector<float> floats;
    std::vector<Imath::half> halves;
    std::vector<void*> starts;
};

}  // namespace

void set_exr_threads(int count) { Imf::setGlobalThreadCount(count > 1 ? count : 0); }

bool is_exr(std::string_view bytes) { return bytes.starts_with("\x76\x2F\x31\x01"); }

Image decode_exr(std::string_view bytes, const std::string& name) {
    ExrReader file(bytes, name);
    const Imf::Header& header = file.header(0);
    std::vector<std::string> channels = channel_names(header);
    std::ranges::stable_sort(channels, {}, [](const std::string& channel) {
        return is_color(channel) ? color_channels.find(channel) : color_channels.size();
    });
    Image image = file.read(0, channels);
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute) {
        const auto* text = dynamic_cast<const Imf::StringAttribute*>(&attribute.attribute());
        const std::string_view key = attribute.name();
        if (text != nullptr && key != "type" && key != "name") image.metadata[attribute.name()] = text->value();
    }
    return image;
}

std::string encode_exr(const Image& image, bool half) {
    Imf::Header header = make_header(image, Imf::ZIP_COMPRESSION);
    Imf::FrameBuffer buffer;
    std::vector<std::vector<Imath::half>> halves;
    for (const Channel& channel : image.channels) {
        const Imf::PixelType type = half && is_color(channel.name) ? Imf::HALF : Imf::FLOAT;
        const void* values = channel.values.data();
        if (type == Imf::HALF) {
            std::ranges::transform(channel.values, halves.emplace_back(channel.values.size()).begin(), finite_half);
            values = halves.back().data();
        }
        header.channels().insert(channel.name, Imf::Channel(type));
        buffer.insert(channel.name, Imf::Slice::Make(type, values, header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(image.height);
    }
    return stream.str();
}

std::string encode_deep_exr(const DeepImage& deep, const Image& flat, bool half) {
    Imf::Header header = make_header(flat, Imf::ZIPS_COMPRESSION);
    header.setType(Imf::DEEPSCANLINE);
    const Imath::Box2i window = header.dataWindow();
    std::vector<unsigned> counts(flat.pixel_count());
    for (std::size_t i = 0; i < counts.size(); ++i)
        counts[i] = static_cast<unsigned>(deep.first_sample[i + 1] - deep.first_sample[i]);
    Imf::DeepFrameBuffer buffer;
    buffer.insertSampleCountSlice(Imf::Slice::Make(Imf::UINT, counts.data(), window));

    const std::array<std::string, 6> names{"R", "G", "B", "A", "Z", "ZBack"};
    std::array<DeepChannel, 6> channels;
    for (std::size_t c = 0; c < names.size(); ++c) {
        DeepChannel& channel = channels[c];
        const Imf::PixelType type = half && is_color(names[c]) ? Imf::HALF : Imf::FLOAT;
        for (const DeepSample& s : deep.samples)
            channel.floats.push_back(std::array{s.color.x, s.color.y, s.color.z, s.alpha, s.z, s.z_back}[c]);
        if (type == Imf::HALF) std::ranges::transform(channel.floats, std::back_inserter(channel.halves), finite_half);
        for (const std::size_t first : deep.first_sample) {
            channel.starts.push_back(type == Imf::HALF ? static_cast<void*>(channel.halves.data() + first)
                                                       : channel.floats.data() + first);
        }
        const Imf::Slice starts = Imf::Slice::Make(type, channel.starts.data(), window, sizeof(void*));
        header.channels().insert(names[c], Imf::Channel(type));
        buffer.insert(names[c], Imf::DeepSlice(type, starts.base, starts.xStride, starts.yStride,
                                               type == Imf::HALF ? sizeof(Imath::half) : sizeof(float)));
    }
    Imf::StdOSStream stream;
    {
        Imf::DeepScanLineOutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(deep.height);
    }
    return stream.str();
}

}  // namespace smear
