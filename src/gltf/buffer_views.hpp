#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace smear::gltf {

class Document;

/// The bytes of a file's buffer views. A buffer is fetched, and a view unpacked, when it is first needed.
class BufferViews {
public:
    /// Checks that every view lies within its buffer.
    explicit BufferViews(Document& document);

    /// They are as many as its `byteLength`, and last as long as this.
    std::string_view bytes(std::size_t view);

private:
    std::string_view buffer(std::size_t index);

    Document& document_;
    std::vector<std::size_t> buffer_lengths_;
    std::vector<std::optional<std::string_view>> buffers_;
    std::vector<std::optional<std::string_view>> views_;
    std::list<std::string> unpacked_;
};

}  // namespace smear::gltf
