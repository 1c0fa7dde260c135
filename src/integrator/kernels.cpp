#include "integrator/kernels.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {

#ifdef SMEAR_HAS_KERNELS
extern "C" RayCounts smear_trace_avx2(PathTracer::Scratch& scratch, const TraceJob& job);
extern "C" RayCounts smear_trace_avx512(PathTracer::Scratch& scratch, const TraceJob& job);
#endif

std::vector<Kernel> usable_kernels() {
#ifdef SMEAR_HAS_KERNELS
    std::vector<Kernel> kernels;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw"))
            kernels.push_back({"avx512", smear_trace_avx512});
        kernels.push_back({"avx2", smear_trace_avx2});
    }
    kernels.push_back({"sse4", trace_paths});
    return kernels;
#else
    return {{"portable", trace_paths}};
#endif
}

const Kernel& chosen_kernel() {
    static const Kernel chosen = [] {
        const char* wanted = std::getenv("SMEAR_KERNEL");
        std::vector<std::string_view> names;
        for (const Kernel& kernel : usable_kernels()) {
            if (wanted == nullptr || *wanted == 0 || kernel.name == lower_case(wanted)) return kernel;
            names.push_back(kernel.name);
        }
        throw InputError(fmt::format("SMEAR_KERNEL is {}, but this smear can run only {} on this processor",
                                     json_quote(wanted), fmt::join(names, ", ")));
    }();
    return chosen;
}

}  // namespace smear
