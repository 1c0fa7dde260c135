#include "formats/statements.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/cancel.hpp"
#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Only a # that starts a word starts a comment.
std::string_view before_comment(std::string_view line) {
    for (std::size_t mark = line.find('#'); mark != std::string_view::npos; mark = line.find('#', mark + 1)) {
        if (mark == 0 || is_blank(line[mark - 1])) line = line.substr(0, mark);
    }
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    return line;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    const std::optional<double> value = parse_number<double>(word);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string_view without_comment(std::string_view name) {
    for (std::size_t mark = name.find('#', 1); mark != std::string_view::npos; mark = name.find('#', mark + 1)) {
        const bool numbers_it = mark + 1 < name.size() && name[mark + 1] >= '0' && name[mark + 1] <= '9';
        if (is_blank(name[mark - 1]) && !numbers_it) return trim(name.substr(0, mark));
    }
    return name;
}

Statements::Statements(std::string_view text, std::string name)
    : text_(plain_text(text, name)), name_(std::move(name)) {}

std::string_view Statements::take_line() {
    ++line_;
    return take_first_line(text_);
}

bool Statements::next() {
    while (!text_.empty()) {
        throw_if_cancelled();
        std::string_view line = take_line();
        rest_ = before_comment(line);
        if (rest_.ends_with('\\')) {
            joined_.clear();
            while (rest_.ends_with('\\')) {
                joined_.append(rest_).back() = ' ';
                line = take_line();
                rest_ = before_comment(line);
            }
            line = joined_.append(line);
            rest_ = before_comment(line);
        }
        line_end_ = line.data() + line.size();
        keyword_ = lower_case(take_word());
        if (!keyword_.empty()) return true;
    }
    return false;
}

std::string_view Statements::rest() const { return trim(rest_); }

std::string_view Statements::rest_as_name() const { return trim({rest_.data(), line_end_}); }

std::string_view Statements::take_word() {
    const char *first = rest_.data(), *end = first + rest_.size();
    while (first != end && is_blank(*first)) ++first;
    const char* last = first;
    while (last != end && !is_blank(*last)) ++last;
    rest_ = {last, end};
    return {first, last};
}

void Statements::refuse_number(std::string_view subject, std::string_view word) const {
    const bool has_comma = word.find(',') != std::string_view::npos;
    fail(fmt::format(R"({}: "{}" {})", subject, word.substr(0, 40),
                     has_comma ? "has a comma; write decimals with a point" : "is not a finite number"));
}

void fail_at_line(const std::string& name, std::size_t line, std::string_view cause) {
    throw InputError(fmt::format("{}: line {}: {}", name, line, cause));
}

}  // namespace smear
