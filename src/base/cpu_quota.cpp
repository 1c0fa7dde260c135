// The files are described in cgroups(7) and proc(5), and in the kernel's sched-bwc and cgroup-v2 documents.

#include "base/cpu_quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "base/text.hpp"

namespace smear {
namespace {

constexpr double no_quota = std::numeric_limits<int>::max();

/// Empty if there is no such file, which is usual.
std::string kernel_text(const std::filesystem::path& file) {
    std::string text;
    std::ifstream stream(file);
    std::getline(stream, text, '\0');
    return text;
}

bool lists_cpu(std::string_view controllers) { return std::ranges::count(split(controllers, ","), "cpu") > 0; }

/// The table of mounts writes a space or a backslash as `\` and three octal digits.
std::filesystem::path mount_path(std::string_view field) {
    std::string path;
    for (std::size_t i = 0; i < field.size(); ++i) {
        const bool is_escape = field[i] == '\\' && i + 3 < field.size();
        path += is_escape ? static_cast<char>((field[i + 1] - '0') * 64 + (field[i + 2] - '0') * 8 + field[i + 3] - '0')
                          : field[i];
        if (is_escape) i += 3;
    }
    return path;
}

/// The process's group in the one tree of version 2, or in the tree of version 1 that controls processors.
std::filesystem::path own_group(std::string_view groups, bool is_version_2) {
    for (const std::string_view line : split(groups, "\n")) {
        const std::vector<std::string_view> fields = split(line, ":");
        if (fields.size() >= 3 && (is_version_2 ? fields[0] == "0" : lists_cpu(fields[1])))
            return line.substr(fields[0].size() + fields[1].size() + 2);
    }
    return {};
}

double quota_of_group(const std::filesystem::path& group, bool is_version_2) {
    const std::string text =
        is_version_2 ? kernel_text(group / "cpu.max")
                     : kernel_text(group / "cpu.cfs_quota_us") + " " + kernel_text(group / "cpu.cfs_period_us");
    const std::vector<std::string_view> words = split(text, " ");
    if (words.size() != 2) return no_quota;
    // No quota is written as "max" or -1.
    const double time = parse_number<double>(words[0]).value_or(0), period = parse_number<double>(words[1]).value_or(0);
    return time > 0 && period > 0 ? time / period : no_quota;
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
    const std::string groups = kernel_text(root / "proc/self/cgroup"),
                      mounts = kernel_text(root / "proc/self/mountinfo");
    double least = no_quota;
    for (const std::string_view line : split(mounts, "\n")) {
        // ID PARENT DEVICE TOP_GROUP FOLDER ... - TYPE SOURCE OPTIONS
        const std::vector<std::string_view> halves = split(line, " - ");
        const std::vector<std::string_view> mount = split(halves.front(), " "), system = split(halves.back(), " ");
        if (mount.size() < 5 || system.size() < 3) continue;
        const bool is_version_2 = system[0] == "cgroup2";
        if (!is_version_2 && (system[0] != "cgroup" || !lists_cpu(system[2]))) continue;
        const std::filesystem::path below = own_group(groups, is_version_2).lexically_relative(mount_path(mount[3]));
        if (below.empty() || *below.begin() == "..") continue;
        std::filesystem::path group = root / mount_path(mount[4]).relative_path();
        least = std::min(least, quota_of_group(group, is_version_2));
        for (const std::filesystem::path& name : below)
            least = std::min(least, quota_of_group(group /= name, is_version_2));
    }
    if (least >= no_quota) return std::nullopt;
    return static_cast<int>(std::ceil(least));
}

}  // namespace smear
