#pragma once

#include <stdexcept>

namespace smear {

/// A scene, mesh, image or argument that cannot be used. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A result that could not be written or finished. The message names the file and the cause.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown out of work that was asked to stop.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

}  // namespace smear
