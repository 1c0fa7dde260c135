#include "loader/numbered_files.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/frame_list.hpp"

namespace smear {

NumberedFiles list_numbered_files(const JsonCursor& object, const ReadContext& reading) {
    const JsonCursor list = object.at("frames"), file = object.at("file");
    const std::string_view text = list.string();
    const std::vector<int> frames = list.blaming([&] { return parse_frame_list(text); });
    const std::filesystem::path pattern = file.path();
    // The last run of # in the file's name gives way to each number.
    const std::string name = pattern.filename().string();
    const std::size_t end = name.rfind('#') + 1;
    if (end == 0) {
        file.fail(fmt::format(R"(with "frames", the name needs #### where each file has its number, as in {}.####{})",
                              pattern.stem().string(), pattern.extension().string()));
    }
    const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
    NumberedFiles files;
    for (const int frame : frames) {
        files.paths.push_back(pattern.parent_path() /
                              fmt::format("{}{:0{}}{}", name.substr(0, start), frame, end - start, name.substr(end)));
        files.times.push_back(reading.timeline.frame_start(frame));
    }
    return files;
}

std::uint64_t digest_of(std::string_view bytes) {
    Fingerprint digest;
    digest.add(bytes);
    return digest.value();
}

std::string read_again(const std::filesystem::path& file, std::uint64_t digest) {
    std::string bytes = read_file(file);
    if (digest_of(bytes) != digest)
        throw InputError(file.string() + ": has changed since the scene was loaded; start again");
    return bytes;
}

}  // namespace smear
