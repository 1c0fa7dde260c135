#include <gtest/gtest.h>

#include <functional>
#include <thread>

#include "animation/motion.hpp"
#include "scene/rig.hpp"
#include "support/near.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

/// x is the time. It counts the questions that it is asked.
class CountedMotion : public Motion {
public:
    [[nodiscard]] Vec3d at(double time) const override { return counted(Vec3d{time, 0, 0}); }
    [[nodiscard]] double next_break(double /*time*/) const override { return counted(infinity); }
    [[nodiscard]] MotionBounds bounds(TimeSpan /*span*/) const override { return counted(MotionBounds{}); }
    [[nodiscard]] std::vector<double> key_times() const override { return {}; }

    mutable std::size_t questions = 0;

private:
    template <class Answer>
    Answer counted(const Answer& answer) const {
        ++questions;
        return answer;
    }
};

std::unique_ptr<Link> link_to(NodeId target, double half_life = 0) {
    return std::make_unique<Link>(Link{.target = target, .offset = {0, 1, 0}, .chase = {.half_life = half_life}});
}

using Joint = std::function<void(NodeSetup&, NodeId)>;

/// What a frame asks of each node of a chain, counted at the motions.
double questions_for(NodeId count, const Joint& join, bool deepest_first) {
    const auto motion = std::make_shared<CountedMotion>();
    std::vector<NodeSetup> nodes(count);
    for (NodeId node = 0; node < count; ++node) {
        nodes[node].translate = {{}, motion};
        if (node > 0) join(nodes[node], node - 1);
    }
    const Rig rig(std::move(nodes), {});
    for (NodeId i = 0; i < count; ++i) {
        const NodeId node = deepest_first ? count - 1 - i : i;
        EXPECT_GT(rig.next_break(node, 0), 0);
        EXPECT_TRUE(std::isfinite(rig.sweep(node, {0, 0.004}, 1).phase));
        for (const double time : {0.0, 0.0015, 0.004}) EXPECT_TRUE(is_finite(rig.world_matrix(node, time).translation));
    }
    return static_cast<double>(motion->questions);
}

TEST(RigGrowth, TenTimesTheNodesAreAtMostFifteenTimesTheWork) {
    const auto linked = [](double follow_lag, double aim_lag) {
        return [=](NodeSetup& node, NodeId last) {
            node.follow = link_to(last, follow_lag);
            node.aim = link_to(last, aim_lag);
        };
    };
    const std::vector<Joint> joints{linked(0, 0),
                                    linked(0.1, 0),
                                    linked(0, 0.1),
                                    [](NodeSetup& node, NodeId last) { node.parent = last; },
                                    [](NodeSetup& node, NodeId last) {
                                        node.parent = last;
                                        node.composition = Composition::matrix;
                                        node.aim = link_to(last / 2);
                                    },
                                    [](NodeSetup& node, NodeId last) { node.parent = last - last % 2; }};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        for (const bool deepest_first : {false, true})
            EXPECT_LE(questions_for(400, joints[i], deepest_first), 15 * questions_for(40, joints[i], deepest_first))
                << i;
    }
}

TEST(RigGrowth, ALongChainIsRightAtMoreTimesThanAreRemembered) {
    std::string nodes =
        R"({"name": "0", "transform": {"keyframes": [{"time": 0}, {"time": 1, "translate": [0, 0, 2]}]}})";
    for (int i = 1; i <= 400; ++i) {
        nodes += fmt::format(
            R"(, {{"name": "{0}", "transform": {{"follow": {{"target": "{1}", "offset": [1, 0, 0]}}, "aim": {{"target": "{1}"}}}}}})",
            i, i - 1);
    }
    const LoadedScene loaded = load_scene_text(scene_with(R"("graph": [)" + nodes + "]"));
    const Rig& rig = *loaded.whole.rig;
    for (int step = 0; step < 600; ++step) {
        const double time = step % 500 / 500.0;
        ASSERT_TRUE(is_near(rig.world_pose(400, time).apply({0, 0, 1}), {399, 0, 2 * time}));
    }
    EXPECT_EQ(rig.sweep(400, {0, 0.1}, 1).phase, rig.sweep(2, {0, 0.1}, 1).phase);
}

TEST(RigGrowth, AnswersDependOnNoEarlierQuestionOrRig) {
    Random random(8);
    for (int trial = 0; trial < 6; ++trial) {
        const std::string target = random_target(random), chain = random_chain(random, 30, R"("name": "n")");
        const LoadedScene loaded = load_scene_text(scene_with(fmt::format(R"("graph": [{}, {}])", target, chain)));
        const Rig& rig = *loaded.whole.rig;
        for (int question = 0; question < 40; ++question) {
            const NodeId node = random.below(31);
            const TimeSpan span{0.1 * random.below(2), 0.2 + 0.1 * random.below(2)};
            const auto answers = [&] {
                return std::tuple(rig.world_pose(node, span.end), rig.next_break(node, span.start),
                                  rig.sweep(node, span, 1).reach);
            };
            const auto seasoned = answers();
            std::thread([&] { EXPECT_TRUE(answers() == seasoned) << trial; }).join();
        }
    }
}

}  // namespace
}  // namespace smear
