#include "base/cpu_quota.hpp"

#include <gtest/gtest.h>

#include "render/arena.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

TEST(CpuQuota, IsTheLeastOfNestedGroupsInVersionTwo) {
    const TempFolder root;
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
    root.write("proc/self/mountinfo",
               "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
               "30 20 0:26 / /sys/my\\040groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    root.write("proc/self/cgroup", "0::/pods/a:b/task\n");
    root.write("sys/my groups/pods/a:b/task/cpu.max", "max 100000\n");
    root.write("sys/my groups/pods/other/cpu.max", "100000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
    root.write("sys/my groups/pods/a:b/cpu.max", "400000 50000\n");
    EXPECT_EQ(cpu_quota(root.path()), 8);
    root.write("sys/my groups/pods/cpu.max", "250000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 3);

    // A container sees its own group as the top.
    root.write("proc/self/cgroup", "0::/\n");
    root.write("sys/my groups/cpu.max", "1000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 1);
    for (const char* text : {"", "many", "100000 0\n"}) {
        root.write("sys/my groups/cpu.max", text);
        EXPECT_EQ(cpu_quota(root.path()), std::nullopt) << text;
    }
}

TEST(CpuQuota, IsFoundBelowAContainersMountInVersionOne) {
    const TempFolder root;
    root.write("proc/self/mountinfo",
               "31 20 0:27 /box /sys/cpuset rw - cgroup cgroup rw,cpuset\n"
               "32 20 0:28 /box /sys/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
               "33 20 0:29 / /sys/unified rw - cgroup2 cgroup2 rw\n");
    root.write("proc/self/cgroup", "5:cpuset:/box\n4:cpu,cpuacct:/box/inner\n0::/\n");
    const auto limit = [&](const std::string& group, const char* time) {
        root.write("sys/cpu,cpuacct/" + group + "cpu.cfs_quota_us", time);
        root.write("sys/cpu,cpuacct/" + group + "cpu.cfs_period_us", "100000\n");
        return cpu_quota(root.path());
    };
    EXPECT_EQ(limit("inner/", "-1\n"), std::nullopt);
    EXPECT_EQ(limit("", "600000\n"), 6);
    EXPECT_EQ(limit("inner/", "200000\n"), 2);
    root.write("proc/self/cgroup", "4:cpu,cpuacct:/elsewhere\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
}

TEST(CpuQuota, LimitsOnlyTheDefaultNumberOfThreads) {
    EXPECT_EQ(thread_count(0, 64, std::nullopt), 64);
    EXPECT_EQ(thread_count(0, 64, 3), 3);
    EXPECT_EQ(thread_count(0, 2, 3), 2);
    EXPECT_EQ(thread_count(8, 64, 3), 8);
}

}  // namespace
}  // namespace smear
