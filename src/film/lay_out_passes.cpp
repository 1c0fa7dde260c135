#include "film/lay_out_passes.hpp"

#include <map>

namespace smear {
namespace {

/// Returns where they start.
std::uint32_t add_layer(PassLayout& layout, const std::string& name, std::string_view letters) {
    const auto start = static_cast<std::uint32_t>(layout.channels.size());
    for (const char letter : letters) layout.channels.push_back(name + '.' + letter);
    if (letters.empty()) layout.channels.push_back(name);
    return start;
}

/// All but `other`, which is the next to be added.
void add_light_groups(const Scene& scene, const Pass& pass, PassLayout& layout) {
    const auto of_object = [](const Object& object) {
        return object.rules ? std::string_view(object.rules->light_group) : "";
    };
    const std::string_view of_sun = scene.environment.sun ? std::string_view(scene.environment.sun->light_group) : "";
    std::map<std::string_view, std::uint32_t> starts{{of_sun, 0}, {scene.environment.light_group, 0}};
    for (const Object& object : scene.objects) starts.try_emplace(of_object(object));
    for (const Light& light : scene.lights) starts.try_emplace(light.rules.light_group);
    starts.erase("");
    starts.erase("other");
    for (auto& [name, start] : starts) start = add_layer(layout, std::string(pass.prefix).append(name), "RGB");
    starts[""] = starts["other"] = static_cast<std::uint32_t>(layout.channels.size());

    for (const Object& object : scene.objects) layout.object_groups.push_back(starts[of_object(object)]);
    for (const Light& light : scene.lights) layout.light_groups.push_back(starts[light.rules.light_group]);
    layout.sun_group = starts[of_sun];
    layout.environment_group = starts[scene.environment.light_group];
}

void add_aovs(const Scene& scene, const Pass& pass, PassLayout& layout) {
    const auto aovs_of = [](const Material& material) {
        return material.graph ? std::span(material.graph->aovs) : std::span<const MaterialGraph::Aov>();
    };
    std::map<std::string_view, PassLayout::Aov> places;
    for (const Material& material : scene.materials) {
        for (const MaterialGraph::Aov& aov : aovs_of(material)) places[aov.name].is_color |= aov.is_color;
    }
    for (auto& [name, place] : places)
        place.start = add_layer(layout, std::string(pass.prefix).append(name), place.is_color ? "RGBA" : "");
    for (const Material& material : scene.materials) {
        std::vector<PassLayout::Aov>& own = layout.aovs.emplace_back();
        for (const MaterialGraph::Aov& aov : aovs_of(material)) own.push_back(places[aov.name]);
    }
}

}  // namespace

PassLayout lay_out_passes(const Scene& scene, const Passes& passes) {
    PassLayout layout;
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        const Pass& pass = pass_table[row];
        if (passes.has(row) && pass.source == PassSource::samples) {
            if (row == PassLayout::groups_row) add_light_groups(scene, pass, layout);
            if (row == row_of_pass("aovs")) add_aovs(scene, pass, layout);
            for (const std::string_view name : pass.channel_names()) layout.channels.emplace_back(name);
            layout.blank.resize(layout.channels.size(), row == row_of_pass("mist") ? 1 : 0);
        }
        layout.starts[row + 1] = static_cast<std::uint32_t>(layout.channels.size());
    }
    return layout;
}

}  // namespace smear
