#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace smear {

/// What the codes that a display is sent mean.
struct DisplaySignal {
    std::string_view name;
    /// Its primaries and its transfer function, as ITU-T H.273 numbers them.
    std::uint8_t primaries_code;
    std::uint8_t transfer_code;
    /// The same as ffmpeg names them, and the matrix from RGB to YUV that goes with them.
    std::string_view primaries;
    std::string_view transfer;
    std::string_view matrix;

    /// ffmpeg's scale filter has its own name for the matrix of BT.2020.
    [[nodiscard]] std::string_view scaler_matrix() const { return matrix == "bt2020nc" ? "bt2020" : matrix; }

    /// The weights of red and of blue in luma under that matrix, from ITU-R BT.709 and BT.2020.
    [[nodiscard]] std::array<float, 2> luma_weights() const {
        return matrix == "bt709" ? std::array{0.2126F, 0.0722F} : std::array{0.2627F, 0.0593F};
    }
};

inline constexpr std::array display_signals{DisplaySignal{"srgb", 1, 13, "bt709", "iec61966-2-1", "bt709"},
                                            DisplaySignal{"rec709", 1, 1, "bt709", "bt709", "bt709"},
                                            DisplaySignal{"p3", 12, 13, "smpte432", "iec61966-2-1", "bt709"},
                                            DisplaySignal{"rec2020", 9, 1, "bt2020", "bt709", "bt2020nc"},
                                            DisplaySignal{"pq", 9, 16, "bt2020", "smpte2084", "bt2020nc"},
                                            DisplaySignal{"hlg", 9, 18, "bt2020", "arib-std-b67", "bt2020nc"}};

}  // namespace smear
