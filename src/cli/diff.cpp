#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "smear/compare.hpp"
#include "smear/image_file.hpp"

namespace smear {

int run_diff(const DiffOptions& options) {
    const Image image = read_image(options.image), reference = read_image(options.reference);
    const Comparison result = compare_images(image, reference, {options.max_rmse});
    if (!options.heat_map.empty() && image.width == reference.width && image.height == reference.height)
        write_image(options.heat_map, heat_map(image, reference));
    if (options.json) {
        print_result(fmt::format(
            R"({{"passed": {}, "summary": {}, "rmse": {}, "relative_mse": {}, "psnr": {}, "max_error": {}, )"
            R"("max_error_x": {}, "max_error_y": {}, "max_error_channel": {}}})"
            "\n",
            result.passed, json_quote(result.summary), json_number(result.rmse), json_number(result.relative_mse),
            json_number(result.psnr), json_number(result.max_error), result.max_error_x, result.max_error_y,
            json_quote(result.max_error_channel)));
    } else {
        print_result(fmt::format("{}: {}\n", result.passed ? "pass" : "FAIL", result.summary));
    }
    if (!options.json && !std::isnan(result.rmse)) {
        print_result(
            fmt::format("RMSE {:.6g}, relative MSE {:.6g}, PSNR {:.2f} dB, largest error {:.6g} in {} at ({}, {})\n",
                        result.rmse, result.relative_mse, result.psnr, result.max_error, result.max_error_channel,
                        result.max_error_x, result.max_error_y));
    }
    return result.passed ? exit_done : exit_images_differ;
}

}  // namespace smear
