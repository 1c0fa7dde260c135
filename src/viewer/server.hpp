#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace smear {

class Mailbox;

extern const std::string_view viewer_page;

/// Serves the page and a mailbox on 127.0.0.1, to requests that have its random token, a local `Host`, and no `Origin`
/// but its own.
class ViewerServer {
public:
    /// `port` may be 0 for any. Throws `OutputError` if it is taken. `mailbox` must outlive the server, and is closed
    /// at its end.
    ViewerServer(Mailbox& mailbox, std::string title, int port);
    ~ViewerServer();

    [[nodiscard]] std::string address() const;

private:
    class Routes;
    std::unique_ptr<Routes> routes_;
};

}  // namespace smear
