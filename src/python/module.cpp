// smear._native: the library's public classes, thinly bound. The package in python/smear checks types and shapes first.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "image/view_transform.hpp"
#include "python/channel_groups.hpp"
#include "python/guarded_call.hpp"
#include "smear/error.hpp"
#include "smear/image_file.hpp"
#include "smear/scene_file.hpp"

namespace smear {
namespace {

namespace nb = nanobind;

template <class Number>
using Numbers = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;
using Plane = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Size = std::optional<std::array<int, 2>>;
using Words = std::vector<std::string>;
using Folders = std::vector<std::filesystem::path>;
/// A `Display` as plain values, so that a frame can be pickled.
using DisplayValues = std::tuple<double, int, std::optional<std::array<float, 3>>, bool, std::string>;

/// A message may quote bytes of a file that are no UTF-8.
nb::object text_of(std::string_view bytes) {
    return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

template <class Number>
std::span<const Number> span_of(const Numbers<Number>& array) {
    return {array.data(), array.size()};
}

/// The array takes over the group's memory.
nb::object array_of(ChannelGroup& group, const Image& image) {
    auto* values = new std::vector<float>(std::move(group.values));
    const nb::capsule owner(values, [](void* held) noexcept { delete static_cast<std::vector<float>*>(held); });
    const std::array shape{static_cast<std::size_t>(image.height), static_cast<std::size_t>(image.width),
                           group.channels.size()};
    return nb::cast(nb::ndarray<nb::numpy, float>(values->data(), shape[2] > 1 ? 3 : 2, shape.data(), owner));
}

class BoundScene {
public:
    BoundScene(const std::function<SceneFile(const LoadOptions&)>& load, const Words& edits, const Folders& allowed) {
        guarded_call([&](const std::atomic<bool>* stop) {
            scene_ = std::make_unique<SceneFile>(load({edits, stop, allowed}));
        });
    }
    BoundScene(const BoundScene&) = delete;
    BoundScene& operator=(const BoundScene&) = delete;
    ~BoundScene() {
        // After a fork the worker threads are gone, and the renderer's destructor would wait for them forever. So it is
        // leaked.
        if (has_lost_threads()) static_cast<void>(scene_.release());
    }

    [[nodiscard]] const SceneFile& file() const { return *scene_; }

    /// The groups of channels as (name, channel names, array), and the metadata.
    nb::tuple render(int frame, FrameOptions options) {
        Image image;
        std::vector<ChannelGroup> groups;
        guarded_call([&](const std::atomic<bool>* stop) {
            const std::scoped_lock lock(mutex_);
            options.stop = stop;
            image = scene_->render(frame, options);
            groups = group_channels(image);
        });
        nb::list arrays;
        for (ChannelGroup& group : groups)
            arrays.append(nb::make_tuple(group.name, group.channels, array_of(group, image)));
        nb::dict metadata;
        for (const auto& [key, value] : image.metadata) metadata[text_of(key)] = text_of(value);
        return nb::make_tuple(arrays, metadata);
    }

private:
    std::unique_ptr<SceneFile> scene_;
    std::mutex mutex_;
};

nb::dict camera_fields(const Camera& camera) {
    nb::dict fields;
    fields["look_from"] = camera.look_from;
    fields["look_at"] = camera.look_at;
    fields["vup"] = camera.vup;
    fields["vfov"] = camera.vfov;
    fields["aperture_radius"] = camera.aperture_radius;
    fields["focus_distance"] = camera.focus_distance;
    if (camera.ortho_height) fields["ortho_height"] = *camera.ortho_height;
    fields["camera_from_world"] = camera.camera_from_world;
    fields["intrinsics"] = camera.intrinsics;
    return fields;
}

void write_planes(const std::filesystem::path& file, const std::vector<std::pair<std::string, Plane>>& planes,
                  const std::map<std::string, std::string>& metadata, const DisplayValues& display) {
    Image image{.metadata = metadata};
    for (const auto& [name, plane] : planes) {
        image.height = static_cast<int>(plane.shape(0));
        image.width = static_cast<int>(plane.shape(1));
        image.channels.push_back({name, {plane.data(), plane.data() + plane.size()}});
    }
    const auto& [exposure, tone_map, background, dither, view_text] = display;
    const nb::gil_scoped_release unlocked;
    write_image(
        file, image,
        {.display = {exposure, static_cast<ToneMap>(tone_map), background, dither, ViewTransform::of_text(view_text)}});
}

void bind_scene(nb::module_& module) {
    nb::class_<BoundScene>(module, "Scene")
        .def("__init__",
             [](BoundScene* self, const std::filesystem::path& file, const Words& edits, const Folders& allowed) {
                 new (self)
                     BoundScene([&](const LoadOptions& options) { return SceneFile(file, options); }, edits, allowed);
             })
        .def("__init__",
             [](BoundScene* self, std::string json, std::filesystem::path base, std::map<std::string, ArrayMesh> meshes,
                const Folders& allowed) {
                 const SceneText text{std::move(json), std::move(base), std::move(meshes)};
                 new (self) BoundScene([&](const LoadOptions& options) { return SceneFile::from_text(text, options); },
                                       {}, allowed);
             })
        .def("warnings",
             [](const BoundScene& scene) {
                 nb::list warnings;
                 for (const std::string& warning : scene.file().warnings()) warnings.append(text_of(warning));
                 return warnings;
             })
        .def("frames",
             [](const BoundScene& scene) {
                 return std::pair{scene.file().first_frame(), scene.file().frame_count()};
             })
        .def("display",
             [](const BoundScene& scene) {
                 const Display display = scene.file().display();
                 return DisplayValues{display.exposure_stops, static_cast<int>(display.tone_map), display.background,
                                      display.dither, display.view_transform ? display.view_transform->text() : ""};
             })
        .def("pose", [](const BoundScene& scene, const std::string& node,
                        double time) { return scene.file().pose(node, time); })
        .def(
            "camera",
            [](const BoundScene& scene, double time, Size size) {
                return camera_fields(scene.file().camera(time, size));
            },
            nb::arg(), nb::arg().none())
        .def(
            "render",
            [](BoundScene& scene, int frame, Size size, std::optional<int> samples, std::optional<std::uint64_t> seed,
               std::optional<Words> passes, std::optional<Denoise> denoise) {
                FrameOptions options{
                    .samples_per_pixel = samples, .seed = seed, .passes = std::move(passes), .denoise = denoise};
                if (size) std::tie(options.width, options.height) = std::pair{(*size)[0], (*size)[1]};
                return scene.render(frame, std::move(options));
            },
            nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none());
}

void translate_error(const std::exception_ptr& error, void* /*payload*/) {
    try {
        std::rethrow_exception(error);
    } catch (const InputError& input) {
        PyErr_SetObject(nb::module_::import_("smear._errors").attr("InputError").ptr(), text_of(input.what()).ptr());
    } catch (const OutputError& output) {
        PyErr_SetObject(PyExc_OSError, text_of(output.what()).ptr());
    }
}

}  // namespace
}  // namespace smear

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace smear;
    nb::register_exception_translator(translate_error);
    module.attr("version") = SMEAR_VERSION;
    nb::enum_<Denoise>(module, "Denoise")
        .value("off", Denoise::off)
        .value("frame", Denoise::frame)
        .value("film", Denoise::film);
    nb::class_<ArrayMesh>(module, "Mesh")
        .def("__init__", [](ArrayMesh* self, const Numbers<double>& points, const Numbers<std::int64_t>& faces,
                            const Numbers<double>& uvs, const Numbers<double>& times, bool smooth) {
            new (self) ArrayMesh({span_of(points), span_of(faces), span_of(uvs), span_of(times), smooth});
        });
    bind_scene(module);
    module.def("write", write_planes);
}
