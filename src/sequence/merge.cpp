#include "sequence/merge.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "film/cryptomatte.hpp"
#include "film/feature_sums.hpp"
#include "image/significance.hpp"
#include "sequence/stamp.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

struct OwnedRange {
    SampleRange range;
    const PartialRender* part;
};

std::vector<std::string_view> essential_channels(const Image& image) {
    std::vector<std::string_view> names;
    for (const Channel& channel : image.channels) {
        if (!is_optional_guide(channel.name)) names.emplace_back(channel.name);
    }
    return names;
}

void check_part(const PartialRender& part, const PartialRender& first) {
    const auto refuse = [&](const std::string& cause) {
        throw InputError(fmt::format("{}: cannot be merged: {}", part.name, cause));
    };
    const Image &image = part.image, &model = first.image;
    const Stamp& stamp = image.metadata;
    if (!stamp.contains("smear/scene") || !stamp.contains("smear/format")) refuse("it was not rendered by smear");
    if (stamp.at("smear/format") != std::to_string(stamp_format))
        refuse(fmt::format("its format is newer than version {}; update smear", stamp_format));
    if (image.find("ZBack") != nullptr) refuse("it is deep");
    if (stamp.contains("smear/denoise"))
        refuse("it is denoised; merge parts that have --passes guides, and then denoise");
    if (!stamp.contains("smear/sample_ranges")) refuse("it was sampled adaptively; render parts with --samples");
    if (const std::string difference = picture_difference(stamp, model.metadata); !difference.empty())
        refuse(fmt::format("beside {}, it is {}", first.name, difference));
    if (image.width != model.width || image.height != model.height ||
        essential_channels(image) != essential_channels(model)) {
        refuse("its size or channels are not those of " + first.name);
    }
}

/// In order.
std::vector<OwnedRange> read_ranges(std::span<const PartialRender> parts) {
    std::vector<OwnedRange> ranges;
    for (const PartialRender& part : parts) {
        for (const std::string_view text : split(part.image.metadata.at("smear/sample_ranges"), ",")) {
            const std::vector<int> ends = parse_integers(text, "..", 2).value_or(std::vector{-1, -1});
            if (ends[0] < 0 || ends[1] < ends[0] || ends[1] >= max_samples_per_pixel)
                throw InputError(part.name + ": cannot be merged: its record of samples is damaged");
            ranges.push_back({{ends[0], ends[1]}, &part});
        }
    }
    std::ranges::sort(ranges, {}, [](const OwnedRange& owned) { return owned.range.first; });
    for (std::size_t i = 1; i < ranges.size(); ++i) {
        const OwnedRange &before = ranges[i - 1], &after = ranges[i];
        if (after.range.first > before.range.last) continue;
        throw InputError(fmt::format("{} and {} overlap: both hold samples {}..{}", before.part->name, after.part->name,
                                     after.range.first, min(before.range.last, after.range.last)));
    }
    return ranges;
}

std::string format_ranges(std::span<const OwnedRange> ranges) {
    std::string text;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (i == 0 || ranges[i].range.first > ranges[i - 1].range.last + 1)
            text += fmt::format("{}{}..", i == 0 ? "" : ",", ranges[i].range.first);
        if (i + 1 == ranges.size() || ranges[i + 1].range.first > ranges[i].range.last + 1)
            text += std::to_string(ranges[i].range.last);
    }
    return text;
}

struct Weighted {
    const Image* image;
    double samples;
};

/// Sets a channel to what `term` sums over the parts, given each part and its values, divided by `divisor`.
template <class Term>
void sum_channel(std::span<const Weighted> parts, Channel& channel, double divisor, Term term) {
    std::vector<double> sums(channel.values.size());
    for (const Weighted& part : parts) term(part, part.image->find(channel.name)->values, sums);
    std::ranges::transform(sums, channel.values.begin(), [=](double sum) { return static_cast<float>(sum / divisor); });
}

/// The spread within each part, and between the parts. `merged` already has its colour.
void merge_variance(std::span<const Weighted> parts, double total, const Image& merged, Channel& channel) {
    const std::string color = channel.name.substr(variance_prefix.size());
    if (merged.find(color) == nullptr) return;
    sum_channel(parts, channel, total * max(total - 1, 1.0),
                [&](const Weighted& part, const auto& variances, auto& sums) {
                    const std::vector<float>&own = part.image->find(color)->values, &all = merged.find(color)->values;
                    for (std::size_t i = 0; i < sums.size(); ++i)
                        sums[i] += part.samples * ((part.samples - 1) * variances[i] + square(double{own[i]} - all[i]));
                });
}

void merge_ranks(std::span<const Weighted> parts, double total, const Pass& pass, Image& merged) {
    std::vector<std::size_t> places;
    for (const std::string_view name : pass.channel_names()) {
        if (merged.find(name) == nullptr) return;
        places.push_back(static_cast<std::size_t>(merged.find(name) - merged.channels.data()));
    }
    std::vector<const Channel*> of_parts;
    for (const Weighted& part : parts) {
        for (const std::size_t place : places) of_parts.push_back(part.image->find(merged.channels[place].name));
    }
    for (std::size_t i = 0; i < merged.pixel_count(); ++i) {
        MatteCoverage coverage;
        for (const Weighted& part : parts) {
            const Channel* const* own = &of_parts[(&part - parts.data()) * places.size()];
            const auto value = [&](std::size_t k) { return own[k]->values[i]; };
            for (std::size_t k = 0; k < places.size() && value(k + 1) > 0; k += 2)
                coverage.add(value(k), std::round(value(k + 1) * part.samples));
        }
        const auto ranked = coverage.ranked(total);
        for (std::size_t k = 0; k < places.size(); ++k) merged.channels[places[k]].values[i] = ranked[k];
    }
}

/// Gives the guides that are no means what one render of all the samples would have. `merged` already has the means.
void merge_guide_noise(std::span<const Weighted> parts, std::span<const OwnedRange> ranges, double total,
                       Image& merged) {
    std::array<std::uint32_t, 2> counts{};
    for (const OwnedRange& owned : ranges) {
        for (int sample = owned.range.first; sample <= owned.range.last; ++sample) ++counts[feature_batch_of(sample)];
    }
    const Channel *first = merged.find(guide_batch_channels[0]), *second = merged.find(guide_batch_channels[1]);
    for (Channel& channel : merged.channels) {
        if (channel.name == guide_peak_channel || channel.name == guide_glint_channel) {
            sum_channel(parts, channel, total, [](const Weighted& part, const auto& values, auto& roots) {
                for (std::size_t i = 0; i < roots.size(); ++i)
                    roots[i] = std::hypot(roots[i], values[i] * part.samples);
            });
        } else if (channel.name == guide_variance_channel && first != nullptr && second != nullptr) {
            for (std::size_t i = 0; i < channel.values.size(); ++i) {
                const double variance =
                    variance_of_batches({first->values[i] * total, second->values[i] * total}, counts);
                channel.values[i] = static_cast<float>(min<double>(variance, std::numeric_limits<float>::max()));
            }
        } else if (channel.name == guide_variance_channel) {
            // Parts from version 1.2.0 do not have their batches.
            sum_channel(parts, channel, square(total), [](const Weighted& part, const auto& values, auto& sums) {
                for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i] * square(part.samples);
            });
        }
    }
}

/// Colour and alpha belong to no pass, and are means.
MergeRule rule_of(const Channel& channel) {
    const Pass* pass = pass_of_channel(channel.name);
    return pass != nullptr ? pass->merge : MergeRule::mean;
}

/// `merged` starts as one of the parts.
void merge_channels(std::span<const Weighted> parts, double total, Image& merged) {
    for (Channel& channel : merged.channels) {
        const MergeRule rule = rule_of(channel);
        if (rule != MergeRule::mean && rule != MergeRule::sum) continue;
        const bool is_mean = rule == MergeRule::mean;
        sum_channel(parts, channel, is_mean ? total : 1, [&](const Weighted& part, const auto& values, auto& sums) {
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i] * (is_mean ? part.samples : 1);
        });
    }
    for (Channel& channel : merged.channels) {
        if (rule_of(channel) == MergeRule::variance) merge_variance(parts, total, merged, channel);
    }
    for (const Pass& pass : pass_table) {
        if (pass.merge == MergeRule::ranks) merge_ranks(parts, total, pass, merged);
    }
}

}  // namespace

Image merge_renders(std::span<const PartialRender> parts) {
    std::vector<Weighted> weighted;
    for (const PartialRender& part : parts) {
        check_part(part, parts.front());
        weighted.push_back({&part.image, 0});
    }
    const std::vector<OwnedRange> ranges = read_ranges(parts);
    double total = 0;
    for (const auto& [range, part] : ranges) {
        weighted[part - parts.data()].samples += range.last - range.first + 1;
        total += range.last - range.first + 1;
    }

    // The earliest, since in a part from version 1.1.0 depth and motion are of that part's own first samples.
    Image merged = ranges.front().part->image;
    std::erase_if(merged.channels, [&](const Channel& channel) {
        return std::ranges::any_of(parts,
                                   [&](const PartialRender& part) { return part.image.find(channel.name) == nullptr; });
    });
    merge_channels(weighted, total, merged);
    merge_guide_noise(weighted, ranges, total, merged);
    merged.metadata["smear/samples"] = std::to_string(static_cast<int>(total));
    merged.metadata["smear/sample_ranges"] = format_ranges(ranges);
    merged.metadata["smear/quality"] = "merged";
    return merged;
}

}  // namespace smear
