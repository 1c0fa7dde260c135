#include "formats/statements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cancel.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

Statements::Statements(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
    // Exporters for Windows sometimes end a file with zeros.
    text_ = text_.substr(0, text_.find_last_not_of('\0') + 1);
    if (text_.find('\0') != std::string_view::npos) throw InputError(name_ + ": not plain text; save it as UTF-8");
}

std::string_view Statements::take_line() {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(text_, [](char c) { return c == '\n' || c == '\r'; }) - text_.begin());
    std::string_view line = text_.substr(0, end);
    text_.remove_prefix(std::min(text_.size(), end + (text_.substr(end, 2) == "\r\n" ? 2 : 1)));
    ++line_;
    // A name may hold a #, so only one that starts a word starts a comment.
    for (std::size_t mark = line.find('#'); mark != std::string_view::npos; mark = line.find('#', mark + 1)) {
        if (mark == 0 || is_blank(line[mark - 1])) line = line.substr(0, mark);
    }
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    return line;
}

bool Statements::next() {
    while (!text_.empty()) {
        throw_if_cancelled();
        rest_ = take_line();
        if (rest_.ends_with('\\')) {
            for (joined_ = rest_; joined_.ends_with('\\'); joined_ += take_line()) joined_.back() = ' ';
            rest_ = joined_;
        }
        keyword_ = lower_case(take_word());
        if (!keyword_.empty()) return true;
    }
    return false;
}

std::string_view Statements::rest() const { return trim(rest_); }

std::string_view Statements::take_word() {
    const char *first = rest_.data(), *end = first + rest_.size();
    while (first != end && is_blank(*first)) ++first;
    const char* last = first;
    while (last != end && !is_blank(*last)) ++last;
    rest_ = {last, end};
    return {first, last};
}

bool Statements::is_decimal(std::string_view word) {
    std::size_t at = 0;
    const auto take = [&](char one, char other) {
        return at < word.size() && (word[at] == one || word[at] == other) && ++at > 0;
    };
    const auto take_digits = [&] {
        const std::size_t first = at;
        while (at < word.size() && word[at] >= '0' && word[at] <= '9') ++at;
        return at - first;
    };
    take('-', '+');
    std::size_t digits = take_digits();
    if (take('.', '.')) digits += take_digits();
    if (take('e', 'E')) {
        take('-', '+');
        constexpr std::size_t longest_exponent = 3;
        if (const std::size_t count = take_digits(); count == 0 || count > longest_exponent) return false;
    }
    return digits > 0 && at == word.size();
}

void Statements::refuse_number(std::string_view subject, std::string_view word) const {
    const bool has_comma = word.find(',') != std::string_view::npos;
    fail(fmt::format(R"({}: "{}" {})", subject, word.substr(0, 40),
                     has_comma ? "has a comma; write decimals with a point" : "is not a finite number"));
}

void Statements::fail_at(std::size_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}: line {}: {}", name_, line, cause));
}

}  // namespace smear
