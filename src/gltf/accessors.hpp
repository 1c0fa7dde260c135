#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gltf/buffer_views.hpp"
#include "json/json_cursor.hpp"

namespace smear::gltf {

/// The elements of an accessor, one after another. Each number is within `max_magnitude`, or else it is NaN.
struct Elements {
    /// The numbers in one element.
    std::size_t width = 1;
    std::vector<float> numbers;

    [[nodiscard]] std::size_t count() const { return numbers.size() / width; }
    [[nodiscard]] const float* operator[](std::size_t element) const { return &numbers[element * width]; }
    [[nodiscard]] bool is_finite(std::size_t element) const {
        return std::none_of((*this)[element], (*this)[element] + width, [](float x) { return std::isnan(x); });
    }
    /// Puts `value` in place of each NaN, and tells whether there was any.
    bool replace_nans(float value);
    [[nodiscard]] Vec3f vec3(std::size_t element) const {
        const float* first = (*this)[element];
        return {first[0], first[1], first[2]};
    }
};

/// The widths that the use of an accessor allows: 1 for SCALAR, 2 to 4 for VEC2 to VEC4, and 16 for MAT4.
struct Widths {
    std::size_t least;
    std::size_t most = least;
};

class Accessors {
public:
    /// Warns of any accessor that does not lie within its views. To read one is an error.
    explicit Accessors(Document& document);

    BufferViews& views() { return views_; }

    /// `use` is the value that names the accessor. This tells whether there is one, within its views and widths.
    [[nodiscard]] bool is_readable(const JsonCursor& use, Widths widths) const;
    Elements elements(const JsonCursor& use, Widths widths);
    std::vector<std::uint32_t> indices(const JsonCursor& use);
    [[nodiscard]] std::size_t count(const JsonCursor& use) const;

    /// For numbers that come from elsewhere: the width of an element, once it is checked, and what makes the stored
    /// numbers into their values.
    [[nodiscard]] std::size_t width(const JsonCursor& use, Widths widths) const;
    void finish(const JsonCursor& use, Elements& elements, bool were_integers) const;

private:
    template <class T>
    std::vector<T> stored(std::size_t index);

    Document& document_;
    BufferViews views_;
    /// For each accessor, why it cannot be read, or nothing.
    std::vector<std::string> faults_;
};

}  // namespace smear::gltf
