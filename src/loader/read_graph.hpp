#pragma once

#include <map>
#include <tuple>

#include "loader/read_context.hpp"
#include "loader/read_gltf_node.hpp"
#include "loader/read_sequence.hpp"
#include "scene/pattern.hpp"

#include "loader/read_rules.hpp"

namespace smear {

/// A file's materials and media by name, as indices into the scene's.
struct SceneNames {
    using Map = std::map<std::string, std::uint32_t, std::less<>>;
    Map materials;
    Map media;

    /// Takes those that it lacks.
    void fall_back_on(const SceneNames& other) {
        materials.insert(other.materials.begin(), other.materials.end());
        media.insert(other.media.begin(), other.media.end());
    }
};

/// Gives the builder the materials, nodes and objects of all of a scene's files.
class GraphReader {
public:
    GraphReader(const ReadContext& reading, SceneBuilder& builder);

    /// Reads the file's `materials` and `media`.
    SceneNames add_named(const JsonCursor& file);
    /// Reads the file's `graph`.
    void add_graph(const JsonCursor& file, const SceneNames& names, bool visible);
    /// Reads the file's `atmosphere`.
    void add_atmosphere(const JsonCursor& file, const SceneNames& names);

    [[nodiscard]] const GltfNodeReader& models() const { return models_; }
    /// Of the first USD stage.
    [[nodiscard]] const std::optional<StageShot>& stage_shot() const { return stage_shot_; }
    /// The dome lights of the first stage that has any.
    [[nodiscard]] const std::optional<Environment>& dome() const { return dome_; }

private:
    /// The USD stage that is being read.
    struct OpenStage {
        std::vector<JsonCursor> written_prototypes;
        std::vector<std::shared_ptr<const Pattern>> prototypes;
        /// If the `usd` node has a `subdivision`, it takes the place of that of each subdivision surface.
        std::optional<std::shared_ptr<const Subdivision>> subdivision;
    };

    void read_stage(const JsonCursor& json, const Inherited& own, Pattern& pattern);
    /// The stage's materials and media, with those that the node puts in their place.
    [[nodiscard]] SceneNames stage_names(const JsonCursor& json, const JsonCursor& scene);
    void read_stage_keys(const JsonCursor& json, const Inherited& own, Pattern& pattern);
    [[nodiscard]] Pattern read_node(const JsonCursor& json, const Inherited& above);
    /// Fills the shapes that `pattern` holds with the node's `inside_medium`.
    void read_volume(const JsonCursor& json, const Inherited& own, Pattern& pattern);
    void read_transform(const JsonCursor& json, NodeSetup& node);
    [[nodiscard]] std::optional<std::uint32_t> named_material(const JsonCursor& node) const;
    [[nodiscard]] std::optional<std::uint32_t> find_material(const JsonCursor& json) const;
    [[nodiscard]] const SequenceModel& read_sequence(const JsonCursor& json, bool auto_fit);
    void read_model(const JsonCursor& json, Object& object);
    void read_instances(const JsonCursor& json, const Inherited& own, Pattern& pattern);
    /// Gives the object the node's `materials`, and returns how many there are.
    std::size_t read_slots(const JsonCursor& json, Object& object);
    [[nodiscard]] MeshPointer read_box(const JsonCursor& json);
    [[nodiscard]] MeshPointer read_cylinder(const JsonCursor& json);

    ReadContext reading_;
    SceneBuilder& builder_;
    GltfNodeReader models_;
    /// Where the own materials of each OBJ file start among the scene's, once they are read.
    std::map<const Assets::Model*, std::uint32_t> first_materials_;
    /// The same for each list of materials that a mesh has.
    std::map<std::vector<std::uint32_t>, std::uint32_t> first_slots_;
    /// By their files, frames and `auto_fit`.
    std::map<std::tuple<std::filesystem::path, std::string, bool>, SequenceModel> sequences_;
    /// Of the file that is being read.
    const SceneNames* names_ = nullptr;
    OpenStage* stage_ = nullptr;
    std::map<const std::filesystem::path*, SceneNames> names_of_stages_;
    std::optional<StageShot> stage_shot_;
    std::optional<Environment> dome_;
    /// By their measures, so that equal ones share a mesh.
    std::map<std::array<double, 4>, MeshPointer> boxes_;
    std::map<std::array<double, 2>, MeshPointer> cylinders_;
};

}  // namespace smear
