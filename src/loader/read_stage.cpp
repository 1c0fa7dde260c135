// The part of `GraphReader` that reads the scene which a USD stage has become.
#include <fmt/core.h>

#include "loader/read_graph.hpp"
#include "loader/read_materials.hpp"
#include "loader/read_mesh_node.hpp"
#include "loader/read_usd_node.hpp"

namespace smear {

SceneNames GraphReader::stage_names(const JsonCursor& json, const JsonCursor& scene) {
    const auto [known, is_new] = names_of_stages_.try_emplace(&scene.file());
    if (is_new) known->second = add_named(scene);
    SceneNames names = known->second;
    if (const std::optional<std::uint32_t> for_all = named_material(json)) {
        // A light that is a glowing shape keeps its own.
        for (auto& [name, material] : names.materials) material = name.starts_with("light ") ? material : *for_all;
    }
    for (const JsonCursor& member :
         json.has("materials") ? json.at("materials").members() : std::vector<JsonCursor>{}) {
        std::vector<std::string_view> others;
        for (auto& [path, material] : names.materials) {
            const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
            if (member.key() == path || member.key() == name)
                material = find_material(member).value_or(material);
            else
                others.push_back(name);
        }
        if (others.size() == names.materials.size())
            member.fail(fmt::format(R"({} has no material named "{}"; {})", scene.file().string(), member.key(),
                                    others.empty() ? "it has none" : suggest(member.key(), others)));
    }
    return names;
}

void GraphReader::read_stage(const JsonCursor& json, const Inherited& own, Pattern& pattern) {
    const Assets::Converted& converted = convert_stage(json, reading_.assets);
    const JsonCursor scene = converted.scene->root();
    const std::size_t written_tracks = reading_.tracks.size();
    const SceneNames names = stage_names(json, scene);
    OpenStage stage{scene.at("prototypes").items()};
    stage.prototypes.resize(stage.written_prototypes.size());
    if (json.has("subdivision")) stage.subdivision = read_subdivision(json, false);

    const SceneNames* outer = std::exchange(names_, &names);
    stage_ = &stage;
    reading_.usd = converted.reader;
    pattern.children.push_back(read_node(scene.at("root"), own));
    reading_.usd = nullptr;
    stage_ = nullptr;
    names_ = outer;

    if (!dome_ && scene.has("environment")) dome_ = read_environment(scene.at("environment"), reading_);
    if (!stage_shot_) stage_shot_ = read_stage_shot(scene.at("shot"));
    // Nobody could name these by a pointer.
    reading_.tracks.resize(written_tracks);
}

void GraphReader::read_stage_keys(const JsonCursor& json, const Inherited& own, Pattern& pattern) {
    pattern.node.composition = Composition::matrix;
    pattern.node.from_model = true;
    if (Object* object = std::get_if<Object>(&pattern.holds); object != nullptr && object->subdivision)
        object->subdivision = stage_->subdivision.value_or(object->subdivision);
    const std::optional<JsonCursor> model = json.find("model");
    if (!model) return;
    read_model_keys(*model, reading_, pattern);
    if (const std::optional<JsonCursor> prototype = model->find("prototype")) {
        const int number = prototype->integer(0, static_cast<int>(stage_->prototypes.size()) - 1);
        if (!stage_->prototypes[number])
            stage_->prototypes[number] =
                std::make_shared<const Pattern>(read_node(stage_->written_prototypes[number], own));
        pattern.shared = stage_->prototypes[number];
    }
}

}  // namespace smear
