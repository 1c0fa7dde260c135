#include "formats/npz.hpp"

#include <Imath/half.h>
#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <span>

#include "base/cancel.hpp"
#include "base/fingerprint.hpp"
#include "base/number_range.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::size_t most_array_numbers = std::size_t{1} << 36, longest_npy_header = 1 << 16;
constexpr std::size_t numbers_in_chunk = 1 << 16;

/// The text that follows a key of the header, which is a Python dictionary, between two marks.
std::string_view header_value(std::string_view header, std::string_view key, std::string_view opening,
                              std::string_view closing) {
    const std::size_t at = header.find(key);
    const std::size_t first = at == std::string_view::npos ? at : header.find_first_of(opening, at + key.size());
    if (first == std::string_view::npos) return "?";
    return trim(header.substr(first + 1, header.find_first_of(closing, first + 1) - first - 1));
}

/// The bits of an IEEE 754 number of 16 bits.
struct StoredHalf {
    std::uint16_t bits;
    explicit operator double() const { return imath_half_to_float(bits); }
};

template <class Stored>
void decode_numbers(std::span<const char> bytes, std::vector<double>& numbers) {
    numbers.resize(bytes.size() / sizeof(Stored));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::array<char, sizeof(Stored)> own;
        std::memcpy(own.data(), &bytes[i * sizeof(Stored)], sizeof(Stored));
        numbers[i] = static_cast<double>(std::bit_cast<Stored>(own));
    }
}

using Decode = void (*)(std::span<const char>, std::vector<double>&);

/// Null for a type that holds no real numbers.
Decode decoder_of(char kind, std::size_t bytes) {
    static const std::map<std::pair<char, std::size_t>, Decode> decoders{
        {{'b', 1}, decode_numbers<std::uint8_t>},  {{'u', 1}, decode_numbers<std::uint8_t>},
        {{'u', 2}, decode_numbers<std::uint16_t>}, {{'u', 4}, decode_numbers<std::uint32_t>},
        {{'u', 8}, decode_numbers<std::uint64_t>}, {{'i', 1}, decode_numbers<std::int8_t>},
        {{'i', 2}, decode_numbers<std::int16_t>},  {{'i', 4}, decode_numbers<std::int32_t>},
        {{'i', 8}, decode_numbers<std::int64_t>},  {{'f', 2}, decode_numbers<StoredHalf>},
        {{'f', 4}, decode_numbers<float>},         {{'f', 8}, decode_numbers<double>}};
    const auto found = decoders.find({kind, bytes});
    return found != decoders.end() ? found->second : nullptr;
}

/// Puts `count` numbers from `first` on into C order, where the last index varies fastest.
template <class Number>
std::vector<Number> in_c_order(const std::vector<Number>& numbers, std::span<const std::size_t> shape,
                               std::size_t first, std::size_t count) {
    std::vector<Number> ordered(count);
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t rest = first + i, place = 0;
        for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
            place = place * shape[axis] + rest % shape[axis];
        ordered[i] = numbers[place];
    }
    return ordered;
}

}  // namespace

/// An open archive, and the entry of it that is being read.
class NpzReader {
public:
    explicit NpzReader(const std::filesystem::path& file) : file_(file) {
        int code = 0;
        archive_.reset(zip_open(file.c_str(), ZIP_RDONLY, &code));
        if (archive_) return;
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        throw InputError(fmt::format("{}: cannot be read as NumPy's .npz: {}", file.string(), cause));
    }

    NpzArrays list() {
        NpzArrays arrays;
        for (zip_int64_t entry = 0; entry < zip_get_num_entries(archive_.get(), 0); ++entry) {
            NpzArray array;
            array.file_ = file_;
            array.entry_ = static_cast<std::uint64_t>(entry);
            const zip_stat_t about = open(array);
            array.name_ = valid_utf8(about.name);
            if (!array.name_.ends_with(".npy")) continue;
            array.name_.resize(array.name_.size() - 4);
            array.checksum_ = about.crc;
            read_header(array);
            if (about.size != array.header_bytes_ + array.size() * array.item_bytes_)
                array.fail("is damaged or cut off");
            arrays.insert_or_assign(array.name_, array);
        }
        return arrays;
    }

    /// Gives `take` the `count` numbers from `first` on, in the order of the file, a chunk at a time.
    template <class Take>
    void read(const NpzArray& array, std::size_t first, std::size_t count, const Take& take) {
        const zip_stat_t about = open(array);
        if (about.crc != array.checksum_) array.fail("has changed since the scene was loaded");
        const std::size_t width = array.item_bytes_, start = array.header_bytes_ + first * width;
        // The checksum is tested only for an entry that is read from its start to its end.
        if (first > 0 && about.comp_method == ZIP_CM_STORE) {
            if (zip_fseek(entry_.get(), static_cast<zip_int64_t>(start), SEEK_SET) != 0)
                array.fail("is damaged or cut off");
        } else {
            for (std::size_t done = 0; done < start;)
                done += next(array, std::min(start - done, numbers_in_chunk)).size();
        }
        std::vector<double> numbers;
        for (std::size_t done = 0; done < count; done += numbers.size()) {
            const std::span<char> bytes = next(array, std::min(count - done, numbers_in_chunk) * width);
            for (std::size_t i = 0; array.is_big_endian_ && i < bytes.size(); i += width)
                std::ranges::reverse(bytes.subspan(i, width));
            decoder_of(array.kind_, width)(bytes, numbers);
            take(numbers);
        }
        if (char beyond = 0; count == array.size() && zip_fread(entry_.get(), &beyond, 1) != 0)
            array.fail("is damaged");
    }

private:
    zip_stat_t open(const NpzArray& array) {
        zip_stat_t about;
        entry_.reset(zip_fopen_index(archive_.get(), array.entry_, 0));
        if (!entry_ || zip_stat_index(archive_.get(), array.entry_, 0, &about) != 0)
            throw InputError(fmt::format("{}: {}", file_.string(), zip_strerror(archive_.get())));
        return about;
    }

    /// They last until the next call.
    std::span<char> next(const NpzArray& array, std::size_t count) {
        throw_if_cancelled();
        buffer_.resize(count);
        if (zip_fread(entry_.get(), buffer_.data(), count) != static_cast<zip_int64_t>(count))
            array.fail("is damaged or cut off");
        return buffer_;
    }

    /// By NumPy's description of the format, "numpy.lib.format".
    void read_header(NpzArray& array) {
        constexpr std::string_view magic = "\x93NUMPY";
        next(array, magic.size() + 2);
        if (!buffer_.starts_with(magic)) array.fail("is not a NumPy array");
        const std::size_t length_bytes = buffer_[magic.size()] == 1 ? 2 : 4;
        std::uint32_t length = 0;
        std::memcpy(&length, next(array, length_bytes).data(), length_bytes);
        if (length > longest_npy_header) array.fail("is damaged");
        next(array, length);
        array.header_bytes_ = magic.size() + 2 + length_bytes + length;

        const std::string_view type = header_value(buffer_, "'descr'", "'[", "'");
        if (type.size() > 2) {
            array.is_big_endian_ = type[0] == '>';
            array.kind_ = type[1];
            array.item_bytes_ = parse_number<std::size_t>(type.substr(2)).value_or(0);
        }
        if (decoder_of(array.kind_, array.item_bytes_) == nullptr) array.fail("must hold integers, floats or booleans");
        array.is_fortran_ = header_value(buffer_, "'fortran_order'", ":", ",}") == "True";
        std::size_t product = 1;
        for (const std::string_view word : split(header_value(buffer_, "'shape'", "(", ")"), ",")) {
            if (word.empty()) continue;
            const std::optional<std::size_t> side = parse_number<std::size_t>(word);
            if (!side) array.fail("is damaged");
            if (*side > most_array_numbers / product) array.fail("is beyond the limit of 2^36 numbers");
            product *= std::max<std::size_t>(array.shape_.emplace_back(*side), 1);
        }
    }

    std::filesystem::path file_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry_{nullptr, zip_fclose};
    std::string buffer_;
};

std::size_t NpzArray::size() const {
    return std::accumulate(shape_.begin(), shape_.end(), std::size_t{1}, std::multiplies());
}

std::uint64_t NpzArray::digest() const {
    Fingerprint digest;
    digest.add(fmt::format("{} {}{} {}", checksum_, kind_, item_bytes_, fmt::join(shape_, " ")));
    return digest.value();
}

template <class Number>
std::vector<Number> NpzArray::read(std::optional<std::size_t> row) const {
    constexpr bool is_index = std::is_integral_v<Number>;
    if (is_index && !is_whole() && size() > 0) fail("must hold integers");
    constexpr NumberRange range = is_index ? NumberRange{0, std::numeric_limits<std::int32_t>::max()} : NumberRange{};
    const std::size_t count = row ? size() / shape_.front() : size(), first = row.value_or(0) * count;
    const std::size_t start = is_fortran_ ? 0 : first;
    // It grows as numbers arrive, since a damaged file may claim any size.
    std::vector<Number> numbers;
    NpzReader(file_).read(*this, start, is_fortran_ ? size() : count, [&](std::span<const double> chunk) {
        const auto bad = std::ranges::find_if_not(chunk, [&](double number) { return range.holds(number); });
        if (bad != chunk.end())
            fail(fmt::format("number {}: {}", start + numbers.size() + (bad - chunk.begin()), range.refusal(*bad)));
        numbers.insert(numbers.end(), chunk.begin(), chunk.end());
    });
    return is_fortran_ ? in_c_order(numbers, shape_, first, count) : numbers;
}

template std::vector<float> NpzArray::read(std::optional<std::size_t>) const;
template std::vector<double> NpzArray::read(std::optional<std::size_t>) const;
template std::vector<std::uint32_t> NpzArray::read(std::optional<std::size_t>) const;

void NpzArray::fail(const std::string& cause) const {
    throw InputError(fmt::format("{}: {}: {}", file_.string(), name_, cause));
}

void NpzArray::fail_shape(const std::string& wanted) const {
    fail(fmt::format("must have the shape {}, but has ({})", wanted, fmt::join(shape_, ", ")));
}

NpzArrays open_npz(const std::filesystem::path& file) {
    NpzArrays arrays = NpzReader(file).list();
    const auto version = arrays.find("version");
    if (version == arrays.end()) return arrays;
    if (version->second.size() != 1) version->second.fail_shape("()");
    if (const std::uint32_t number = version->second.read<std::uint32_t>().front(); number > array_format)
        version->second.fail(
            fmt::format("{} is newer than this smear, which reads version {}; update smear", number, array_format));
    arrays.erase(version);
    return arrays;
}

}  // namespace smear
