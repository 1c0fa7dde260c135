#include "nodes/surface.hpp"

#include "materials/material_table.hpp"

namespace smear {
namespace {

/// By channel. A number is in x.
using Channels = std::array<std::optional<Triple>, surface_channel_count>;

constexpr std::size_t number_of(SurfaceChannel channel) { return static_cast<std::size_t>(channel); }

template <class Visit>
void for_each_channel(SurfaceChannel first, SurfaceChannel last, const Visit& visit) {
    for (std::size_t i = number_of(first); i <= number_of(last); ++i) visit(static_cast<SurfaceChannel>(i));
}

/// Null for a channel that is no property of a material.
const Property<Material>* property_of(SurfaceChannel channel) {
    const auto* found = std::ranges::find(material_properties, name_of(channel),
                                          [](const Property<Material>& property) { return property.field.name; });
    return found != material_properties.end() ? found : nullptr;
}

/// One surface of a mix.
struct MixedSurface {
    const SurfaceGraph* graph;
    Value share;
    std::optional<NodeInput> displacement;
    Channels channels;

    [[nodiscard]] Triple operator[](SurfaceChannel channel) const {
        return channels[number_of(channel)].value_or(Triple{});
    }
    [[nodiscard]] bool scatters() const {
        return graph->material.kind != MaterialKind::lambertian || (*this)[SurfaceChannel::albedo] != Triple{};
    }
};

class SurfaceCompiler {
public:
    using enum SurfaceChannel;

    explicit SurfaceCompiler(SkyCache& skies) : graph_(GraphDomain::surface, skies) {}

    Material compile(const SurfaceGraph& surface) {
        material_ = surface.material;
        if (surface.displacement && surface.method != DisplacementMethod::bump) add_displacement(surface);
        if (surface.parts.empty()) {
            MixedSurface leaf{&surface, 1, bump_of(surface)};
            expand(leaf, false);
            return finish(leaf.channels, surface);
        }
        collect(surface, 1, std::nullopt);
        return finish(mixed(), surface);
    }

private:
    static std::optional<NodeInput> bump_of(const SurfaceGraph& surface) {
        return surface.method != DisplacementMethod::displacement ? surface.displacement : std::nullopt;
    }

    void add_displacement(const SurfaceGraph& surface) {
        Expansion own(GraphDomain::surface, graph_.skies);
        const Triple offset = own.read_undisplaced(*surface.displacement);
        if (offset == Triple{}) return;
        material_.displacement =
            std::make_shared<const Program>(own.builder.compile(std::array{offset.x, offset.y, offset.z}));
        material_.bumps_displacement = surface.method == DisplacementMethod::both;
    }

    void collect(const SurfaceGraph& surface, Value share, std::optional<NodeInput> displacement) {
        if (bump_of(surface)) displacement = surface.displacement;
        if (surface.parts.empty())
            return expand(leaves_.emplace_back(MixedSurface{&surface, share, displacement}), true);
        displace(displacement);
        const Value factor = surface.factor ? saturate(graph_.number(*surface.factor)) : 0;
        for (std::size_t i = 0; i < surface.parts.size(); ++i) {
            const Value own = !surface.factor ? share : share * (i == 0 ? 1 - factor : factor);
            if (!own.is(0)) collect(surface.parts[i], own, displacement);
        }
    }

    Triple displace(const std::optional<NodeInput>& displacement) {
        return graph_.displace(displacement ? &*displacement : nullptr, material_.bumps_displacement);
    }

    /// Sets the channels that are nodes and, if `is_whole`, all others.
    void expand(MixedSurface& leaf, bool is_whole) {
        const Triple usual_normal = displace(leaf.displacement);
        if (leaf.displacement || is_whole)
            leaf.channels[number_of(normal)] = leaf.channels[number_of(clearcoat_normal)] = usual_normal;
        for_each_channel(first, opacity, [&](SurfaceChannel channel) {
            const Property<Material>* property = property_of(channel);
            std::optional<Triple>& value = leaf.channels[number_of(channel)];
            if (const auto input = leaf.graph->inputs.find(channel); input != leaf.graph->inputs.end()) {
                value = width_of(channel) == 1                     ? Triple{graph_.number(input->second)}
                        : channel == albedo || channel == emission ? graph_.read_linear(input->second)
                                                                   : graph_.read(input->second).value;
            } else if (is_whole && property != nullptr) {
                value = graph_.builder.animated(leaf.graph->material.*property->animated);
            }
            for (std::size_t i = 0; value && property != nullptr && i < width_of(channel); ++i) {
                Value& number = (*value)[static_cast<int>(i)];
                number = clamp(number, property->field.range.low, property->field.range.high);
            }
        });
    }

    /// Emission and transparency are summed. Of the leaves that scatter, each hit chooses one at random.
    Channels mixed() {
        Triple glow, passing;
        Value present, scattering;
        std::vector<const MixedSurface*> choices;
        for (const MixedSurface& leaf : leaves_) {
            const Triple cover = leaf[opacity] * leaf.share;
            glow += leaf[emission] * cover;
            passing += Triple::all(leaf.share) - cover;
            if (leaf.scatters() || leaf[emission] != Triple{}) present = present + max_of(cover);
            if (!leaf.scatters()) continue;
            scattering = scattering + average_of(cover);
            choices.push_back(&leaf);
        }
        Channels channels = chosen(choices, scattering);
        if (choices.empty()) channels[number_of(albedo)] = Triple{};
        Value met = 1;
        if (passing != Triple{}) {
            const Triple stopped = max_each(Triple::all(1) - passing, {});
            met = min(max(present, max_of(stopped)), 1);
            channels[number_of(straight)] = Triple::all(1) - stopped / met;
        }
        channels[number_of(opacity)] = Triple::all(met);
        channels[number_of(emission)] = glow / met;
        if (std::optional<Triple>& factor = channels[number_of(weight)]) *factor = *factor / met;
        return channels;
    }

    Channels chosen(std::span<const MixedSurface* const> choices, Value total) {
        const Value pick = graph_.point().read(SourceKind::sample)[2] * total;
        Channels channels;
        Value before;
        for (const MixedSurface* leaf : choices) {
            const Value is_reached = parts_.empty() ? 1 : 1 - (pick < before);
            const Triple cover = (*leaf)[opacity];
            Channels own = leaf->channels;
            own[number_of(part)] = Triple{static_cast<int>(parts_.size())};
            own[number_of(weight)] =
                cover.x == cover.y && cover.y == cover.z ? Triple::all(total) : cover * (total / average_of(cover));
            for_each_channel(first, weight, [&](SurfaceChannel channel) {
                std::optional<Triple>& value = channels[number_of(channel)];
                value = mix(value.value_or(Triple{}), own[number_of(channel)].value_or(Triple{}), is_reached);
            });
            before = before + average_of(cover * leaf->share);
            add_part(*leaf);
        }
        if (choices.size() == 1) {
            material_.multiscatter = choices[0]->graph->material.multiscatter;
            channels[number_of(part)].reset();
        }
        return channels;
    }

    void add_part(const MixedSurface& leaf) {
        Material own = leaf.graph->material;
        MaterialGraph marks;
        for (const auto& [channel, input] : leaf.graph->inputs) {
            if (!fold_into(own, channel, leaf[channel])) marks.driven |= std::uint64_t{1} << number_of(channel);
        }
        own.graph = std::make_shared<const MaterialGraph>(std::move(marks));
        const std::uint32_t mask = MaterialRow::solid | MaterialRow::layered | MaterialRow::tinted |
                                   MaterialRow::tints_crossing | MaterialRow::tints_all | MaterialRow::as_blender |
                                   MaterialRow::extended | (own.multiscatter ? MaterialRow::single_scatter : 0);
        parts_.push_back({own.kind, flags_over_all_time(own) & mask, mask, own.model.bits()});
        // Nested dielectrics go by the material's own row, and so does all else if there is no other part.
        if (parts_.size() == 1 || (parts_.back().flags & MaterialRow::solid) != 0) {
            material_.kind = own.kind;
            material_.model = own.model;
            material_.glass_tint = own.glass_tint;
            material_.as_blender = own.as_blender;
            material_.ior = own.ior;
            material_.attenuation_color = own.attenuation_color;
            material_.attenuation_distance = own.attenuation_distance;
            material_.priority = own.priority;
        }
    }

    /// Sets a material's property to a channel's value, and returns whether that is all there is to the channel.
    static bool fold_into(Material& material, SurfaceChannel channel, const Triple& value) {
        const Property<Material>* property = property_of(channel);
        if (property == nullptr) return false;
        AnimatedValue& own = material.*property->animated;
        if (is_constant(value)) {
            own = Vec3f{value.x.constant, value.y.constant, value.z.constant};
        } else if (channel == emission || channel == opacity) {
            own = Vec3d::all(1);
        }
        return is_constant(value);
    }

    void add_aovs(const SurfaceGraph& surface, MaterialGraph& result) {
        displace(bump_of(surface));
        std::vector<Value> outputs;
        for (const auto& [name, input] : surface.aovs) {
            const Socket socket = graph_.read(input);
            result.aovs.push_back({name, socket.type != SocketType::number});
            outputs.insert(outputs.end(), {socket.value.x, socket.value.y, socket.value.z});
        }
        result.aov_program = graph_.builder.compile(outputs);
    }

    Material finish(const Channels& channels, const SurfaceGraph& surface) {
        MaterialGraph result{.parts = std::move(parts_)};
        const Triple plain_normal = displace(std::nullopt);
        std::array<std::vector<Value>, 2> outputs;
        Triple glow = Triple::all(1);
        for_each_channel(first, straight, [&](SurfaceChannel channel) {
            const std::optional<Triple>& value = channels[number_of(channel)];
            if (!value || fold_into(material_, channel, *value)) return;
            if ((channel == normal || channel == clearcoat_normal) && *value == plain_normal) return;
            if ((channel == weight && *value == Triple::all(1)) ||
                ((channel == straight || channel == tangent) && *value == Triple{}))
                return;
            const bool passes = channel >= opacity;
            (passes ? result.opacity : result.surface).channels.push_back(channel);
            for (std::size_t i = 0; i < width_of(channel); ++i)
                outputs[passes].push_back((*value)[static_cast<int>(i)]);
            result.driven |= std::uint64_t{1} << number_of(channel);
            if (channel == emission || channel == opacity) glow = glow * *value;
        });
        if (result.driven == 0 && surface.aovs.empty()) return std::move(material_);
        if (!surface.aovs.empty()) add_aovs(surface, result);
        result.surface.program = graph_.builder.compile(outputs[0]);
        result.opacity.program = graph_.builder.compile(outputs[1]);
        if (!is_constant(glow) && material_.ever_emits())
            result.glow = graph_.builder.compile(std::array{glow.x, glow.y, glow.z});
        material_.graph = std::make_shared<const MaterialGraph>(std::move(result));
        return std::move(material_);
    }

    Expansion graph_;
    Material material_;
    std::vector<MixedSurface> leaves_;
    std::vector<MaterialGraph::Part> parts_;
};

}  // namespace

std::string_view name_of(SurfaceChannel channel) {
    if (channel < SurfaceChannel::albedo) return material_properties[number_of(channel)].field.name;
    static constexpr std::array<std::string_view, surface_channel_count - extended_channel_count> names{
        "albedo",
        "roughness",
        "metallic",
        "ior",
        "specular",
        "specular_color",
        "transmission",
        "clearcoat",
        "clearcoat_roughness",
        "sheen",
        "sheen_roughness",
        "normal",
        "clearcoat_normal",
        "tangent",
        "",
        "",
        "emission",
        "opacity",
        ""};
    return names[number_of(channel) - extended_channel_count];
}

Material compile_surface(const SurfaceGraph& surface, SkyCache& skies) {
    return SurfaceCompiler(skies).compile(surface);
}

}  // namespace smear
