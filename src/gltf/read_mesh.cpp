#include "gltf/read_mesh.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "gltf/document.hpp"
#include "gltf/skin_weights.hpp"

#include "gltf/variants.hpp"

namespace smear::gltf {
namespace {

constexpr std::size_t most_triangles = std::size_t{1} << 31;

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
    MeshJoiner(Document& document, std::size_t index, Role role_of_uvs, Role role_of_joints)
        : document_(document),
          json_(document.list("meshes")[index]),
          role_of_uvs_(role_of_uvs),
          skin_weights_(document, role_of_joints) {
        mesh_.morphs.resize(morph_count(document, index));
    }

    VertexRun add(Primitive& primitive, const tinygltf::Primitive& parsed, std::uint32_t slot) {
        // Primitives often share one long list of vertices.
        const auto key = std::pair(parsed.attributes, parsed.targets);
        const auto shared = primitive.is_compressed() ? runs_.end() : runs_.find(key);
        const VertexRun run = shared != runs_.end() ? shared->second : add_vertices(primitive);
        if (!primitive.is_compressed()) runs_.emplace(key, run);

        for (Corners corners : primitive.triangles(parsed.mode)) {
            for (std::uint32_t& corner : corners) {
                if (is_nowhere_[run.first + corner]) {
                    primitive.json()
                        .at("attributes")
                        .at("POSITION")
                        .fail(fmt::format("vertex {} of a triangle has no position: numbers must be finite and within "
                                          "the limit of 1e15",
                                          corner));
                }
                corner += run.first;
            }
            faces_.push_back({corners, slot, run.has_normals, run.has_uvs});
        }
        if (faces_.size() > most_triangles) json_.fail("its triangles are beyond the limit of 2^31 in a mesh");
        return run;
    }

    std::shared_ptr<const Mesh> finish(bool has_slots) && {
        mesh_.influences = skin_weights_.influences(json_);
        // A triangle that is degenerate in the rest pose may gain area when it is skinned or morphed.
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
        rebuild_normals();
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
        add_positions(primitive);
        run.has_normals = add_normals(primitive);
        const bool has_tangents = run.has_normals && add_tangents(primitive);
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

    /// Replaces the NaNs in `elements` by `value`, and warns at the attribute `name` of `attributes`.
    std::optional<Elements> with_nans_replaced(std::optional<Elements> elements, const JsonCursor& attributes,
                                               std::string_view name, float value) {
        if (elements && elements->replace_nans(value)) {
            document_.warn_once(attributes.at(name),
                                fmt::format("numbers of {} that are not finite are taken to be {}", name, value));
        }
        return elements;
    }

    void add_positions(Primitive& primitive) {
        std::optional<Elements> positions = primitive.attribute("POSITION", {3}, Role::essential);
        for (std::size_t i = 0; positions && i < positions->count(); ++i)
            is_nowhere_.push_back(!positions->is_finite(i));
        put(positions_, with_nans_replaced(std::move(positions), primitive.json().at("attributes"), "POSITION", 0),
            [](const float* x) { return as_vector(x).as<double>(); });
    }

    /// Zero, with a warning, if the vector has no direction.
    Vec3f direction_of(const float* x, const JsonCursor& attributes, std::string_view name, bool& has_warned) {
        const Vec3f vector = as_vector(x);
        if (is_finite(vector) && vector != Vec3f{}) return normalize(vector.as<double>()).as<float>();
        if (!std::exchange(has_warned, true))
            document_.warn_once(attributes.at(name),
                                fmt::format("each {} that is zero or not finite is rebuilt", name));
        return {};
    }

    bool add_normals(Primitive& primitive) {
        const JsonCursor attributes = primitive.json().at("attributes");
        bool has_warned = false;
        return put(mesh_.normals, primitive.attribute("NORMAL", {3}, Role::dispensable),
                   [&](const float* x) { return direction_of(x, attributes, "NORMAL", has_warned); });
    }

    /// glTF's bitangent points up the picture, as smear's v does, so its sign carries over.
    bool add_tangents(Primitive& primitive) {
        const JsonCursor attributes = primitive.json().at("attributes");
        bool has_warned = false;
        return put(mesh_.tangents, primitive.attribute("TANGENT", {4}, Role::dispensable), [&](const float* x) {
            static constexpr std::array<float, 3> none{};
            const bool has_sign = x[3] < 0 || x[3] > 0;
            return Tangent{direction_of(has_sign ? x : none.data(), attributes, "TANGENT", has_warned),
                           x[3] < 0 ? -1.0F : 1.0F};
        });
    }

    /// A normal of zero becomes the mean of its triangles' own, each weighted by its angle at the vertex.
    void rebuild_normals() {
        std::map<std::uint32_t, Vec3d> sums;
        for (const Face& face : faces_) {
            for (int k = 0; face.has_normals && k < 3; ++k) {
                const std::uint32_t vertex = face.corners[k];
                if (mesh_.normals[vertex] != Vec3f{}) continue;
                const Vec3d a = positions_[face.corners[(k + 1) % 3]] - positions_[vertex],
                            b = positions_[face.corners[(k + 2) % 3]] - positions_[vertex];
                if (const double area = length(cross(a, b)); area > 0)
                    sums[vertex] += cross(a, b) * (std::atan2(area, dot(a, b)) / area);
            }
        }
        for (const auto& [vertex, sum] : sums) {
            if (length(sum) > 0) mesh_.normals[vertex] = normalize(sum).as<float>();
        }
    }

    /// A primitive with only one UV set uses it for both.
    bool add_uvs(Primitive& primitive) {
        const auto upright = [](const float* x) { return Vec2f{x[0], 1 - x[1]}; };
        const auto read = [&](std::string_view name, Role role) {
            return with_nans_replaced(primitive.attribute(name, {2}, role), primitive.json().at("attributes"), name, 0);
        };
        const std::optional<Elements> first = read("TEXCOORD_0", role_of_uvs_);
        const std::optional<Elements> second = read("TEXCOORD_1", Role::dispensable);
        if (second && mesh_.second_uvs.empty()) mesh_.second_uvs = mesh_.uvs;
        if (second || !mesh_.second_uvs.empty()) put(mesh_.second_uvs, second ? second : first, upright);
        return put(mesh_.uvs, first ? first : second, upright);
    }

    void add_colors(Primitive& primitive, VertexRun& run) {
        const std::optional<Elements> colors = with_nans_replaced(
            primitive.attribute("COLOR_0", {3, 4}, Role::dispensable), primitive.json().at("attributes"), "COLOR_0", 1);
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
            const auto read = [&](std::string_view name, Role role) {
                return with_nans_replaced(primitive.displacement(targets[i], name, role), targets[i], name, 0);
            };
            put(morph.positions, read("POSITION", Role::essential), as_vector);
            if (has_normals) put(morph.normals, read("NORMAL", Role::dispensable), as_vector);
            if (has_tangents) put(morph.tangents, read("TANGENT", Role::dispensable), as_vector);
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
    Role role_of_uvs_;
    Mesh mesh_;
    std::vector<Vec3d> positions_;
    /// For each of those, whether the file has no sound number for it.
    std::vector<bool> is_nowhere_;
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

GltfMesh read_mesh(Document& document, Accessors& accessors, std::size_t index, bool is_skinned,
                   std::vector<GltfMaterial>& materials) {
    const std::vector<JsonCursor> primitives = document.list("meshes")[index].at("primitives").items();
    Role role_of_uvs = Role::dispensable;
    for (const tinygltf::Primitive& parsed : document.parsed().meshes[index].primitives) {
        if (parsed.material >= 0 && materials[parsed.material].material.has_textures()) role_of_uvs = Role::essential;
    }
    for (const JsonCursor& json : primitives) {
        for (const auto& [variant, material] : read_variant_materials(document, json)) {
            if (materials[material].material.has_textures()) role_of_uvs = Role::essential;
        }
    }
    MeshJoiner joiner(document, index, role_of_uvs, is_skinned ? Role::essential : Role::dispensable);
    GltfMesh made;
    std::map<std::pair<std::size_t, std::map<std::uint32_t, std::uint32_t>>, std::uint32_t> slots;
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
        const auto [slot, is_new] =
            slots.emplace(std::pair(material, read_variant_materials(document, json)), slots.size());
        if (is_new) {
            made.materials.push_back(static_cast<std::uint32_t>(material));
            made.variants.push_back(slot->first.second);
        }
        Primitive primitive(document, accessors, json);
        const VertexRun run = joiner.add(primitive, parsed, slot->second);
        if (!run.has_uvs && materials[material].material.has_textures())
            document.warn_once(json, "it has textures but no UVs, so each triangle shows the same half of them");
        const auto give_vertices = [&](GltfMaterial& own) {
            own.material.vertex_colors |= run.has_colors;
            own.material.vertex_alphas |= run.has_alphas && own.uses_alpha;
        };
        give_vertices(materials[material]);
        for (const auto& [variant, other] : slot->first.second) give_vertices(materials[other]);
    }
    made.mesh = std::move(joiner).finish(slots.size() > 1);
    // The last slots may have lost all their triangles.
    const bool has_slots = made.mesh && !made.mesh->material_slots.empty();
    made.materials.resize(has_slots ? std::ranges::max(made.mesh->material_slots) + 1 : made.mesh ? 1 : 0);
    return made;
}

}  // namespace smear::gltf
