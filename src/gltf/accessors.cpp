#include "gltf/accessors.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/cancel.hpp"
#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

std::size_t width_of(const tinygltf::Accessor& accessor) { return tinygltf::GetNumComponentsInType(accessor.type); }
std::size_t bytes_of_component(int type) { return tinygltf::GetComponentSizeInBytes(type); }
std::size_t element_bytes(const tinygltf::Accessor& accessor) {
    return width_of(accessor) * bytes_of_component(accessor.componentType);
}

bool has_width(const tinygltf::Accessor& accessor, Widths widths) {
    const std::size_t width = width_of(accessor);
    return width >= widths.least && width <= widths.most && accessor.type != TINYGLTF_TYPE_MAT2;
}

bool is_unsigned(int type) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE || type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

bool has_view(const tinygltf::Accessor& accessor) { return accessor.bufferView >= 0; }

std::size_t stride_of(const tinygltf::Model& model, const tinygltf::Accessor& accessor) {
    const std::size_t stride = has_view(accessor) ? model.bufferViews[accessor.bufferView].byteStride : 0;
    return stride != 0 ? stride : element_bytes(accessor);
}

/// Calls `action` with a zero of that component type.
template <class Action>
void with_component(int type, Action action) {
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return action(std::int8_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return action(std::uint8_t{});
        case TINYGLTF_COMPONENT_TYPE_SHORT: return action(std::int16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return action(std::uint16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return action(std::uint32_t{});
        default: return action(float{});
    }
}

/// Fills `to` with elements of `width` components that start `stride` bytes apart.
template <class T>
void unpack(std::string_view bytes, int type, std::size_t width, std::size_t stride, std::vector<T>& to) {
    with_component(type, [&](auto component) {
        for (std::size_t i = 0, start = 0; i < to.size(); i += width, start += stride) {
            for (std::size_t k = 0; k < width; ++k) {
                std::memcpy(&component, bytes.data() + start + k * sizeof component, sizeof component);
                to[i + k] = static_cast<T>(+component);
            }
        }
    });
}

void check_accessor(const tinygltf::Model& model, const tinygltf::Accessor& accessor, const JsonCursor& json) {
    const auto check_end = [&](const JsonCursor& where, int view, std::size_t end) {
        if (const std::size_t length = model.bufferViews[view].byteLength; end > length) {
            where.fail(
                fmt::format("it claims more than its bytes can hold: it ends at byte {} of buffer view {}, "
                            "which has {}",
                            end, view, length));
        }
    };
    const std::size_t size = element_bytes(accessor), stride = stride_of(model, accessor);
    if (accessor.count * size > most_unpacked_bytes)
        json.fail(fmt::format("{} elements of {} bytes are beyond the limit of 4 GiB", accessor.count, size));
    if (stride < size)
        json.fail(fmt::format("its elements have {} bytes, but the byteStride of its view is {}", size, stride));
    if (has_view(accessor))
        check_end(json, accessor.bufferView,
                  accessor.byteOffset + (accessor.count == 0 ? 0 : (accessor.count - 1) * stride + size));
    if (!accessor.sparse.isSparse) return;

    const JsonCursor sparse = json.at("sparse");
    const int count = accessor.sparse.count;
    const auto& indices = accessor.sparse.indices;
    const auto& values = accessor.sparse.values;
    if (static_cast<std::size_t>(count) > accessor.count)
        sparse.at("count").fail(fmt::format("{} is more than the accessor's count of {}", count, accessor.count));
    if (!is_unsigned(indices.componentType))
        sparse.at("indices").at("componentType").fail_expecting("one of 5121, 5123 and 5125");
    check_end(sparse.at("indices"), indices.bufferView,
              indices.byteOffset + count * bytes_of_component(indices.componentType));
    check_end(sparse.at("values"), values.bufferView, values.byteOffset + count * size);
}

std::string type_name(std::size_t width) {
    return width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
}

}  // namespace

bool Elements::replace_nans(float value) {
    bool has_any = false;
    for (float& number : numbers) {
        if (!std::isnan(number)) continue;
        number = value;
        has_any = true;
    }
    return has_any;
}

Accessors::Accessors(Document& document) : document_(document), views_(document) {
    const tinygltf::Model& model = document.parsed();
    faults_.resize(model.accessors.size());
    for (std::size_t i = 0; i < model.accessors.size(); ++i) {
        const JsonCursor json = document.list("accessors")[i];
        try {
            check_accessor(model, model.accessors[i], json);
        } catch (const InputError& error) {
            faults_[i] = error.what();
            document.warn_once(json, "accessors that do not fit their buffer views are left out");
        }
    }
}

bool Accessors::is_readable(const JsonCursor& use, Widths widths) const {
    if (!is_index(use, faults_.size())) return false;
    const std::size_t index = document_.index(use, "accessors");
    return faults_[index].empty() && has_width(document_.parsed().accessors[index], widths);
}

template <class T>
std::vector<T> Accessors::stored(std::size_t index) {
    throw_if_cancelled();
    if (!faults_[index].empty()) throw InputError(faults_[index]);
    const tinygltf::Model& model = document_.parsed();
    const tinygltf::Accessor& accessor = model.accessors[index];
    const JsonCursor json = document_.list("accessors")[index];
    const std::size_t width = width_of(accessor);
    // The view is fetched before memory is charged, since loading its file enlarges the budget.
    const std::string_view bytes = has_view(accessor) ? views_.bytes(accessor.bufferView) : std::string_view();
    document_.memory.spend(accessor.count, width * sizeof(T), json);
    std::vector<T> numbers(accessor.count * width);
    if (has_view(accessor))
        unpack(bytes.substr(accessor.byteOffset), accessor.componentType, width, stride_of(model, accessor), numbers);
    if (!accessor.sparse.isSparse) return numbers;

    const int count = accessor.sparse.count;
    const auto& indices = accessor.sparse.indices;
    const auto& values = accessor.sparse.values;
    std::vector<std::uint32_t> places(count);
    std::vector<T> replacements(count * width);
    unpack(views_.bytes(indices.bufferView).substr(indices.byteOffset), indices.componentType, 1,
           bytes_of_component(indices.componentType), places);
    unpack(views_.bytes(values.bufferView).substr(values.byteOffset), accessor.componentType, width,
           element_bytes(accessor), replacements);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= accessor.count) {
            json.at("sparse").at("indices").fail(fmt::format(
                "index {} is out of range: the accessor has {} elements, counted from 0", places[i], accessor.count));
        }
        std::copy_n(&replacements[i * width], width, &numbers[places[i] * width]);
    }
    return numbers;
}

std::size_t Accessors::count(const JsonCursor& use) const {
    const std::size_t index = document_.index(use, "accessors");
    if (!faults_[index].empty()) throw InputError(faults_[index]);
    return document_.parsed().accessors[index].count;
}

std::size_t Accessors::width(const JsonCursor& use, Widths widths) const {
    const std::size_t index = document_.index(use, "accessors");
    const tinygltf::Accessor& accessor = document_.parsed().accessors[index];
    if (has_width(accessor, widths)) return width_of(accessor);
    use.fail(fmt::format("accessor {} is of type {}, but must be {}{}", index,
                         document_.list("accessors")[index].at("type").string(), type_name(widths.least),
                         widths.most > widths.least ? " to " + type_name(widths.most) : ""));
}

void Accessors::finish(const JsonCursor& use, Elements& elements, bool were_integers) const {
    const std::size_t index = document_.index(use, "accessors");
    const tinygltf::Accessor& accessor = document_.parsed().accessors[index];
    if (were_integers && accessor.normalized && accessor.componentType != TINYGLTF_COMPONENT_TYPE_FLOAT) {
        with_component(accessor.componentType, [&](auto component) {
            const auto top = static_cast<float>(std::numeric_limits<decltype(component)>::max());
            for (float& number : elements.numbers) number = max(number / top, -1.0F);
        });
    }
    std::ranges::replace_if(
        elements.numbers, [](float x) { return abs(x) > max_magnitude; }, std::nanf(""));
}

Elements Accessors::elements(const JsonCursor& use, Widths widths) {
    Elements elements{width(use, widths), stored<float>(document_.index(use, "accessors"))};
    finish(use, elements, true);
    return elements;
}

std::vector<std::uint32_t> Accessors::indices(const JsonCursor& use) {
    const std::size_t index = document_.index(use, "accessors");
    if (width(use, {1}) != 1 || !is_unsigned(document_.parsed().accessors[index].componentType))
        use.fail(fmt::format("accessor {} must hold unsigned integers", index));
    return stored<std::uint32_t>(index);
}

}  // namespace smear::gltf
