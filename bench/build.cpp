#include <fmt/core.h>
#include <malloc.h>

#include <fstream>

#include "compile/frame.hpp"
#include "embree_scene.hpp"
#include "harness.hpp"
#include "scenes.hpp"
#include "studio/load_scene.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

double resident_bytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

void bench_large_mesh() {
    const Mesh mesh = make_lump(1119);
    const auto triangles = static_cast<double>(mesh.triangles.size());
    workshop().write("large.obj", obj_text(mesh));
    const std::string scene =
        outdoor_scene(R"("look_from": [0, 1, 4], "look_at": [0, 0.5, 0])", R"(, {"type": "obj", "file": "large.obj"})");
    report("5 million triangles: bytes each at the peak", run_render(scene, {"--spp", "1"}).peak_bytes / triangles,
           "the whole process", 0, 200);
    {
        ::malloc_trim(0);
        const double before = resident_bytes();
        const LoadedScene loaded = load_scene(workshop() / "scene.json");
        Renderer renderer(loaded.whole, 0);
        double during = 0;
        (void)renderer.render({loaded.whole.settings, 0, {}, SampleRange{0, 0}, 0, [&](double) {
                                   during = max(during, resident_bytes());
                               }});
        report("5 million triangles: bytes each while rendering", (during - before) / triangles, "resident", 0, 110);
    }
    RTCDevice device = rtcNewDevice(nullptr);
    const std::vector<double> seconds =
        best_seconds({[&] { const Blas tree(mesh); },
                      [&] { rtcReleaseScene(embree_mesh(device, mesh, RTC_BUILD_QUALITY_MEDIUM)); }});
    rtcReleaseDevice(device);
    report("5 million triangles: build time over Embree's", seconds[0] / seconds[1],
           fmt::format("{:.2f} against {:.2f} s at its default quality", seconds[0], seconds[1]), 0, 1.5);
}

}  // namespace

void bench_build() {
    bench_large_mesh();
    const LoadedScene loaded = load_scene(workshop().write("scene.json", herd_scene(100'000, 1.0 / 48)));
    const PreparedScene prepared(loaded.whole, {});
    report("100,000 animated instances: seconds a frame",
           best_seconds({[&] { const Frame frame(prepared, loaded.whole.timeline.shutter(0)); }})[0], "", 0, 0.3);
}

}  // namespace smear
