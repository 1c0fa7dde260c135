// The options and variables are those of sbatch(1), which reads its words with getopt_long(3).

#include "farm/sbatch_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// The options that never take the next word as their value.
constexpr std::string_view lone_letters = "hHkOQsvVW";
constexpr std::string_view lone_names =
    "consolidate-segments contiguous exclusive get-user-env help hold ignore-pbs nice no-kill no-requeue oom-kill-step "
    "overcommit oversubscribe parsable propagate quiet reboot requeue resv-ports spread-job spread-segments stepmgr "
    "test-only usage use-min-nodes verbose version wait";

enum class Effect { none, refused, waits, dropped, clusters, dependency, user };

struct KnownOption {
    std::string_view name;
    /// The shortest abbreviation that is not ambiguous.
    std::string_view shortest;
    char letter = '\0';
    Effect effect = Effect::none;
    std::string_view refusal;
};

constexpr std::string_view array_refusal =
    "would replace the farm's own job array, and drop or repeat frames; choose frames with --frames, and limit the "
    "tasks that run together with --at-once N";
constexpr std::string_view no_job_refusal = "makes sbatch submit nothing; to see the scripts, use --dry-run";

constexpr auto known_options = std::to_array<KnownOption>({
    {"array", "ar", 'a', Effect::refused, array_refusal},
    {"wrap", "wr", '\0', Effect::refused, "would replace the script that renders the frames"},
    {"test-only", "te", '\0', Effect::refused, no_job_refusal},
    {"help", "he", 'h', Effect::refused, no_job_refusal},
    {"usage", "usa", '\0', Effect::refused, no_job_refusal},
    {"version", "vers", 'V', Effect::refused, no_job_refusal},
    {"wait", "wait", 'W', Effect::waits},
    {"quiet", "qu", 'Q', Effect::dropped},
    {"clusters", "cluster", 'M', Effect::clusters},
    {"dependency", "dep", 'd', Effect::dependency},
    {"uid", "ui", '\0', Effect::user},
});

template <class Matches>
KnownOption known_option(Matches matches) {
    const auto found = std::ranges::find_if(known_options, matches);
    return found != known_options.end() ? *found : KnownOption{};
}

std::optional<std::string> variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

class SbatchReader {
public:
    explicit SbatchReader(std::span<const std::string> words) : rest_(words) {}

    SbatchOptions read() {
        read_variables();
        while (!rest_.empty()) {
            const std::string word = next_word();
            if (word.size() < 2 || word[0] != '-' || (word == "--" && !rest_.empty())) {
                throw InputError(fmt::format(
                    R"(sbatch would take "{}" for a script to run in place of the farm's; only options may follow --)",
                    word == "--" ? rest_.front() : word));
            }
            if (word[1] != '-') {
                read_letters(word);
            } else if (word != "--") {
                read_name(word);
            }
        }
        return std::move(options_);
    }

private:
    void read_variables() {
        if (!variable("SBATCH_ARRAY_INX").value_or("").empty())
            throw InputError(fmt::format("unset SBATCH_ARRAY_INX, which like sbatch's --array {}", array_refusal));
        if (const std::optional<std::string> wait = variable("SBATCH_WAIT"))
            options_.waits = wait->empty() || lower_case(*wait) == "yes" || parse_number<long>(*wait).value_or(0) != 0;
        options_.clusters = variable("SLURM_CLUSTERS").value_or(variable("SBATCH_CLUSTERS").value_or(""));
    }

    std::string next_word() {
        const std::string& word = rest_.front();
        rest_ = rest_.subspan(1);
        return word;
    }

    /// Takes note of an option, and says whether sbatch is to get it.
    bool forwards(const KnownOption& option, const std::string& word, const std::string& value) {
        if (option.effect == Effect::refused)
            throw InputError(fmt::format("{}: sbatch's --{} {}", word, option.name, option.refusal));
        if (option.effect == Effect::waits) options_.waits = true;
        if (option.effect == Effect::clusters) options_.clusters = value;
        if (option.effect == Effect::dependency) options_.dependency = value;
        if (option.effect == Effect::user) options_.user = value;
        return option.effect != Effect::waits && option.effect != Effect::dropped;
    }

    /// An option at the end would otherwise take one of the farm's own for its value.
    void read_value_after(const std::string& kept, const KnownOption& option, const std::string& word) {
        forwards(option, word, rest_.empty() ? "" : rest_.front());
        if (rest_.empty()) throw InputError(word + ": this option of sbatch lacks its value");
        options_.words.insert(options_.words.end(), {kept, next_word()});
    }

    void read_name(const std::string& word) {
        const std::size_t equals = word.find('=');
        const std::string name = word.substr(0, equals).substr(2);
        const KnownOption option = known_option(
            [&](const KnownOption& known) { return known.name.starts_with(name) && name.starts_with(known.shortest); });
        const auto abbreviates = [&](std::string_view full) { return full.starts_with(name); };
        const bool has_value = equals != std::string::npos;
        if (has_value || std::ranges::any_of(split(lone_names, " "), abbreviates)) {
            if (forwards(option, word, has_value ? word.substr(equals + 1) : "")) options_.words.push_back(word);
        } else if (rest_.empty() || (option.effect == Effect::none && rest_.front().starts_with("--"))) {
            // A site's plugins and later versions add options that stand alone.
            if (forwards(option, word, "")) options_.words.push_back(word);
        } else {
            read_value_after(word, option, word);
        }
    }

    void read_letters(const std::string& word) {
        std::string kept = "-";
        for (std::size_t i = 1; i < word.size(); ++i) {
            const char letter = word[i];
            const KnownOption option = known_option([&](const KnownOption& known) { return known.letter == letter; });
            const bool is_lone = lone_letters.find(letter) != std::string_view::npos;
            if (!is_lone && i + 1 == word.size()) return read_value_after(kept + letter, option, word);
            // The value of -k is optional.
            const std::string value = is_lone && letter != 'k' ? "" : word.substr(i + 1);
            if (forwards(option, word, value)) kept += letter + value;
            i += value.size();
        }
        if (kept != "-") options_.words.push_back(kept);
    }

    std::span<const std::string> rest_;
    SbatchOptions options_;
};

}  // namespace

SbatchOptions read_sbatch_options(std::span<const std::string> words) { return SbatchReader(words).read(); }

}  // namespace smear
