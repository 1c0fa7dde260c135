#include "base/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "smear/error.hpp"

namespace smear {

double usable_memory() {
    double bytes = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; ::getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    if (double of_container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> of_container)
        bytes = std::min(bytes, of_container);
    return bytes;
}

void require_memory(double bytes, std::string_view what) {
    if (const double usable = usable_memory(); bytes > usable)
        throw InputError(fmt::format("{} would take about {:.3g} GB of memory, and there are {:.3g} GB", what,
                                     bytes / 1e9, usable / 1e9));
}

}  // namespace smear
