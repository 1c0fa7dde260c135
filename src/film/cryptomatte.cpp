#include "film/cryptomatte.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/text.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

std::string hexadecimal(float id) { return fmt::format("{:08x}", std::bit_cast<std::uint32_t>(id)); }

std::string keys_for(std::string_view layer) {
    return "cryptomatte/" + hexadecimal(matte_id(layer)).substr(0, 7) + "/";
}

std::string_view layer_of(const Pass& pass) { return pass.channels.substr(0, pass.channels.find('0')); }

}  // namespace

std::uint32_t murmur_hash(std::string_view text) {
    std::uint32_t hash = 0;
    for (std::size_t first = 0; first < text.size(); first += 4) {
        const std::string_view bytes = text.substr(first, 4);
        std::uint32_t block = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i)
            block |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
        hash ^= std::rotl(block * 0xCC9E2D51U, 15) * 0x1B873593U;
        if (bytes.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xE6546B64U;
    }
    return mix_bits(hash ^ static_cast<std::uint32_t>(text.size()));
}

float matte_id(std::string_view name) {
    const std::uint32_t hash = murmur_hash(name), exponent = hash >> 23 & 0xFF;
    return std::bit_cast<float>(exponent == 0 || exponent == 0xFF ? hash ^ 1U << 23 : hash);
}

void rename_matte_layers(Image& image, const std::string& prefix) {
    for (const Pass& pass : pass_table) {
        const std::string_view layer = layer_of(pass);
        if (pass.source != PassSource::mattes || !image.metadata.contains(keys_for(layer) + "name")) continue;
        const std::string name = prefix + std::string(layer);
        image.metadata[keys_for(layer) + "name"] = name;
        for (const char* key : {"name", "hash", "conversion", "manifest"})
            image.metadata[keys_for(name) + key] = image.metadata.extract(keys_for(layer) + key).mapped();
    }
}

MatteNames::MatteNames(const Scene& scene, std::size_t row)
    : layer_(layer_of(pass_table[row])),
      names_(scene, row == row_of_pass("cryptomatte")         ? Named::objects
                    : row == row_of_pass("cryptomatte_asset") ? Named::assets
                                                              : Named::materials),
      ids_(names_.numbers().size()) {
    for (const auto& [name, number] : names_.numbers()) ids_[number - 1] = matte_id(name);
}

void MatteNames::describe(Image& image) const {
    std::string manifest;
    for (const auto& [name, number] : names_.numbers())
        manifest +=
            fmt::format("{}{}:\"{}\"", manifest.empty() ? "" : ",", json_quote(name), hexadecimal(ids_[number - 1]));
    const std::string prefix = keys_for(layer_);
    image.metadata[prefix + "name"] = layer_;
    image.metadata[prefix + "hash"] = "MurmurHash3_32";
    image.metadata[prefix + "conversion"] = "uint32_to_float32";
    image.metadata[prefix + "manifest"] = "{" + manifest + "}";
}

void MatteCoverage::add(float id, double weight) {
    const auto known = std::ranges::find(weights_and_ids_, id, &std::pair<double, float>::second);
    (known != weights_and_ids_.end() ? *known : weights_and_ids_.emplace_back(0, id)).first += weight;
}

std::array<float, 2 * matte_ranks> MatteCoverage::ranked(double whole) const {
    std::array<std::pair<double, float>, matte_ranks> greatest{};
    std::partial_sort_copy(weights_and_ids_.begin(), weights_and_ids_.end(), greatest.begin(), greatest.end(),
                           std::greater());
    std::array<float, 2 * matte_ranks> values{};
    for (std::size_t rank = 0; rank < matte_ranks; ++rank) {
        values[2 * rank] = greatest[rank].second;
        values[2 * rank + 1] = static_cast<float>(greatest[rank].first / whole);
    }
    return values;
}

}  // namespace smear
