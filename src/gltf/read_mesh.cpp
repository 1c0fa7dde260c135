#include "gltf/read_mesh.hpp"

#include <fmt/core.h>

#include <map>

#include "gltf/document.hpp"
#include "gltf/skin_weights.hpp"

namespace smear::gltf {
namespace {

constexpr std::size_t most_triangles = std::size_t{1} << 31;

Vec3f unit_or_zero(const Vec3f& direction) {
    return direction == Vec3f{} ? direction : normalize(direction.as<double>()).as<float>();
}

/// The vertices of one or more primitives, within the joined mesh.
struct VertexRun {
    std::uint32_t first = 0;
    bool has_normals = false;
    bool has_uvs = false;
    bool has_colors = false;
    bool has_alphas = false;
};

/// Every list of the mesh that is not empty ends up with one entry for each vertex.
class MeshJoiner {
public:
    MeshJoiner(Document& document, std::size_t index)
        : document_(document), json_(document.list("meshes")[index]), skin_weights_(document) {
        mesh_.morphs.resize(morph_count(document, index));
    }

    VertexRun add(Primitive& primitive, const tinygltf::Primitive& parsed, std::uint32_t slot) {
        // Primitives often share one long list of vertices.
        const auto key = std::pair(parsed.attributes, parsed.targets);
        const auto shared = primitive.is_compressed() ? runs_.end() : runs_.find(key);
        const VertexRun run = shared != runs_.end() ? shared->second : add_vertices(primitive);
        if (!primitive.is_compressed()) runs_.emplace(key, run);

        for (Corners corners : primitive.triangles(parsed.mode)) {
            for (std::uint32_t& corner : corners) corner += run.first;
            faces_.push_back({corners, slot, run.has_normals, run.has_uvs});
        }
        if (faces_.size() > most_triangles) json_.fail("its triangles are beyond the limit of 2^31 in a mesh");
        return run;
    }

    std::shared_ptr<const Mesh> finish(bool has_slots) && {
        mesh_.influences = skin_weights_.influences(json_);
        // A triangle without area at rest may gain some.
        if (mesh_.influences.empty() && mesh_.morphs.empty()) {
            std::erase_if(faces_, [&](const Face& face) {
                const Vec3d& start = positions_[face.corners[0]];
                return cross(positions_[face.corners[1]] - start, positions_[face.corners[2]] - start) == Vec3d{};
            });
        }
        if (faces_.empty()) return nullptr;
        for (const Face& face : faces_) {
            mesh_.triangles.push_back(face.corners);
            if (!mesh_.normals.empty())
                mesh_.normal_corners.push_back(face.has_normals ? face.corners : Corners{no_index});
            if (!mesh_.uvs.empty()) mesh_.uv_corners.push_back(face.has_uvs ? face.corners : Corners{no_index});
            if (has_slots) mesh_.material_slots.push_back(face.slot);
        }
        set_positions(mesh_, positions_);
        fill_out();
        return std::make_shared<const Mesh>(std::move(mesh_));
    }

private:
    struct Face {
        Corners corners;
        std::uint32_t slot;
        bool has_normals;
        bool has_uvs;
    };

    template <class T>
    void grow(std::vector<T>& list, std::size_t size, const T& blank) {
        document_.memory.spend(size - list.size(), sizeof(T), json_);
        list.resize(size, blank);
    }

    /// Gives the newest vertices their entries in `list`, if there are `elements`.
    template <class T, class Convert>
    bool put(std::vector<T>& list, const std::optional<Elements>& elements, Convert convert, const T& blank = {}) {
        if (!elements) return false;
        grow(list, first_ + elements->count(), blank);
        for (std::size_t i = 0; i < elements->count(); ++i) list[first_ + i] = convert((*elements)[i]);
        return true;
    }

    static Vec3f as_vector(const float* x) { return {x[0], x[1], x[2]}; }

    VertexRun add_vertices(Primitive& primitive) {
        first_ = positions_.size();
        if (first_ + primitive.vertex_count() >= no_index) json_.fail("its vertices are beyond the limit of 2^32");
        VertexRun run{static_cast<std::uint32_t>(first_)};
        put(positions_, primitive.attribute("POSITION", {3}), [](const float* x) { return as_vector(x).as<double>(); });
        run.has_normals = put(mesh_.normals, primitive.attribute("NORMAL", {3}),
                              [](const float* x) { return unit_or_zero(as_vector(x)); });
        // glTF's bitangent points up the picture, as smear's v does, so its sign carries over.
        const bool has_tangents =
            run.has_normals && put(mesh_.tangents, primitive.attribute("TANGENT", {4}), [](const float* x) {
                return Tangent{unit_or_zero(as_vector(x)), x[3] < 0 ? -1.0F : 1.0F};
            });
        run.has_uvs = add_uvs(primitive);
        add_colors(primitive, run);
        skin_weights_.append(primitive);
        add_morphs(primitive, run.has_normals, has_tangents);
        for (const JsonCursor& attribute : primitive.json().at("attributes").members()) {
            const std::string_view name = attribute.key();
            if (!is_one_of(name, {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}) &&
                !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"))
                document_.warn_once(attribute, fmt::format("the attribute {:.80} is left out", name));
        }
        return run;
    }

    static bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view other) { return same_word(name, other); });
    }

    /// A primitive with one set has it for both.
    bool add_uvs(Primitive& primitive) {
        const auto upright = [](const float* x) { return Vec2f{x[0], 1 - x[1]}; };
        const std::optional<Elements> first = primitive.attribute("TEXCOORD_0", {2});
        const std::optional<Elements> second = primitive.attribute("TEXCOORD_1", {2});
        if (second && mesh_.second_uvs.empty()) mesh_.second_uvs = mesh_.uvs;
        if (second || !mesh_.second_uvs.empty()) put(mesh_.second_uvs, second ? second : first, upright);
        return put(mesh_.uvs, first ? first : second, upright);
    }

    void add_colors(Primitive& primitive, VertexRun& run) {
        const std::optional<Elements> colors = primitive.attribute("COLOR_0", {3, 4});
        if (!colors) return;
        const auto clamped = [](const float* x) { return min_each(max_each(as_vector(x), {}), Rgb::all(1)); };
        run.has_colors = put(mesh_.colors, colors, clamped, Rgb::all(1));
        for (std::size_t i = 0; colors->width == 4 && i < colors->count(); ++i) run.has_alphas |= (*colors)[i][3] < 1;
        const auto alpha = [](const float* x) { return std::clamp(x[3], 0.0F, 1.0F); };
        if (run.has_alphas) put(mesh_.alphas, colors, alpha, 1.0F);
    }

    void add_morphs(Primitive& primitive, bool has_normals, bool has_tangents) {
        const std::vector<JsonCursor> targets = items_of(primitive.json(), "targets");
        for (std::size_t i = 0; i < targets.size(); ++i) {
            MorphTarget& morph = mesh_.morphs[i];
            put(morph.positions, primitive.displacement(targets[i], "POSITION"), as_vector);
            if (has_normals) put(morph.normals, primitive.displacement(targets[i], "NORMAL"), as_vector);
            if (has_tangents) put(morph.tangents, primitive.displacement(targets[i], "TANGENT"), as_vector);
            for (const JsonCursor& attribute : targets[i].members()) {
                if (!is_one_of(attribute.key(), {"POSITION", "NORMAL", "TANGENT"}))
                    document_.warn_once(attribute, fmt::format("morphs of {:.80} are left out", attribute.key()));
            }
        }
    }

    void fill_out() {
        const auto fill = [&]<class T>(std::vector<T>& list, const T& blank = {}) {
            if (!list.empty()) grow(list, positions_.size(), blank);
        };
        fill(mesh_.normals);
        fill(mesh_.tangents);
        fill(mesh_.uvs);
        fill(mesh_.second_uvs);
        fill(mesh_.colors, Rgb::all(1));
        fill(mesh_.alphas, 1.0F);
        for (MorphTarget& morph : mesh_.morphs) {
            for (std::vector<Vec3f>* list : {&morph.positions, &morph.normals, &morph.tangents}) fill(*list);
        }
    }

    using Attributes = std::map<std::string, int>;

    Document& document_;
    JsonCursor json_;
    Mesh mesh_;
    std::vector<Vec3d> positions_;
    std::vector<Face> faces_;
    SkinWeights skin_weights_;
    /// The first of the newest vertices.
    std::size_t first_ = 0;
    std::map<std::pair<Attributes, std::vector<Attributes>>, VertexRun> runs_;
};

}  // namespace

std::size_t morph_count(const Document& document, std::size_t mesh) {
    std::size_t count = 0;
    for (const tinygltf::Primitive& primitive : document.parsed().meshes[mesh].primitives)
        count = max(count, primitive.targets.size());
    return count;
}

GltfMesh read_mesh(Document& document, Accessors& accessors, std::size_t index, std::vector<GltfMaterial>& materials) {
    const std::vector<JsonCursor> primitives = document.list("meshes")[index].at("primitives").items();
    MeshJoiner joiner(document, index);
    GltfMesh made;
    std::map<std::size_t, std::uint32_t> slots;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        const JsonCursor& json = primitives[i];
        const tinygltf::Primitive& parsed = document.parsed().meshes[index].primitives[i];
        if (json.integer("mode", parsed.mode, 0, TINYGLTF_MODE_TRIANGLE_FAN) < TINYGLTF_MODE_TRIANGLES) {
            document.warn_once(json, "points and lines are left out");
            continue;
        }
        if (!json.at("attributes").has("POSITION")) {
            document.warn_once(json, "primitives without a POSITION are left out");
            continue;
        }
        const std::size_t material = parsed.material < 0 ? materials.size() - 1 : parsed.material;
        const auto [slot, is_new] = slots.emplace(material, slots.size());
        if (is_new) made.materials.push_back(static_cast<std::uint32_t>(material));
        Primitive primitive(document, accessors, json);
        const VertexRun run = joiner.add(primitive, parsed, slot->second);
        if (!run.has_uvs && materials[material].material.has_textures())
            document.warn_once(json, "it has textures but no UVs, so each triangle shows the same half of them");
        materials[material].material.vertex_colors |= run.has_colors;
        materials[material].material.vertex_alphas |= run.has_alphas && materials[material].uses_alpha;
    }
    made.mesh = std::move(joiner).finish(slots.size() > 1);
    // The last slots may have lost all their triangles.
    const bool has_slots = made.mesh && !made.mesh->material_slots.empty();
    made.materials.resize(has_slots ? std::ranges::max(made.mesh->material_slots) + 1 : made.mesh ? 1 : 0);
    return made;
}

}  // namespace smear::gltf
