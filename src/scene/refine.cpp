#include "scene/refine.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "base/fingerprint.hpp"
#include "base/place.hpp"
#include "modeling/displacement.hpp"
#include "scene/dicing_views.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

/// Beyond this many objects on one mesh, all are displaced as the first is, since each would need a mesh of its own.
constexpr std::size_t most_displaced_apart = 256;

template <class Test>
bool any_displacement(std::span<const Material> materials, const Test& test) {
    return std::ranges::any_of(materials,
                               [&](const Material& own) { return own.displacement && test(*own.displacement); });
}

bool reads_place(const Program& program) {
    return std::ranges::any_of(program.sources, [](const GraphSource& source) {
        return source.kind == SourceKind::object_matrix && source.index == 3;
    });
}

/// All that makes one object's refined meshes. It outlasts the builder, since a sequence refines each key when a frame
/// needs it.
class Refiner {
public:
    Refiner(const Scene& scene, std::span<const std::uint32_t> numbers, std::span<const Material> materials)
        : rig_(scene.rig),
          object_(scene.objects[numbers.front()]),
          displaced_{{materials.begin(), materials.end()},
                     {},
                     scene.timeline.shutter(scene.timeline.first_frame).span().at(0.5),
                     object_.attributes,
                     object_.instance,
                     numbers.front()},
          displaces_(any_displacement(materials, [](const Program&) { return true; })) {
        const Subdivision* subdivision = object_.subdivision.get();
        if (subdivision != nullptr && subdivision->edge_length > 0)
            target_.at = [length = static_cast<float>(subdivision->edge_length)](const Vec3d&) { return length; };
        if (subdivision != nullptr && subdivision->edge_pixels > 0) {
            const DicingViews views(scene, numbers, *std::get<MeshPointer>(object_.shape));
            target_ = views.target(subdivision->edge_pixels);
            views_digest_ = views.digest();
        }
    }

    [[nodiscard]] double first_time() const { return displaced_.time; }
    [[nodiscard]] bool varies() const {
        return any_displacement(displaced_.materials, [&](const Program& program) {
            return program.varies || (reads_place(program) && rig_->is_animated(object_.node));
        });
    }

    [[nodiscard]] std::uint64_t digest() const {
        Fingerprint digest;
        const auto add = [&](const auto&... values) {
            (digest.add({reinterpret_cast<const char*>(&values), sizeof values}), ...);
        };
        if (const Subdivision* own = object_.subdivision.get())
            add(own->level, own->edge_pixels, own->edge_length, own->is_linear, own->keeps_corners, own->crease_angle,
                own->welds, views_digest_);
        const Affine matrix = rig_->world_matrix(object_.node, first_time());
        for (const Material& material : displaced_.materials) {
            add(material.bumps_displacement, material.graph ? material.graph->surface.program.source_kinds : 0,
                material.graph ? material.graph->opacity.program.source_kinds : 0,
                material.graph ? material.graph->aov_program.source_kinds : 0);
            if (const Program* program = material.displacement.get()) {
                add(program->digest, matrix.columns, reads_place(*program) ? matrix.translation : Vec3d{});
                for (const GraphImage& image : program->images)
                    add(std::bit_cast<std::uintptr_t>(image.texture.bitmap.get()));
                // What the digest of a program leaves out makes each scene's a new one.
                if (program->varies || program->reads(SourceKind::object_attribute))
                    add(std::bit_cast<std::uintptr_t>(program), displaced_.number);
            }
        }
        return digest.value();
    }

    /// `first` is the mesh that `pose` is another pose of, or the same. One thread at a time may call it.
    Mesh refined(const MeshPointer& first, const Mesh& pose, double time) {
        Mesh mesh = pose;
        add_rest_coordinates(mesh, *first, displaced_.materials);
        const Subdivision* subdivision = mesh.triangles.empty() ? nullptr : object_.subdivision.get();
        // The caller may hold a lock, which a task that this thread took on meanwhile could ask for.
        tbb::this_task_arena::isolate([&] {
            if (subdivision != nullptr) mesh = subdivider_for(first).apply(mesh);
            displaced_.world_from_object = rig_->world_matrix(object_.node, time);
            DisplacedObject now = displaced_;
            now.time = time;
            if (displaces_) displace(mesh, now, subdivision != nullptr && subdivision->welds);
        });
        return mesh;
    }

private:
    const Subdivider& subdivider_for(const MeshPointer& first) {
        if (subdivided_ == first) return *subdivider_;
        Mesh cage = *first;
        add_rest_coordinates(cage, *first, displaced_.materials);
        Place(object_.subdivision->place).blaming("", [&] {
            subdivider_ = std::make_unique<Subdivider>(cage, *object_.subdivision, target_);
        });
        subdivided_ = first;
        return *subdivider_;
    }

    std::shared_ptr<const Rig> rig_;
    Object object_;
    DisplacedObject displaced_;
    bool displaces_;
    EdgeTarget target_;
    std::uint64_t views_digest_ = 0;
    MeshPointer subdivided_;
    std::unique_ptr<Subdivider> subdivider_;
};

/// The start, the middle and the end of each shutter.
std::vector<double> shutter_times(const Timeline& timeline) {
    std::vector<double> times;
    for (int frame = timeline.first_frame; frame <= timeline.last_frame(); ++frame) {
        for (const double share : {0.0, 0.5, 1.0}) times.push_back(timeline.shutter(frame).span().at(share));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

std::shared_ptr<const MeshSequence> refined_sequence(const std::shared_ptr<Refiner>& refiner, const Object& object,
                                                     const Timeline& timeline) {
    if (const std::shared_ptr<const MeshSequence> source =
            object.deformation ? object.deformation->sequence : nullptr) {
        auto load = [refiner, source, delay = object.deformation->delay, run = source->times().size(),
                     first = MeshPointer()](std::size_t key) mutable {
            if (const std::size_t own = source->run_starts()[key]; std::exchange(run, own) != own)
                first = source->mesh(own);
            return refiner->refined(first, *source->mesh(key), source->times()[key] + delay);
        };
        return std::make_shared<const MeshSequence>(source->times(), source->run_starts(), std::move(load));
    }
    const std::vector<double> times = shutter_times(timeline);
    return std::make_shared<const MeshSequence>(
        times, std::vector<std::size_t>(times.size()),
        [refiner, times, mesh = std::get<MeshPointer>(object.shape)](std::size_t key) {
            return refiner->refined(mesh, *mesh, times[key]);
        });
}

class SceneRefiner {
public:
    SceneRefiner(Scene& scene, RefinedMeshes& known, std::vector<std::string>* warnings)
        : scene_(scene), known_(known), warnings_(warnings) {}

    void run() {
        std::erase_if(known_, [](const auto& entry) { return entry.second->result.expired(); });
        const bool any_displaces = any_displacement(scene_.materials, [](const Program&) { return true; });
        using Key =
            std::tuple<const Mesh*, const MeshSequence*, double, std::size_t, const Subdivision*, std::uint32_t, bool>;
        std::map<Key, std::size_t> numbers;
        std::vector<std::vector<std::uint32_t>> groups;
        for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
            Object& object = scene_.objects[number];
            if (!(any_displaces || object.subdivision || object.refined_from) || !needs_refining(object)) continue;
            const Deformation plain, &moving = object.deformation ? *object.deformation : plain;
            const Key key{std::get<MeshPointer>(object.shape).get(),
                          moving.sequence.get(),
                          moving.sequence ? moving.delay : 0,
                          moving.joints.size() + moving.weights.size(),
                          object.subdivision.get(),
                          object.material,
                          object.uses_material_slots};
            const auto [entry, is_new] = numbers.try_emplace(key, groups.size());
            if (is_new) groups.emplace_back();
            groups[entry->second].push_back(number);
        }
        for (const std::vector<std::uint32_t>& group : groups) {
            const bool differ = group.size() <= most_displaced_apart &&
                                any_displacement(materials_of(scene_.objects[group.front()]), [](const Program& own) {
                                    return reads_place(own) || own.reads(SourceKind::object_attribute);
                                });
            for (std::size_t i = 0; i < (differ ? group.size() : 1); ++i)
                refine(differ ? std::span(group).subspan(i, 1) : group);
        }
    }

private:
    std::span<const Material> materials_of(const Object& object) {
        const std::span slots = object.material_slots();
        const auto [last, is_new] = last_slots_.try_emplace(slots.data());
        if (is_new && !slots.empty()) last->second = std::ranges::max(slots);
        return std::span(scene_.materials).subspan(object.material, last->second + 1);
    }

    std::vector<std::shared_ptr<const Program>> displacements_of(const Object& object) {
        std::vector<std::shared_ptr<const Program>> programs;
        for (const Material& material : materials_of(object)) programs.push_back(material.displacement);
        return programs;
    }

    /// If an edit has outdated its refined mesh, this gives it back its own.
    bool needs_refining(Object& object) {
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        if (mesh == nullptr) return false;
        if (const std::shared_ptr<const RefinedFrom> from = object.refined_from; from && from->result.lock() == *mesh) {
            if (from->displacements == displacements_of(object) && from->subdivision == object.subdivision)
                return false;
            object.shape = from->mesh;
            if (object.deformation && object.deformation->sequence) object.deformation = from->deformation;
        }
        object.refined_from = nullptr;
        return object.subdivision || any_displacement(materials_of(object), [](const Program&) { return true; });
    }

    void refine(std::span<const std::uint32_t> numbers) {
        const Object first = scene_.objects[numbers.front()];
        const auto& source = std::get<MeshPointer>(first.shape);
        const auto refiner = std::make_shared<Refiner>(scene_, numbers, materials_of(first));
        RefinedFrom from{source, first.deformation, displacements_of(first), first.subdivision, refiner->digest()};
        std::shared_ptr<const Deformation> sequence;
        MeshPointer mesh;
        if (first.deformation ? first.deformation->sequence != nullptr : refiner->varies()) {
            sequence = std::make_shared<const Deformation>(
                Deformation{.sequence = refined_sequence(refiner, first, scene_.timeline),
                            .delay = first.deformation ? first.deformation->delay : 0});
            mesh = sequence->sequence->mesh(0);
        } else if (const auto known = known_.find({source.get(), from.digest}); known != known_.end()) {
            mesh = known->second->result.lock();
        }
        if (!mesh) mesh = std::make_shared<const Mesh>(refiner->refined(source, *source, refiner->first_time()));
        if (!sequence && refiner->varies() && warnings_ != nullptr)
            warnings_->push_back(fmt::format(
                R"(the displacement of the skinned or morphed mesh "{}" changes in time; that of the first frame stands in)",
                scene_.rig->setup(first.node).name));
        from.result = mesh;
        const auto shared = std::make_shared<const RefinedFrom>(std::move(from));
        if (!sequence) known_[{source.get(), shared->digest}] = shared;
        for (const std::uint32_t number : numbers) {
            Object& object = scene_.objects[number];
            object.shape = mesh;
            object.refined_from = shared;
            if (sequence) object.deformation = sequence;
        }
    }

    Scene& scene_;
    RefinedMeshes& known_;
    std::vector<std::string>* warnings_;
    std::map<const std::uint32_t*, std::uint32_t> last_slots_;
};

}  // namespace

void refine_meshes(Scene& scene, RefinedMeshes& known, std::vector<std::string>* warnings) {
    SceneRefiner(scene, known, warnings).run();
}

}  // namespace smear
