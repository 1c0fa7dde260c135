#include "base/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace smear {
namespace {

constexpr char fold_letter(char c) { return c == '-' ? '_' : c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// Insertions, deletions, changes and swaps of neighbours (the optimal string alignment distance).
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1), above(row), two_above(row);
    std::iota(row.begin(), row.end(), std::size_t{0});
    const auto same = [&](std::size_t i, std::size_t j) { return fold_letter(a[i - 1]) == fold_letter(b[j - 1]); };
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

/// Whether one word is the other with a part added in front or behind, as "fov" and "vfov" or "focus_distance".
bool is_part_of(std::string_view part, std::string_view whole) {
    return part.size() >= 3 && part.size() < whole.size() &&
           (same_word(part, whole.substr(0, part.size())) || same_word(part, whole.substr(whole.size() - part.size())));
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, fold_letter, fold_letter);
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t longest_compared = 64, most_listed = 96;
    const std::size_t near = std::max<std::size_t>(1, (word.size() + 1) / 3);
    std::size_t best_distance = near + 2;
    std::string_view best;
    for (const std::string_view candidate : known) {
        if (std::max(word.size(), candidate.size()) > longest_compared) continue;
        std::size_t distance = edit_distance(word, candidate);
        if (distance > near)
            distance = is_part_of(word, candidate) || is_part_of(candidate, word) ? near + 1 : near + 2;
        if (distance < best_distance) {
            best_distance = distance;
            best = candidate;
        }
    }
    if (!best.empty()) return fmt::format("did you mean \"{}\"?", best);
    if (known.empty()) return {};
    return fmt::format("expected one of \"{}\"{}",
                       fmt::join(known.first(std::min(known.size(), most_listed)), "\", \""),
                       known.size() > most_listed ? ", ..." : "");
}

}  // namespace smear
