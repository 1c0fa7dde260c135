#include "render/renderer.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <future>
#include <latch>
#include <set>

#include "compile/prepared_scene.hpp"
#include "render/arena.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

Scene scene_with_every_pass() {
    Scene scene = load_scene(SMEAR_SOURCE_DIR "/scenes/courtyard.json").whole;
    scene.settings.width = 31;
    scene.settings.height = 18;
    scene.settings.max_samples = 27;
    scene.settings.min_samples = scene.settings.adaptive_step = 5;
    scene.settings.passes = Passes::all();
    scene.settings.deep = true;
    return scene;
}

void expect_same_frame(const RenderedFrame& found, const RenderedFrame& expected) {
    EXPECT_TRUE(same_pixels(found.image, expected.image));
    EXPECT_EQ(found.image.metadata, expected.image.metadata);
    EXPECT_EQ(found.stats.samples, expected.stats.samples);
    const auto fields = [](const DeepSample& slab) { return std::tie(slab.color.x, slab.alpha, slab.z, slab.z_back); };
    EXPECT_TRUE(std::ranges::equal(found.deep->samples, expected.deep->samples, {}, fields, fields));
}

TEST(Progressive, StepsSnapshotsAndStopsDoNotChangeTheFrame) {
    const Scene scene = scene_with_every_pass();
    Renderer renderer(scene, 0);
    Random random(3);
    std::vector<FrameRequest> requests(3, {scene.settings, 2});
    requests[1].settings.noise_threshold = 0.2;
    requests[2].samples = {5, 30};
    for (FrameRequest& request : requests) {
        const RenderedFrame whole = renderer.render(request);
        std::vector<double> progress;
        request.on_progress = [&](double done) {
            progress.push_back(done);
            if (progress.size() % 3 == 1) renderer.stop_token().request_stop();
        };
        renderer.start(request);
        int stops = 0;
        for (bool wants_more = true; wants_more;) {
            for (const Channel& channel : renderer.snapshot().image.channels)
                ASSERT_TRUE(std::ranges::all_of(channel.values, [](float v) { return std::isfinite(v); }));
            try {
                wants_more = renderer.step(1 + random.below(7));
            } catch (const Cancelled&) {
                ++stops;
                renderer.stop_token().clear();
            }
        }
        renderer.stop_token().clear();
        EXPECT_GT(stops, 1);
        expect_same_frame(renderer.snapshot(), whole);
        EXPECT_LE(*std::ranges::max_element(progress), 1);
    }
}

TEST(Progressive, ASnapshotHasTheColourOfTheSamplesSoFar) {
    Scene scene = scene_with_every_pass();
    Renderer renderer(scene, 0);
    renderer.start({scene.settings});
    EXPECT_EQ(mean_of(renderer.snapshot().image, "A"), 0);
    EXPECT_TRUE(renderer.step(2) && renderer.step(3));
    const Image early = renderer.snapshot().image;
    scene.settings.max_samples = 5;
    EXPECT_EQ(values_of(early), values_of(render_scene(scene)));
    EXPECT_EQ(early.metadata.at("smear/sample_ranges"), "0..4");
}

TEST(Progressive, AFrameStoppedUnevenlyCannotBeMerged) {
    const Scene scene = scene_with_every_pass();
    Renderer renderer(scene, 1);
    const auto stop_past_half = [&](double done) {
        if (done > 0.5) renderer.stop_token().request_stop();
    };
    renderer.start({.settings = scene.settings, .on_progress = stop_past_half});
    renderer.step(1);
    EXPECT_THROW(renderer.step(), Cancelled);
    EXPECT_FALSE(renderer.snapshot().image.metadata.contains("smear/sample_ranges"));
}

TEST(Stopping, OneRendererLeavesAnotherRunningAndItselfUsable) {
    const Scene scene = scene_with_every_pass();
    Renderer stopped(scene, 0), other(scene, 0);
    std::promise<void> begun;
    std::once_flag once;
    FrameRequest endless{.settings = scene.settings,
                         .on_progress = [&](double) { std::call_once(once, [&] { begun.set_value(); }); }};
    endless.settings.max_samples = max_samples_per_pixel;
    std::future<RenderedFrame> running = std::async(std::launch::async, [&] { return stopped.render(endless); });
    begun.get_future().wait();
    const RenderedFrame beside =
        other.render({.settings = scene.settings, .on_progress = [&](double) { stopped.stop_token().request_stop(); }});
    EXPECT_THROW(running.get(), Cancelled);
    EXPECT_THROW(stopped.start({scene.settings}), Cancelled);
    stopped.stop_token().clear();
    expect_same_frame(stopped.render({scene.settings}), beside);
}

TEST(Stopping, AtAnyMomentOfTheSetupLeavesNothingHalfBuilt) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(80)));
    const Scene scene = load_scene(folder.write("s.json", scene_with(render_block(8, 2) + R"(,
        "environment": {"color": 1}, "graph": [{"type": "obj", "file": "lump.obj", "transform": {"scale": 3}}])")))
                            .whole;
    const Image expected = render_scene(scene);
    Random random(5);
    for (int trial = 0; trial < 6; ++trial) {
        Renderer renderer(scene, 0);
        std::future<void> setup = std::async(std::launch::async, [&] { renderer.start({scene.settings}); });
        setup.wait_for(std::chrono::microseconds(random.below(8000)));
        renderer.stop_token().request_stop();
        setup.wait();
        renderer.stop_token().clear();
        EXPECT_TRUE(same_pixels(renderer.render({scene.settings}).image, expected));
    }
}

/// How many of that many tasks, each on a thread of its own, find that they were asked to stop.
int tasks_told_to_stop(int tasks) {
    std::latch all_running(tasks);
    std::atomic<int> told = 0;
    tbb::parallel_for(0, tasks, [&](int) {
        all_running.arrive_and_wait();
        told += StopScope::stop_requested() ? 1 : 0;
    });
    return told;
}

TEST(Stopping, ReachesEveryThreadOfAnArenaAndNoneAfterIt) {
    const int threads = min(2, tbb::info::default_concurrency());
    for (int trial = 0; trial < 10; ++trial) {
        Arena arena(threads);
        arena.run([&] {
            EXPECT_EQ(tasks_told_to_stop(threads), 0);
            arena.stop_token().request_stop();
            EXPECT_EQ(tasks_told_to_stop(threads), threads);
            EXPECT_THROW(load_scene(SMEAR_SOURCE_DIR "/scenes/courtyard.json"), Cancelled);
        });
        if (trial % 2 == 0) {
            EXPECT_EQ(tasks_told_to_stop(threads), 0);
        }
    }
    EXPECT_EQ(tasks_told_to_stop(threads), 0);
}

TEST(Renderer, CountsTheSamplesThatItMadeBlack) {
    Scene scene =
        load_scene_text(scene_with(render_block(4, 3) + R"(, "environment": {"color": 1}, "graph": [])")).whole;
    scene.environment.map = std::make_shared<Bitmap>(Bitmap{1, 1, 3, std::vector<float>{3, -1, 3}});
    EXPECT_EQ(Renderer(scene, 0).render({scene.settings}).stats.scrubbed_samples, 4 * 4 * 3U);
}

// The camera flies with its subject from the origin to where a float's step is wider than a pixel, and a lamp stands
// still at each stop.
TEST(Renderer, MovesItsOriginWithTheCameraInMidSequence) {
    const std::array stops{0.0, 3e6, -5e7};
    std::string keys, cards;
    for (std::size_t i = 0; i < stops.size(); ++i) {
        keys +=
            fmt::format(R"({}{{"time": {}, "translate": [{}, 0, 0], "curve": "hold"}})", i > 0 ? "," : "", i, stops[i]);
        cards += fmt::format(R"(, {{{}, "material": "glow", "transform": {{"translate": [{}, 0, 0], "scale": 0.33}}}})",
                             unit_card, stops[i] - 0.4);
    }
    const Scene scene =
        load_scene_text(fmt::format(R"({{{}, "parent": "ship"}}, {}, "animation": {{"end": 3, "fps": 1}},
        "materials": {{"glow": {{"albedo": 0, "emission": 1}}}}, "graph": [{{"name": "ship", "transform": {{"keyframes": [{}]}},
            "children": [{{"type": "sphere", "center": [0.5, 0.2, 0], "radius": 0.2, "material": "glow"}}]}}{}]}})",
                                    flat_camera, render_block(20, 16, R"("lock_noise": true, "passes": ["depth"])"),
                                    keys, cards))
            .whole;
    std::set<double> origins;
    for (const double time : {0, 1, 2}) origins.insert(OriginChooser(scene).at(time).point.x);
    ASSERT_EQ(origins.size(), stops.size());

    const Image home = render_scene(scene);
    EXPECT_EQ(pixel_of(home, 6, 10), 1);
    EXPECT_EQ(pixel_of(home, 15, 7), 1);
    Renderer renderer(scene, 0);
    for (const int frame : {0, 1, 2, 1, 0}) {
        const Image image = renderer.render({scene.settings, frame}).image;
        EXPECT_LT(misplaced_share(values_of(image), values_of(home)), 0.005) << frame;
        EXPECT_NEAR(pixel_of(image, 6, 10, "Z"), 1, 1e-5) << frame;
    }
}

}  // namespace
}  // namespace smear
