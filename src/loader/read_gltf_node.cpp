#include "loader/read_gltf_node.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "gltf_import/gltf_prefab.hpp"

namespace smear {
namespace {

constexpr double lumens_per_watt = 683;

bool animates_emission(const GltfModel& model) {
    return std::ranges::any_of(model.animations, [](const GltfAnimation& animation) {
        return std::ranges::any_of(animation.channels, [](const GltfChannel& channel) {
            return channel.pointer.ends_with("/emissiveFactor");
        });
    });
}

/// glTF's lights and emissive materials share photometric units, so a file that has both keeps their ratio with a scale
/// of 1. Otherwise, or if Blender wrote it, lumens are converted to watts at 683 lm/W.
double default_light_scale(const GltfModel& model) {
    const auto emits = [](const GltfMaterial& own) { return own.material.unlit || max_of(own.emissive_factor) > 0; };
    return !model.is_from_blender && (std::ranges::any_of(model.materials, emits) || animates_emission(model))
               ? 1
               : 1 / lumens_per_watt;
}

/// What a file's `items` are called, for one that is not among them.
template <class Item>
std::string known_names(std::string_view name, const std::vector<Item>& items) {
    std::vector<std::string_view> names;
    for (const Item& item : items) {
        if (!item.name.empty()) names.emplace_back(item.name);
    }
    return names.empty() ? "it names none" : suggest(name, names);
}

/// Several animations may have one name.
void add_animations(const JsonCursor& json, const GltfLayout& layout, std::vector<std::uint32_t>& chosen) {
    const std::vector<GltfAnimation>& all = layout.model->animations;
    if (!json.is_number() && !json.is_string()) json.fail_expecting("the name or the index of an animation");
    const std::size_t number = json.is_number() ? json.integer(0, std::numeric_limits<int>::max()) : all.size();
    bool found = false;
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        if (json.is_number() ? i != number : all[i].name != json.string()) continue;
        found = true;
        if (std::ranges::count(chosen, i) == 0) chosen.push_back(i);
    }
    if (found) return;
    if (json.is_number())
        json.fail(fmt::format("there is no animation {}: {} has {}, counted from 0", number, layout.file.string(),
                              count_of(all.size(), "animation")));
    json.fail(fmt::format(R"({} has no animation named "{}"; {})", layout.file.string(), json.string(),
                          known_names(json.string(), all)));
}

std::vector<std::uint32_t> read_animations(const JsonCursor& json, const GltfLayout& layout) {
    std::vector<std::uint32_t> chosen;
    if (json.is_null()) return chosen;
    for (const JsonCursor& item : json.is_array() ? json.items() : std::vector{json})
        add_animations(item, layout, chosen);
    return chosen;
}

std::vector<std::uint32_t> read_material_overrides(const JsonCursor& node, const GltfLayout& layout,
                                                   const GltfNodeReader::FindMaterial& find_material) {
    const std::vector<GltfMaterial>& all = layout.model->materials;
    std::vector<std::uint32_t> material_overrides(
        all.size(), node.has("material") ? find_material(node.at("material")).value_or(no_index) : no_index);
    if (!node.has("materials")) return material_overrides;
    for (const JsonCursor& member : node.at("materials").members()) {
        const std::uint32_t replacement = find_material(member).value_or(no_index);
        if (std::ranges::count(all, member.key(), &GltfMaterial::name) == 0)
            member.fail(fmt::format(R"({} has no material named "{}"; {})", layout.file.string(), member.key(),
                                    known_names(member.key(), all)));
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all[i].name == member.key()) material_overrides[i] = replacement;
        }
    }
    return material_overrides;
}

std::uint32_t read_variant(const JsonCursor& node, const GltfLayout& layout) {
    const std::optional<JsonCursor> json = node.find("variant");
    if (!json || json->is_null()) return no_index;
    const std::vector<std::string_view> names(layout.model->variants.begin(), layout.model->variants.end());
    const auto found = std::ranges::find(names, json->string());
    if (found == names.end())
        json->fail(fmt::format(R"({} has no variant named "{}"; {})", layout.file.string(), json->string(),
                               names.empty() ? "it has none" : suggest(json->string(), names)));
    return static_cast<std::uint32_t>(found - names.begin());
}

}  // namespace

Prefab& GltfNodeReader::read(const JsonCursor& node, const FindMaterial& find_material) {
    const GltfLayout& layout = assets_.gltf(node.at("file"));
    const auto [known, is_new] = default_light_scales_.try_emplace(&layout);
    if (is_new) {
        known->second = default_light_scale(*layout.model);
        for (const GltfAnimation& animation : layout.model->animations) animation_names_.push_back(animation.name);
    }
    const std::optional<JsonCursor> animation = node.find("animation");
    const Request request{
        &layout,
        animation ? read_animations(*animation, layout) : default_animations(layout, assets_.warner()),
        node.number("speed", 1),
        node.choice("loop", Loop::clamp,
                    {{"clamp", Loop::clamp}, {"repeat", Loop::repeat}, {"ping-pong", Loop::ping_pong}}),
        node.boolean("auto_fit", false),
        node.number("light_scale", known->second, NumberRange::not_negative()),
        read_material_overrides(node, layout, find_material),
        read_variant(node, layout)};
    if (const auto made = prefabs_.find(request); made != prefabs_.end()) return made->second;
    return prefabs_[request] = node.blaming([&] { return make(request, layout.file.string()); });
}

Prefab GltfNodeReader::make(const Request& request, const Place& place) {
    const GltfLayout& layout = *request.layout;
    const Warn warn = assets_.warner();
    std::optional<Pose> fit;
    if (request.auto_fit) {
        GltfPlayer paused(layout, request.animations, 0, Loop::clamp, warn);
        fit = fit_of(make_gltf_prefab(layout, paused, 0, std::nullopt, warn), place);
    }
    GltfPlayer player(layout, request.animations, request.speed, request.loop, warn);
    if (request.speed != 0) longest_seconds_ = max(longest_seconds_, player.length() / abs(request.speed));
    Prefab prefab = make_gltf_prefab(layout, player, request.light_scale, fit, warn);
    if (prefab.parts.empty() && prefab.cameras.empty() && prefab.lights.empty() && prefab.distant_lights.empty())
        warn(layout.file.string() + ": its default scene has no triangles, so nothing of it will show");
    assign_materials(request, player, prefab, place);
    return prefab;
}

void GltfNodeReader::assign_materials(const Request& request, GltfPlayer& player, Prefab& prefab, const Place& place) {
    const GltfModel& model = *request.layout->model;
    std::map<SlotMaterials, std::uint32_t> keyed_rows;
    for (Prefab::Part& part : prefab.parts) {
        Object& object = part.object;
        SlotMaterials row;
        const GltfMesh& mesh = model.meshes[object.material];
        for (std::size_t slot = 0; slot < mesh.materials.size(); ++slot) {
            const bool varies = slot < mesh.variants.size() && mesh.variants[slot].contains(request.variant);
            const std::uint32_t own = varies ? mesh.variants[slot].at(request.variant) : mesh.materials[slot];
            const std::uint32_t replacement = request.material_overrides[own];
            row.emplace_back(replacement == no_index ? request.layout : nullptr,
                             replacement == no_index ? own : replacement);
            part.has_keyed_materials |=
                replacement == no_index && player.animates_below(fmt::format("/materials/{}/", own));
        }
        if (std::ranges::count(row, row.front()) == std::ssize(row)) row.resize(1);
        object.uses_material_slots = row.size() > 1;
        if (row.size() == 1 && row.front().first == nullptr) {
            object.material = row.front().second;
            continue;
        }
        const auto [entry, is_new] = (part.has_keyed_materials ? keyed_rows : still_rows_).try_emplace(row, no_index);
        for (std::size_t slot = 0; is_new && slot < row.size(); ++slot) {
            const auto [file, index] = row[slot];
            Material material = file != nullptr ? animated_material(model, index, player) : builder_.material(index);
            if (part.has_keyed_materials) {
                entry->second = min(entry->second, static_cast<std::uint32_t>(prefab.keyed_materials.size()));
                prefab.keyed_materials.push_back({std::move(material), file != nullptr});
            } else {
                entry->second = min(entry->second, builder_.add_material(std::move(material), place));
            }
        }
        object.material = entry->second;
    }
}

}  // namespace smear
