#include "loader/read_sequence.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <set>

#include "formats/other_models.hpp"
#include "loader/numbered_files.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

/// What it takes to read one file of a sequence again.
struct SequenceFile {
    std::filesystem::path path;
    std::uint64_t digest = 0;
    /// Those of its run; null for the first of a run.
    std::shared_ptr<const Triangulation> triangulation;
    /// Where each of its own slots is among those of the whole sequence.
    std::vector<std::uint32_t> slots;
};

Mesh finished_mesh(Mesh mesh, const SequenceFile& file, const std::optional<Box3d>& fitted) {
    if (fitted) fit_to_unit_cube(mesh, *fitted);
    if (mesh.material_slots.empty() && !file.slots.empty() && file.slots[0] != 0)
        mesh.material_slots.resize(mesh.triangles.size());
    for (std::uint32_t& slot : mesh.material_slots) slot = file.slots[slot];
    return mesh;
}

Mesh reload(const SequenceFile& file, const std::optional<Box3d>& fitted) {
    const std::string bytes = read_again(file.path, file.digest);
    const Triangulation own;
    return finished_mesh(
        parse_obj_shape(
            bytes, file.path.string(), [](const std::string&) {}, file.triangulation ? *file.triangulation : own)
            .file.mesh,
        file, fitted);
}

/// Goes through a sequence's files in order, a few at a time.
class SequenceScanner {
public:
    SequenceScanner(const JsonCursor& name, std::vector<SequenceFile>& files, Assets& assets)
        : name_(name), files_(files), assets_(assets) {
        model.file = files.front().path;
        const auto batch = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
        for (std::size_t first = 0; first < files.size(); first += batch) {
            std::vector<Parsed> parsed(min(batch, files.size() - first));
            name.blaming([&] { parse(first, parsed); });
            for (Parsed& one : parsed) note(one);
        }
    }

    Assets::Model model;
    Mesh first_mesh;
    std::vector<std::size_t> run_starts;

private:
    struct Parsed {
        std::string bytes;
        ObjShape shape;
        std::vector<std::string> warnings;
    };

    void parse(std::size_t first, std::span<Parsed> parsed) {
        for (std::size_t i = 0; i < parsed.size(); ++i) parsed[i].bytes = assets_.read(files_[first + i].path);
        tbb::parallel_for(std::size_t{0}, parsed.size(), [&](std::size_t i) {
            SequenceFile& file = files_[first + i];
            refuse_other_models(parsed[i].bytes, file.path);
            file.digest = digest_of(parsed[i].bytes);
            parsed[i].shape = parse_obj_shape(parsed[i].bytes, file.path.string(), [&](const std::string& warning) {
                parsed[i].warnings.push_back(warning);
            });
        });
    }

    void note(Parsed& parsed) {
        const std::size_t number = run_starts.size();
        SequenceFile& file = files_[number];
        ObjFile& obj = parsed.shape.file;
        // The files of a sequence are alike, so each warning is given only for the first file that has it.
        for (const std::string& warning : parsed.warnings) {
            if (causes_.insert(warning.substr(warning.rfind(": "))).second) name_.warn(warning);
        }
        for (const ObjSlot& slot : obj.slots) {
            const auto known = std::ranges::find_if(model.slots, [&](const ObjSlot& other) {
                return other.material == slot.material && other.has_colors == slot.has_colors;
            });
            file.slots.push_back(static_cast<std::uint32_t>(known - model.slots.begin()));
            if (known != model.slots.end()) continue;
            model.slots.push_back(slot);
            // Exporters write an MTL library for each frame, all with the same materials.
            for (const std::string& library : obj.libraries) {
                if (std::ranges::count(model.libraries, library) == 0) model.libraries.push_back(library);
            }
        }
        if (number > 0 && parsed.shape.topology == topology_) {
            run_starts.push_back(run_starts.back());
            file.triangulation = triangulation_;
            return;
        }
        if (number > 0 && run_starts.back() == 0)
            name_.warn(file.path.string() +
                       " has other faces than the file before it; at each such change the mesh holds its shape, and "
                       "does not blur");
        if (number == 0) first_mesh = std::move(obj.mesh);
        run_starts.push_back(number);
        topology_ = parsed.shape.topology;
        triangulation_ = std::make_shared<const Triangulation>(std::move(parsed.shape.triangulation));
    }

    JsonCursor name_;
    std::vector<SequenceFile>& files_;
    Assets& assets_;
    std::set<std::string> causes_;
    /// Of the latest run.
    std::uint64_t topology_ = 0;
    std::shared_ptr<const Triangulation> triangulation_;
};

}  // namespace

SequenceModel read_mesh_sequence(const JsonCursor& node, bool auto_fit, const ReadContext& reading) {
    auto [paths, times] = list_numbered_files(node, reading);
    std::vector<SequenceFile> files(paths.size());
    for (std::size_t i = 0; i < paths.size(); ++i) files[i].path = paths[i];
    SequenceScanner survey(node.at("file"), files, reading.assets);

    const std::optional<Box3d> fitted = auto_fit ? std::optional(bounds_of(survey.first_mesh)) : std::nullopt;
    survey.model.meshes[auto_fit ? 1 : 0] =
        std::make_shared<const Mesh>(finished_mesh(std::move(survey.first_mesh), files.front(), fitted));
    auto sequence = std::make_shared<const MeshSequence>(
        std::move(times), std::move(survey.run_starts),
        [files = std::move(files), fitted](std::size_t number) { return reload(files[number], fitted); });
    return {std::move(survey.model), std::make_shared<const Deformation>(Deformation{.sequence = std::move(sequence)})};
}

}  // namespace smear
