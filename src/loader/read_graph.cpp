#include "loader/read_graph.hpp"

#include <fmt/core.h>

#include "assets/instance_arrays.hpp"
#include "base/cancel.hpp"
#include "geometry/solids.hpp"
#include "loader/read_attributes.hpp"
#include "loader/read_curves_node.hpp"
#include "loader/read_links.hpp"
#include "loader/read_materials.hpp"
#include "loader/read_media.hpp"
#include "loader/read_mesh_node.hpp"
#include "loader/read_motion.hpp"
#include "loader/read_presence.hpp"
#include "loader/read_repeat.hpp"
#include "loader/read_text_node.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// Every scene's first two materials.
constexpr std::uint32_t grey_material = 0, null_material = 1;

enum class NodeType {
    group,
    sphere,
    quad,
    box,
    cylinder,
    obj,
    gltf,
    usd,
    mesh,
    curves,
    points,
    text,
    instances,
    point,
    spot,
    area,
    sun
};

std::optional<LightKind> light_kind(NodeType type) {
    if (type == NodeType::point) return LightKind::point;
    if (type == NodeType::spot) return LightKind::spot;
    if (type == NodeType::sun) return LightKind::sun;
    return type == NodeType::area ? std::optional(LightKind::area) : std::nullopt;
}

NodeType read_node_type(const JsonCursor& json, bool is_in_stage) {
    static constexpr auto all_keys = std::to_array<std::string_view>(
        {"model", "light_group", "asset", "visible_to", "holdout", "lights", "type", "name", "transform", "children",
         "visible", "present", "delay", "repeat", "inside_medium", "outside_medium", "material"});
    const auto keys = std::span(all_keys).subspan(is_in_stage ? 0 : 1);
    const NodeType type = json.choice("type", NodeType::group,
                                      {{"group", NodeType::group},
                                       {"sphere", NodeType::sphere},
                                       {"quad", NodeType::quad},
                                       {"box", NodeType::box},
                                       {"cylinder", NodeType::cylinder},
                                       {"obj", NodeType::obj},
                                       {"gltf", NodeType::gltf},
                                       {"usd", NodeType::usd},
                                       {"mesh", NodeType::mesh},
                                       {"curves", NodeType::curves},
                                       {"points", NodeType::points},
                                       {"text", NodeType::text},
                                       {"instances", NodeType::instances},
                                       {"point", NodeType::point},
                                       {"spot", NodeType::spot},
                                       {"area", NodeType::area},
                                       {"sun", NodeType::sun}});
    for (const std::string_view key : {"material", "radius", "center", "vertices", "size", "file"}) {
        if (type == NodeType::group && json.has(key))
            json.at(key).fail(
                R"(unknown key for a group; a shape needs a "type": sphere, quad, box, cylinder, text, mesh, curves, points, obj, gltf or usd)");
    }
    std::vector<std::string_view> light_keys;
    if (const std::optional<LightKind> kind = light_kind(type)) {
        for (const Property<Light>& property : light_properties(*kind)) light_keys.push_back(property.field.name);
        light_keys.insert(light_keys.end(), {"nodes", "shadows", "mirrored"});
        if (kind == LightKind::area) light_keys.insert(light_keys.end(), {"shape", "portal"});
        if (kind == LightKind::point || kind == LightKind::spot)
            light_keys.insert(light_keys.end(), {"soft_falloff", "profile"});
        if (kind == LightKind::spot) light_keys.emplace_back("rim");
    }
    switch (type) {
        case NodeType::point:
        case NodeType::spot:
        case NodeType::area:
        case NodeType::sun:
        case NodeType::group: json.allow_keys(light_keys, std::span(keys).first(keys.size() - 1)); break;
        case NodeType::sphere: json.allow_keys({"center", "radius", "attributes"}, keys); break;
        case NodeType::quad: json.allow_keys({"vertices", "attributes", "subdivision"}, keys); break;
        case NodeType::box: json.allow_keys({"size", "bevel", "attributes", "subdivision"}, keys); break;
        case NodeType::cylinder: json.allow_keys({"radius", "height", "attributes", "subdivision"}, keys); break;
        case NodeType::obj: json.allow_keys({"file", "auto_fit", "frames", "attributes", "subdivision"}, keys); break;
        case NodeType::mesh:
            json.allow_keys({"mesh", "file", "keyframes", "smooth", "materials", "attributes", "subdivision"}, keys);
            break;
        case NodeType::curves:
            json.allow_keys({"points", "file", "keyframes", "radius", "materials", "attributes", "basis", "shape"},
                            keys);
            break;
        case NodeType::points:
            json.allow_keys({"points", "file", "keyframes", "radius", "materials", "attributes", "inside"}, keys);
            break;
        case NodeType::text:
            json.allow_keys(
                {"text", "font", "size", "extrude", "bevel", "align", "line_spacing", "attributes", "subdivision"},
                keys);
            break;
        case NodeType::instances: json.allow_keys({"file", "of"}, std::span(keys).first(keys.size() - 1)); break;
        case NodeType::usd:
            json.allow_keys({"file", "prim", "variants", "purposes", "speed", "auto_fit", "materials", "light_scale",
                             "subdivision"},
                            keys);
            break;
        case NodeType::gltf:
            json.allow_keys({"file", "animation", "speed", "loop", "auto_fit", "materials", "light_scale", "variant",
                             "subdivision"},
                            keys);
            break;
    }
    if (const std::optional<JsonCursor> medium = find_medium_name(json, "inside_medium");
        medium && (type == NodeType::group || type == NodeType::quad || type == NodeType::instances ||
                   type == NodeType::usd || type == NodeType::curves || type == NodeType::points || light_kind(type)))
        medium->fail("only a closed shape can hold a medium: a sphere, box, cylinder, text, obj, gltf or mesh");
    return type;
}

/// `kind` is what is named, and `section` the key that lists such things.
std::uint32_t look_up(const JsonCursor& json, const SceneNames::Map& names, std::string_view kind,
                      std::string_view section) {
    const std::string_view name = json.string();
    if (const auto found = names.find(name); found != names.end()) return found->second;
    std::vector<std::string_view> known;
    for (const auto& entry : names) known.emplace_back(entry.first);
    json.fail(fmt::format(R"(no {} is named "{}"; {})", kind, name,
                          known.empty() ? fmt::format(R"(add it under "{}")", section) : suggest(name, known)));
}

MeshPointer read_quad(const JsonCursor& json) {
    std::array<Vec3d, 4> vertices;
    std::ranges::transform(json.at("vertices").items(4, "points"), vertices.begin(),
                           [](const JsonCursor& point) { return point.vec3(); });
    return std::make_shared<const Mesh>(make_quad(vertices));
}

}  // namespace

GraphReader::GraphReader(const ReadContext& reading, SceneBuilder& builder)
    : reading_(reading), builder_(builder), models_(reading.assets, builder) {
    builder_.add_material(default_material);
    builder_.add_material({.opacity = {}});
}

SceneNames GraphReader::add_named(const JsonCursor& file) {
    SceneNames names;
    if (const std::optional<JsonCursor> materials = file.find("materials")) {
        for (const JsonCursor& json : materials->members()) {
            Material material = read_material(json, reading_);
            material.name = json.key();
            names.materials.emplace(json.key(), builder_.add_material(std::move(material), json.place()));
        }
    }
    // Skewer writes null, "" or an empty list for none.
    if (const std::optional<JsonCursor> media = file.find("media");
        media && (media->is_array()    ? media->size() > 0
                  : media->is_string() ? !media->string().empty()
                                       : !media->is_null())) {
        for (const JsonCursor& json : media->members())
            names.media.emplace(json.key(), builder_.add_medium(read_medium(json, reading_), json.place()));
    }
    return names;
}

void GraphReader::add_atmosphere(const JsonCursor& file, const SceneNames& names) {
    builder_.set_atmosphere_margin(file.number("atmosphere_margin", 0, NumberRange::not_negative()));
    if (const std::optional<JsonCursor> name = find_medium_name(file, "atmosphere"))
        builder_.add_volume({look_up(*name, names.media, "medium", "media"), Volume::Extent::scene}, no_node,
                            name->place());
}

void GraphReader::read_volume(const JsonCursor& json, const Inherited& own, Pattern& pattern) {
    // What is outside a shape follows from the shapes around it, so this is only checked.
    if (const std::optional<JsonCursor> outside = find_medium_name(json, "outside_medium"))
        look_up(*outside, names_->media, "medium", "media");
    const std::optional<JsonCursor> name = find_medium_name(json, "inside_medium");
    if (!name) return;
    pattern.volume = {.medium = name->is_object() ? builder_.add_medium(read_medium(*name, reading_), name->place())
                                                  : look_up(*name, names_->media, "medium", "media"),
                      .visible = own.visible,
                      .unseen_by = own.rules ? own.rules->unseen_by : 0};
    const Medium& medium = builder_.medium(pattern.volume->medium);
    Object* object = std::get_if<Object>(&pattern.holds);
    if (!medium.grid || object == nullptr || !std::holds_alternative<Sphere>(object->shape) || json.has("radius"))
        return;
    object->shape = ball_around_grid(medium);
    if (object->material == null_material) pattern.volume->extent = Volume::Extent::grid;
}

void GraphReader::add_graph(const JsonCursor& file, const SceneNames& names, bool visible) {
    names_ = &names;
    if (const std::optional<JsonCursor> graph = file.find("graph")) {
        builder_.make_room(count_nodes(*graph, reading_.assets), graph->place());
        for (const JsonCursor& node : graph->items()) add_pattern(read_node(node, {visible}), builder_);
    }
}

Pattern GraphReader::read_node(const JsonCursor& json, const Inherited& above) {
    throw_if_cancelled();
    const NodeType type = read_node_type(json, stage_ != nullptr);
    const std::optional<JsonCursor> transform = json.find("transform");
    Pattern pattern{
        .delay = json.number("delay", 0), .place = json.place(), .transform_place = transform.value_or(json).place()};
    if (const std::optional<JsonCursor> name = json.find("name")) pattern.node.name = name->string();
    if (transform) read_transform(*transform, pattern.node);
    if (const std::optional<JsonCursor> present = json.find("present"))
        pattern.node.present = read_presence(*present, reading_);
    if (const std::optional<JsonCursor> repeat = json.find("repeat")) pattern.repeat = read_repeat(*repeat);
    const Inherited own = read_rules(json, above);

    if (const std::optional<LightKind> kind = light_kind(type)) {
        apply_rules(json, own, pattern.holds.emplace<Light>(read_light(json, *kind, reading_)));
    } else if (type == NodeType::gltf) {
        pattern.holds = PrefabUse{&models_.read(json, [this](const JsonCursor& name) { return find_material(name); }),
                                  own.visible, own.rules, read_subdivision(json, true)};
    } else if (type == NodeType::usd) {
        read_stage(json, own, pattern);
    } else if (type == NodeType::instances) {
        read_instances(json, own, pattern);
    } else if (type != NodeType::group) {
        Object object{.material = named_material(json).value_or(grey_material),
                      .visible = own.visible,
                      .attributes = read_object_attributes(json),
                      .rules = own.rules,
                      .subdivision = read_subdivision(json, type != NodeType::obj && type != NodeType::mesh)};
        if (type == NodeType::sphere)
            object.shape = Sphere{json.vec3("center", {}), json.number("radius", 1, NumberRange::any())};
        if (type == NodeType::quad) object.shape = read_quad(json);
        if (type == NodeType::box) object.shape = read_box(json);
        if (type == NodeType::cylinder) object.shape = read_cylinder(json);
        if (type == NodeType::obj) read_model(json, object);
        if (type == NodeType::mesh) read_mesh_node(json, read_slots(json, object), reading_, object);
        if (type == NodeType::curves || type == NodeType::points)
            object.shape = read_curves_node(json, type == NodeType::points, read_slots(json, object), reading_);
        if (type == NodeType::text) object.shape = read_text_node(json, reading_.assets);
        if (type == NodeType::sphere && builder_.material(object.material).displacement)
            json.warn(
                R"(only a mesh can be displaced, so this shape keeps its form; set "displacement_method" to "bump")");
        pattern.holds = std::move(object);
    }
    read_volume(json, own, pattern);
    if (stage_ != nullptr) read_stage_keys(json, own, pattern);
    if (const std::optional<JsonCursor> children = json.find("children")) {
        for (const JsonCursor& child : children->items()) pattern.children.push_back(read_node(child, own));
    }
    return pattern;
}

void GraphReader::read_instances(const JsonCursor& json, const Inherited& own, Pattern& pattern) {
    for (const JsonCursor& node : json.at("of").items()) pattern.prototypes.push_back(read_node(node, own));
    if (pattern.prototypes.empty()) json.at("of").fail("needs at least one node to copy");
    const JsonCursor file = json.at("file");
    const ArraySet arrays = reading_.assets.arrays(file);
    file.blaming([&] {
        const Instancer& instancer =
            pattern.instancer.emplace(read_instancer(arrays, pattern.prototypes.size(), reading_.timeline));
        add_instance_attributes(arrays, instancer.count, pattern.prototypes);
    });
}

std::size_t GraphReader::read_slots(const JsonCursor& json, Object& object) {
    const std::optional<JsonCursor> list = json.find("materials");
    if (!list) return 0;
    if (json.has("material")) list->fail("material and materials exclude each other; keep one of the two");
    std::vector<std::uint32_t> slots;
    for (const JsonCursor& name : list->items()) slots.push_back(find_material(name).value_or(grey_material));
    if (slots.empty()) list->fail("needs at least one name");
    // An object's materials must follow each other, so they are copied.
    std::uint32_t& first = first_slots_.try_emplace(slots, no_index).first->second;
    for (std::size_t i = 0, count = first == no_index ? slots.size() : 0; i < count; ++i)
        first = min(first, builder_.add_material(builder_.material(slots[i]), list->place()));
    object.material = first;
    object.uses_material_slots = true;
    return slots.size();
}

MeshPointer GraphReader::read_box(const JsonCursor& json) {
    const Vec3d size = json.has("size") ? json.at("size").number_or_vec3(NumberRange::positive()) : Vec3d::all(1);
    const double bevel = json.number("bevel", 0, NumberRange::not_negative());
    if (bevel > min_of(size) / 2)
        json.at("bevel").fail(fmt::format("must be at most {}, which is half of the shortest side", min_of(size) / 2));
    MeshPointer& mesh = boxes_[{size.x, size.y, size.z, bevel}];
    if (!mesh) mesh = std::make_shared<const Mesh>(make_box(size, bevel));
    return mesh;
}

MeshPointer GraphReader::read_cylinder(const JsonCursor& json) {
    const double radius = json.number("radius", 0.5, NumberRange::positive()),
                 height = json.number("height", 1, NumberRange::positive());
    MeshPointer& mesh = cylinders_[{radius, height}];
    if (!mesh) mesh = std::make_shared<const Mesh>(make_cylinder(radius, height));
    return mesh;
}

void GraphReader::read_transform(const JsonCursor& json, NodeSetup& node) {
    allow_fields(json, {"keyframes", "rotation_path", "loop", "bounce", "spring", "gate", "follow", "aim"},
                 pose_fields);
    read_animated_values(json, pose_fields, node.animated_values(), reading_);
    if (const std::optional<JsonCursor> follow = json.find("follow"))
        node.follow = read_follow(*follow, sets_field(json, "translate"), reading_);
    if (const std::optional<JsonCursor> aim = json.find("aim"))
        node.aim = read_aim(*aim, sets_field(json, "rotate"), reading_);
}

std::optional<std::uint32_t> GraphReader::named_material(const JsonCursor& node) const {
    const std::optional<JsonCursor> json = node.find("material");
    return json ? find_material(*json) : std::nullopt;
}

std::optional<std::uint32_t> GraphReader::find_material(const JsonCursor& json) const {
    if (json.is_null()) return std::nullopt;
    const std::string_view name = json.string();
    if (!names_->materials.contains(name) && (same_word(name, "null") || same_word(name, "none"))) return null_material;
    return look_up(json, names_->materials, "material", "materials");
}

const SequenceModel& GraphReader::read_sequence(const JsonCursor& json, bool auto_fit) {
    SequenceModel& sequence =
        sequences_[{json.at("file").path().lexically_normal(), std::string(json.at("frames").string()), auto_fit}];
    if (!sequence.deformation) sequence = read_mesh_sequence(json, auto_fit, reading_);
    return sequence;
}

void GraphReader::read_model(const JsonCursor& json, Object& object) {
    const bool auto_fit = json.boolean("auto_fit", true);
    const SequenceModel* sequence = is_mesh_sequence(json) ? &read_sequence(json, auto_fit) : nullptr;
    const Assets::Model& model =
        sequence != nullptr ? sequence->model : reading_.assets.model(json.at("file"), auto_fit);
    if (sequence != nullptr) object.deformation = sequence->deformation;
    object.shape = model.meshes[auto_fit ? 1 : 0];
    if (named_material(json)) return;
    std::uint32_t& first = first_materials_.try_emplace(&model, no_index).first->second;
    if (first == no_index) {
        const JsonCursor file = json.at("file");
        for (Material& material : file.blaming([&] { return reading_.assets.own_materials(model); }))
            first = min(first, builder_.add_material(std::move(material), file.place()));
    }
    object.material = first;
    object.uses_material_slots = true;
}

}  // namespace smear
