#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "regression/suite_report.hpp"
#include "smear/error.hpp"

namespace smear {

int run_test(const TestOptions& options) {
    for (const std::filesystem::path& file : {options.report, options.junit}) {
        if (!file.empty()) check_writable(file);
    }
    SuiteOptions suite = options.suite;
    suite.keeps_pictures = !options.report.empty();
    Console console;
    const std::vector<SuiteCase> cases = run_suite(suite, console);
    if (!options.report.empty()) write_file(options.report, html_report(cases));
    if (!options.junit.empty()) write_file(options.junit, junit_report(cases));
    const Verdict worst = std::ranges::min_element(cases, {}, &SuiteCase::verdict)->verdict;
    if (worst == Verdict::error) throw InputError(suite.folder.string() + ": " + suite_summary(cases));
    console.note(suite_summary(cases));
    return worst == Verdict::failed ? exit_images_differ : exit_done;
}

}  // namespace smear
