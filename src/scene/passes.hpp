#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace smear {

/// What the film must record for a pass (an AOV), beyond the sum and count of the samples.
enum class PassSource {
    none,
    /// The sum of the squared colours.
    squares,
    /// The sums of the first surfaces' albedos and normals.
    surfaces,
    /// One ray for each pixel, for data such as depth or ids, whose mean would belong to no surface.
    label,
    /// The sums of numbers that the tracer gives for each sample, as a `PassLayout` arranges them.
    samples,
    /// How many samples hit each object or material, for Cryptomatte.
    mattes,
    /// The denoiser's features: the central sample, the sums of the first rough surfaces' albedos and normals, and
    /// statistics of the noise.
    denoising,
    /// A second film, rendered without motion blur.
    sharp
};

/// How the renders of separate sample ranges combine.
enum class MergeRule {
    /// Weighted by their samples.
    mean,
    /// Every part holds the whole answer.
    same,
    sum,
    /// Each channel is the variance of the mean of the colour channel that its name ends in.
    variance,
    /// Pairs of an id and its coverage, greatest first.
    ranks
};

struct Pass {
    std::string_view name;
    /// The channel names, separated by spaces.
    std::string_view channels;
    PassSource source;
    MergeRule merge;
    /// If it is not empty, the scene names further channels, which start with this.
    std::string_view prefix = {};

    /// Whether it is several pictures, each of which is the channels that are alike up to a last `.R`, `.G`, `.B` or
    /// `.A`.
    [[nodiscard]] bool has_layers() const { return !prefix.empty() || name == "light" || name == "colors"; }
    [[nodiscard]] std::vector<std::string_view> channel_names() const;
};

/// A new pass is a row here and a function in film/develop.cpp. Stored stamps list passes in this order, so new rows go
/// last.
inline constexpr std::array pass_table{
    Pass{"albedo", "albedo.R albedo.G albedo.B", PassSource::surfaces, MergeRule::mean},
    Pass{"normal", "normal.X normal.Y normal.Z", PassSource::surfaces, MergeRule::mean},
    Pass{"depth", "Z", PassSource::label, MergeRule::same},
    Pass{"motion", "motion.u motion.v", PassSource::label, MergeRule::same},
    Pass{"cryptomatte",
         "CryptoObject00.R CryptoObject00.G CryptoObject00.B CryptoObject00.A "
         "CryptoObject01.R CryptoObject01.G CryptoObject01.B CryptoObject01.A "
         "CryptoObject02.R CryptoObject02.G CryptoObject02.B CryptoObject02.A",
         PassSource::mattes, MergeRule::ranks},
    Pass{"variance", "variance.R variance.G variance.B", PassSource::squares, MergeRule::variance},
    Pass{"samples", "samples", PassSource::none, MergeRule::sum},
    Pass{"guides",
         "guide.albedo.R guide.albedo.G guide.albedo.B guide.normal.X guide.normal.Y guide.normal.Z guide.variance "
         "guide.Z "
         "guide.next.u guide.next.v guide.next.Z guide.previous.u guide.previous.v guide.previous.Z "
         "guide.glow.R guide.glow.G guide.glow.B guide.peak guide.glint guide.batch.0 guide.batch.1",
         PassSource::denoising, MergeRule::mean},
    Pass{"motion_back", "motion_back.u motion_back.v", PassSource::label, MergeRule::same},
    Pass{"occlusion", "occlusion", PassSource::label, MergeRule::same},
    Pass{"id", "id", PassSource::label, MergeRule::same},
    Pass{"position", "P.X P.Y P.Z", PassSource::label, MergeRule::same},
    Pass{"sharp", "sharp.R sharp.G sharp.B", PassSource::sharp, MergeRule::mean},
    Pass{"light",
         "diffuse_direct.R diffuse_direct.G diffuse_direct.B diffuse_indirect.R diffuse_indirect.G diffuse_indirect.B "
         "glossy_direct.R glossy_direct.G glossy_direct.B glossy_indirect.R glossy_indirect.G glossy_indirect.B "
         "transmission_direct.R transmission_direct.G transmission_direct.B "
         "transmission_indirect.R transmission_indirect.G transmission_indirect.B "
         "volume_direct.R volume_direct.G volume_direct.B volume_indirect.R volume_indirect.G volume_indirect.B "
         "emission.R emission.G emission.B environment.R environment.G environment.B",
         PassSource::samples, MergeRule::mean},
    Pass{"light_groups", "light.other.R light.other.G light.other.B", PassSource::samples, MergeRule::mean, "light."},
    Pass{"colors",
         "diffuse_color.R diffuse_color.G diffuse_color.B glossy_color.R glossy_color.G glossy_color.B "
         "transmission_color.R transmission_color.G transmission_color.B",
         PassSource::samples, MergeRule::mean},
    Pass{"mist", "mist", PassSource::samples, MergeRule::mean},
    Pass{"ambient_occlusion", "ambient_occlusion", PassSource::samples, MergeRule::mean},
    Pass{"uv", "uv.U uv.V uv.A", PassSource::samples, MergeRule::mean},
    Pass{"roughness", "roughness", PassSource::samples, MergeRule::mean},
    Pass{"cryptomatte_material",
         "CryptoMaterial00.R CryptoMaterial00.G CryptoMaterial00.B CryptoMaterial00.A "
         "CryptoMaterial01.R CryptoMaterial01.G CryptoMaterial01.B CryptoMaterial01.A "
         "CryptoMaterial02.R CryptoMaterial02.G CryptoMaterial02.B CryptoMaterial02.A",
         PassSource::mattes, MergeRule::ranks},
    Pass{"cryptomatte_asset",
         "CryptoAsset00.R CryptoAsset00.G CryptoAsset00.B CryptoAsset00.A "
         "CryptoAsset01.R CryptoAsset01.G CryptoAsset01.B CryptoAsset01.A "
         "CryptoAsset02.R CryptoAsset02.G CryptoAsset02.B CryptoAsset02.A",
         PassSource::mattes, MergeRule::ranks},
    Pass{"aovs", "", PassSource::samples, MergeRule::mean, "aov."},
};

consteval std::size_t row_of_pass(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(pass_table, name, &Pass::name) - pass_table.begin());
}

inline constexpr std::size_t guides_row = row_of_pass("guides");
/// The channels of the `guides` pass that do not merge as means. The first is the variance of a mean. Each of the
/// others is the root of a sum of squares, divided by the number of samples.
inline constexpr std::string_view guide_variance_channel = "guide.variance", guide_peak_channel = "guide.peak",
                                  guide_glint_channel = "guide.glint";
/// What each batch of samples adds to the pixel's luminance.
inline constexpr std::array<std::string_view, 2> guide_batch_channels{"guide.batch.0", "guide.batch.1"};

/// Whether a channel is among the last of the `guides` pass, from `guide.glow.R` on, which a file of version 1.2.0
/// lacks.
bool is_optional_guide(std::string_view channel);

/// The layers of the two passes that each add up to the colour, into which a plain `background` goes.
inline constexpr std::string_view environment_layer = "environment", other_light_layer = "light.other";

/// The pass that a channel belongs to, or null.
const Pass* pass_of_channel(std::string_view channel);
/// A channel's name without a last `.R`, `.G`, `.B` or `.A`.
std::string_view layer_of_channel(std::string_view channel);

/// Throws an `InputError` unless a light group or an AOV can have that name.
void check_layer_name(std::string_view name);

/// The name in each row.
std::vector<std::string_view> pass_names();

/// A set of rows of `pass_table`.
class Passes {
public:
    static Passes all();

    void add(std::size_t row) { rows_.set(row); }
    [[nodiscard]] bool has(std::size_t row) const { return rows_[row]; }
    [[nodiscard]] bool empty() const { return rows_.none(); }
    [[nodiscard]] bool need(PassSource source) const;
    /// Whether any follows surface points into the next or the previous frame, not counting `guides`.
    [[nodiscard]] bool follow_points() const {
        return has(row_of_pass("motion")) || has(row_of_pass("motion_back")) || has(row_of_pass("occlusion"));
    }
    friend bool operator==(const Passes&, const Passes&) = default;

private:
    std::bitset<pass_table.size()> rows_;
};

}  // namespace smear
