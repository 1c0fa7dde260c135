#pragma once

#include <mutex>

#include "assets/array_set.hpp"
#include "base/script_process.hpp"

namespace smear {

/// Whether the name ends in .usd, .usda, .usdc or .usdz.
bool is_usd_name(const std::filesystem::path& file);

/// A Python that runs python/smear_usd on one stage or MaterialX file. The files that its scene names last as long as
/// it does. Safe to share among threads.
class UsdReader : public std::enable_shared_from_this<UsdReader> {
public:
    /// `request` is a JSON object, as `Request` in that package takes it. Throws `InputError`.
    UsdReader(const std::filesystem::path& file, const std::string& request);

    [[nodiscard]] const std::filesystem::path& folder() const { return process_.folder(); }
    /// The JSON that the file has become.
    [[nodiscard]] std::string scene() const;
    /// Has the arrays of one key of a changing shape written. Their file is removed with them.
    std::shared_ptr<const ArraySet> pose(int shape, std::size_t key);

private:
    /// What follows the "ok" of an answer. It throws any other.
    std::string accept(const std::optional<std::string>& answer);

    std::string name_;
    std::mutex mutex_;
    ScriptProcess process_{"smear_usd", usd_reader_files(), "json"};
};

}  // namespace smear
