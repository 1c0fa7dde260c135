#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace smear {

/// Takes a warning, which starts with the name of its file.
using Warn = std::function<void(const std::string&)>;

/// The finite decimal number that `word` is, if it is one.
std::optional<double> parse_decimal(std::string_view word);

/// A material's name, less what may be a comment after it. A # before a digit numbers it, as in "Material #25".
std::string_view without_comment(std::string_view name);

/// Throws an `InputError` that names the file and the line.
[[noreturn]] void fail_at_line(const std::string& name, std::size_t line, std::string_view cause);

/// Walks the statements of an OBJ or MTL file. It sees past a byte-order mark, any kind of line end, comments, blank
/// lines, and a backslash that continues a line.
class Statements {
public:
    /// `text` must outlive this. `name` starts each message.
    Statements(std::string_view text, std::string name);

    /// False at the end.
    bool next();
    /// In lower case.
    [[nodiscard]] const std::string& keyword() const { return keyword_; }
    /// What has not been taken of the statement, trimmed.
    [[nodiscard]] std::string_view rest() const;
    /// The same with any comment, for a name or path, in which a # may be meant.
    [[nodiscard]] std::string_view rest_as_name() const;
    /// Empty at the end of the statement.
    std::string_view take_word();

    [[nodiscard]] std::size_t line() const { return line_; }
    [[noreturn]] void fail(std::string_view cause) const { fail_at_line(name_, line_, cause); }
    /// Fails for a `word` that `parse_decimal` does not take.
    [[noreturn]] void refuse_number(std::string_view subject, std::string_view word) const;

private:
    std::string_view take_line();

    std::string_view text_;
    std::string name_;
    std::size_t line_ = 0;
    std::string joined_;
    std::string keyword_;
    std::string_view rest_;
    /// Where the comment after `rest_` ends.
    const char* line_end_ = nullptr;
};

}  // namespace smear
