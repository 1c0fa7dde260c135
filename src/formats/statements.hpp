#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace smear {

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
    /// Empty at the end of the statement.
    std::string_view take_word();
    /// Takes all the remaining words, and refuses any that is not a plain decimal number. Returns their count.
    /// `describe` gives the subject of a message, such as "vertex 2".
    template <class Describe>
    std::size_t take_numbers(Describe describe) {
        std::size_t count = 0;
        for (std::string_view word = take_word(); !word.empty(); word = take_word(), ++count) {
            if (!is_decimal(word)) refuse_number(describe(), word);
        }
        return count;
    }

    [[nodiscard]] std::size_t line() const { return line_; }
    [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
    [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;

private:
    static bool is_decimal(std::string_view word);
    [[noreturn]] void refuse_number(std::string_view subject, std::string_view word) const;
    std::string_view take_line();

    std::string_view text_;
    std::string name_;
    std::size_t line_ = 0;
    std::string joined_;
    std::string keyword_;
    std::string_view rest_;
};

}  // namespace smear
