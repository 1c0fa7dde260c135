#include "assets/usd_reader.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// Below the user's home folder.
constexpr std::string_view own_environment = ".local/share/smear/usd";

std::string usd_python() {
    if (const char* named = std::getenv("SMEAR_USD"); named != nullptr && *named != '\0') return named;
    if (const std::optional<fs::path> built = find_helper_program("usd/bin/python")) return built->string();
    const char* home = std::getenv("HOME");
    const fs::path own = fs::path(home != nullptr ? home : "/") / own_environment / "bin/python";
    std::error_code ignored;
    return exists(own, ignored) ? own.string() : "python3";
}

std::string how_to_get_usd() {
    return fmt::format(
        "to get USD and MaterialX, run: python3 -m venv ~/{0} && ~/{0}/bin/pip install usd-core MaterialX numpy",
        own_environment);
}

}  // namespace

bool is_usd_name(const fs::path& file) {
    const std::string extension = extension_of(file);
    return extension == ".usd" || extension == ".usda" || extension == ".usdc" || extension == ".usdz";
}

UsdReader::UsdReader(const fs::path& file, const std::string& request) : name_(file.string()) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw InputError(name_ + ": there is no such file");
    write_file(process_.folder() / "request.json", request);
    try {
        accept(
            process_.start({usd_python(), process_.script(), process_.folder().string(), fs::absolute(file).string()}));
    } catch (const OutputError& error) {
        throw InputError(fmt::format("{}: {}; {}", name_, error.what(), how_to_get_usd()));
    }
}

std::string UsdReader::accept(const std::optional<std::string>& answer) {
    if (!answer) throw InputError(fmt::format("{}: the USD reader ended{}", name_, process_.last_words()));
    const std::size_t space = answer->find(' ');
    std::string rest = valid_utf8(answer->substr(space + 1));
    if (answer->starts_with("ok ")) return rest;
    throw InputError(
        fmt::format("{}: {}{}", name_, rest, answer->starts_with("lacking ") ? "; " + how_to_get_usd() : ""));
}

std::string UsdReader::scene() const { return read_file(process_.folder() / "scene.json"); }

std::shared_ptr<const ArraySet> UsdReader::pose(int shape, std::size_t key) {
    const std::scoped_lock lock(mutex_);
    const fs::path file = process_.folder() / accept(process_.ask(fmt::format("{} {}", shape, key)));
    return {new ArraySet{open_npz(file), name_}, [file, reader = shared_from_this()](const ArraySet* arrays) {
                std::error_code ignored;
                fs::remove(file, ignored);
                delete arrays;
            }};
}

}  // namespace smear
