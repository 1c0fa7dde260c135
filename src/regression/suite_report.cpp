#include "regression/suite_report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace smear {
namespace {

constexpr std::array<std::string_view, 4> verdict_names{"unreadable", "failed", "passed", "updated"};

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>smear test</title><style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; background: #16181d; color: #dde; }
section { border-left: 4px solid #4a6; padding: 0 1em; margin: 1.5em 0; }
section.failed, section.unreadable { border-color: #e54; }
h2 { font-size: 1.1em; margin: 0; } p { margin: .3em 0 .6em; overflow-wrap: anywhere; }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 320px)); gap: 1em; }
figure { margin: 0; position: relative; } figcaption { color: #99a; }
img { display: block; width: 100%; image-rendering: pixelated; background: #444; }
img.over { position: absolute; top: 0; clip-path: inset(0 0 0 var(--wipe, 50%)); }
input { display: block; width: 100%; margin: .3em 0 0; }
</style></head><body>
)";

std::string data_url(std::string_view png) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string url = "data:image/png;base64,";
    for (std::size_t first = 0; first < png.size(); first += 3) {
        const std::string_view bytes = png.substr(first, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bits |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) url += i <= bytes.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return url;
}

std::string case_section(const SuiteCase& result) {
    const auto picture = [](const std::string& png, std::string_view caption) {
        return png.empty() ? ""
                           : fmt::format(R"(<figure><img src="{0}" alt="{1}"><figcaption>{1}</figcaption></figure>)",
                                         data_url(png), caption);
    };
    std::string pictures = picture(result.reference_png, "Reference") + picture(result.render_png, "Render") +
                           picture(result.heat_png, "Heat map");
    if (!result.heat_png.empty()) {
        pictures += fmt::format(
            R"html(<figure><img src="{}" alt="Reference"><img class="over" src="{}" alt="Render">)html"
            R"html(<input type="range" aria-label="Wipe" oninput="parentNode.style.setProperty('--wipe', value + '%')">)html"
            "<figcaption>Wipe: reference on the left</figcaption></figure>",
            data_url(result.reference_png), data_url(result.render_png));
    }
    return fmt::format("<section class=\"{0}\"><h2>{1}: {0}</h2><p>{2}</p><div class=\"row\">{3}</div></section>\n",
                       verdict_names[static_cast<std::size_t>(result.verdict)], escape_markup(result.name),
                       escape_markup(result.message), pictures);
}

std::ptrdiff_t count_with(std::span<const SuiteCase> cases, Verdict verdict) {
    return std::ranges::count(cases, verdict, &SuiteCase::verdict);
}

}  // namespace

std::string suite_summary(std::span<const SuiteCase> cases) {
    std::string summary;
    for (const Verdict verdict : {Verdict::updated, Verdict::passed, Verdict::failed, Verdict::error}) {
        if (count_with(cases, verdict) == 0) continue;
        summary += fmt::format("{}{} {}", summary.empty() ? "" : ", ", count_with(cases, verdict),
                               verdict_names[static_cast<std::size_t>(verdict)]);
    }
    return summary;
}

std::string html_report(std::span<const SuiteCase> cases) {
    std::string page = fmt::format("{}<h1>smear test: {}</h1>\n", page_head, suite_summary(cases));
    for (const Verdict verdict : {Verdict::error, Verdict::failed, Verdict::passed, Verdict::updated}) {
        for (const SuiteCase& result : cases) {
            if (result.verdict == verdict) page += case_section(result);
        }
    }
    return page + "</body></html>\n";
}

std::string junit_report(std::span<const SuiteCase> cases) {
    std::string body;
    double seconds = 0;
    for (const SuiteCase& result : cases) {
        seconds += result.seconds;
        body += fmt::format(R"(    <testcase classname="smear" name="{}" time="{:.3f}">)", escape_markup(result.name),
                            result.seconds);
        if (result.verdict <= Verdict::failed) {
            body += fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                                result.verdict == Verdict::error ? "error" : "failure", escape_markup(result.message));
        }
        body += "</testcase>\n";
    }
    const std::string totals =
        fmt::format(R"(name="smear" tests="{}" failures="{}" errors="{}" time="{:.3f}")", cases.size(),
                    count_with(cases, Verdict::failed), count_with(cases, Verdict::error), seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
        "</testsuite>\n</testsuites>\n",
        totals, body);
}

}  // namespace smear
