#include "sequence/merge.hpp"

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "image/exr.hpp"
#include "smear/error.hpp"
#include "smear/image_file.hpp"

namespace smear {

int run_merge(const MergeOptions& options) {
    if (extension_of(options.output) != ".exr")
        throw InputError(options.output.string() + ": a merged image's name must end in .exr");
    std::vector<PartialRender> parts;
    for (const std::filesystem::path& file : options.parts) {
        const std::string bytes = read_file(file);
        if (!is_exr(bytes)) throw InputError(file.string() + ": cannot be merged: it is not an EXR file");
        parts.push_back({file.string(), decode_exr(bytes, file.string())});
    }
    const Image merged = merge_renders(parts);
    write_image(options.output, merged, {options.half});
    const std::string& ranges = merged.metadata.at("smear/sample_ranges");
    Console console;
    if (!ranges.starts_with("0..") || ranges.find(',') != std::string::npos)
        console.warn("the parts leave gaps in the samples; is one missing?");
    console.note("wrote " + options.output.string() + " with samples " + ranges);
    return exit_done;
}

}  // namespace smear
