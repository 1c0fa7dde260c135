#ifdef SMEAR_HAS_KERNELS

#include <unistd.h>

#include <cstdio>

namespace {

// It runs before every other initialiser, any of which may already use these instructions.
[[gnu::constructor(101)]] void check_processor() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt")) return;
    std::fputs("error: this build of smear needs a processor with SSE4.2; build it with -DSMEAR_PORTABLE=ON\n", stderr);
    ::_exit(3);
}

}  // namespace

#endif
