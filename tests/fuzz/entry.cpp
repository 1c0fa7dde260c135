#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

#include "fuzz/targets.hpp"

/// libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const char* name = std::getenv("SMEAR_FUZZ_TARGET");
    smear::fuzz_target(name != nullptr ? name : "scene", {reinterpret_cast<const char*>(bytes), size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

/// Changed bytes seldom leave a file that parses, so half of the time one number is swapped for an extreme one.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
    constexpr std::array extremes{"0",      "1",        "-1",  "0.5", "1e-7", "1e-20", "1e-40",
                                  "1e-300", "179.9999", "360", "1e4", "3e8",  "1e15",  "-1e15"};
    std::minstd_rand random(seed);
    std::string text(bytes, bytes + size);
    const std::size_t first = text.find_first_of("-0123456789", random() % (size + 1));
    if (random() % 2 == 0 || first == std::string::npos) return LLVMFuzzerMutate(bytes, size, most);
    text.replace(first, text.find_first_not_of("-0123456789.e", first) - first, extremes[random() % extremes.size()]);
    return text.copy(reinterpret_cast<char*>(bytes), most);
}
