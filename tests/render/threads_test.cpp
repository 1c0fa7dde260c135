// What threads share, driven by plain threads so that ThreadSanitizer can follow it: see `stage_threads` in .ci/run.

#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <cstring>
#include <latch>
#include <thread>

#include "animation/baked_path.hpp"
#include "render/renderer.hpp"
#include "render/tile_tracer.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

class Threads : public testing::Test {
protected:
    static constexpr int thread_count = 4;

    /// Calls `work` with 0, 1, 2 and 3, all at once.
    static void together(const std::function<void(int)>& work) {
        std::latch start(thread_count);
        std::array<std::jthread, thread_count> threads;
        for (int i = 0; i < thread_count; ++i) {
            threads[i] = std::jthread([&, i] {
                start.arrive_and_wait();
                work(i);
            });
        }
    }

    /// A ball that lags behind a swinging target, and a card that turns through many keys within the shutter.
    static Scene moving_scene() {
        std::string keys = R"({"time": 0})";
        for (int i = 1; i <= 20; ++i) keys += fmt::format(R"(, {{"time": {}, "rotate": [0, 0, {}]}})", i / 20.0, i * i);
        return load_scene_text(fmt::format(R"({{{}, "shutter_close": 1}}, {}, "environment": {{"color": 1}}, "graph": [
            {{"name": "card", {}, "transform": {{"scale": 0.4, "keyframes": [{}]}}}},
            {{"type": "sphere", "radius": 0.2, "transform": {{"follow": {{"target": "card", "half_life": 0.1}}, "translate": [1, 0, 0]}}}}]}})",
                                           flat_camera, render_block(8, 12, R"("max_depth": 2, "enable_deep": true)"),
                                           unit_card, keys))
            .whole;
    }

private:
    /// The sanitizer cannot see oneTBB's locks, and would take what its workers do for races. So it gets none.
    tbb::global_control no_workers_{tbb::global_control::max_allowed_parallelism, 1};
};

TEST_F(Threads, FitPosesOnDemandAsOneThreadDoes) {
    constexpr int times = 200;
    const Scene scene = moving_scene();
    const PreparedScene prepared(scene, {});
    const auto poses_of = [](const PosePath& path) {
        std::vector<decltype(path.at(0))> poses(times);
        for (int i = 0; i < times; ++i) poses[i] = path.at(static_cast<float>(i) / times);
        std::vector<std::uint32_t> bits(times * sizeof poses[0] / sizeof(std::uint32_t));
        std::memcpy(bits.data(), poses.data(), times * sizeof poses[0]);
        return bits;
    };
    const auto alone = poses_of(PosePath(*prepared.movers()[0], {0, 1}, PosePath::Fit::on_demand));
    for (int trial = 0; trial < 5; ++trial) {
        const PosePath shared(*prepared.movers()[0], {0, 1}, PosePath::Fit::on_demand);
        together([&](int) { EXPECT_TRUE(poses_of(shared) == alone); });
    }
}

TEST_F(Threads, BakeEachStepOfAPathOnce) {
    constexpr std::size_t steps = 20'000;
    std::size_t sum = 0;
    const BakedPath<std::size_t> path([&](std::size_t step) { return sum += step; });
    together([&](int thread) {
        for (std::size_t step = 0; step < steps; step += 1 + thread) ASSERT_EQ(path[step], step * (step + 1) / 2);
    });
}

TEST_F(Threads, ObeyOnlyTheirOwnStopToken) {
    StopToken first, second;
    std::latch stopped(1);
    together([&](int thread) {
        const StopScope scope(thread < 2 ? first : second);
        if (thread == 3) {
            first.request_stop();
            stopped.count_down();
        }
        while (thread < 2 && !StopScope::stop_requested()) std::this_thread::yield();
        stopped.wait();
        if (thread < 2) {
            EXPECT_THROW(throw_if_cancelled(), Cancelled);
        } else {
            EXPECT_NO_THROW(throw_if_cancelled());
        }
    });
}

TEST_F(Threads, ShareAFilmAndItsProgress) {
    Scene scene = moving_scene();
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        // These two take frames of their own.
        if (row != row_of_pass("sharp") && row != row_of_pass("occlusion")) scene.settings.passes.add(row);
    }
    const RenderSettings& settings = scene.settings;
    const FrameRequest request{settings};
    const PreparedScene prepared(scene, {});
    const Frame frame(prepared, scene.timeline.shutter(0));
    const PixelRect area{0, 0, settings.width, settings.height};
    Film film(scene, settings, 0, area);
    std::vector<std::uint64_t> heard;
    TileTracer tracer(frame, request, film, [&](const FrameStats& stats) { heard.push_back(stats.samples); });
    together([&](int thread) {
        Worker worker;
        for (int y = thread; y < area.height; y += thread_count) {
            tracer.add_samples(worker, {0, y, area.width, 1}, settings.max_samples, nullptr);
            tracer.add_central_samples(worker, {0, y, area.width, 1});
        }
    });
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_EQ(heard.back(), 8 * 8 * 12U);
    EXPECT_TRUE(same_pixels(film.develop(area), render_scene(scene)));
}

}  // namespace
}  // namespace smear
