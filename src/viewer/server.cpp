#include "viewer/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <random>

#include "base/text.hpp"
#include "smear/error.hpp"
#include "viewer/messages.hpp"

namespace smear {
namespace {

constexpr const char* loopback = "127.0.0.1";

std::string random_token() {
    std::random_device source;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// Any other host name may be a DNS rebinding attack. The port is ignored, since a tunnel may change it.
bool is_local(std::string_view host) {
    const std::string name = lower_case(host.substr(0, host.rfind(':')));
    return name == loopback || name == "localhost";
}

/// A browser names the page that a request comes from, unless that is a plain visit. Another port is another page.
bool is_from_own_page(const httplib::Request& request) {
    return !request.has_header("Origin") ||
           lower_case(request.get_header_value("Origin")) == "http://" + lower_case(request.get_header_value("Host"));
}

/// Compares in constant time, so that timing does not reveal how much of the secret matched.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    unsigned difference = text.size() < secret.size() ? 1 : 0;
    for (std::size_t i = 0; i < min(text.size(), secret.size()); ++i)
        difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
    return difference == 0;
}

}  // namespace

class ViewerServer::Routes {
public:
    Routes(Mailbox& mailbox, std::string title, int port) : mailbox_(mailbox), title_(std::move(title)) {
        add_guard();
        add_routes();
        // By default the library would share a port with another program.
        server_.set_socket_options([](socket_t socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        port_ = port == 0 ? server_.bind_to_any_port(loopback) : server_.bind_to_port(loopback, port) ? port : -1;
        if (port_ < 0) throw OutputError(fmt::format("cannot listen on port {}; choose another with --port", port));
        thread_ = std::thread([this] { server_.listen_after_bind(); });
        while (!server_.is_running()) std::this_thread::yield();
    }
    Routes(const Routes&) = delete;
    Routes& operator=(const Routes&) = delete;
    ~Routes() {
        mailbox_.close();
        server_.stop();
        thread_.join();
    }

    [[nodiscard]] std::string address() const { return fmt::format("http://{}:{}{}", loopback, port_, root_); }

private:
    using Request = const httplib::Request&;
    using Response = httplib::Response&;

    void add_guard() {
        constexpr std::size_t longest_view_request = 4096;
        server_.set_payload_max_length(longest_view_request);
        server_.set_tcp_nodelay(true);
        server_.set_keep_alive_max_count(1);
        server_.set_default_headers(
            {{"Cache-Control", "no-store"},
             // With no-referrer, a browser may give the page's own requests an Origin of null.
             {"Referrer-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"},
             {"Content-Security-Policy",
              "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; "
              "connect-src 'self'; frame-ancestors 'none'"}});
        server_.set_pre_routing_handler([this](Request request, Response response) {
            if (is_local(request.get_header_value("Host")) && is_from_own_page(request) &&
                starts_with_secret(request.path, root_))
                return httplib::Server::HandlerResponse::Unhandled;
            response.status = 403;
            response.set_content("Use the whole address that smear view printed.\n", "text/plain");
            return httplib::Server::HandlerResponse::Handled;
        });
    }

    void add_routes() {
        constexpr const char* json = "application/json";
        server_.Get(root_, [](Request, Response response) {
            response.set_content(viewer_page.data(), viewer_page.size(), "text/html; charset=utf-8");
        });
        server_.Get(root_ + "news", [this](Request request, Response response) {
            const auto known = parse_number<std::uint64_t>(request.get_param_value("after"));
            response.set_content(news_json(known ? mailbox_.news_after(*known) : mailbox_.news(), title_), json);
        });
        server_.Get(root_ + "picture", [this](Request, Response response) {
            response.status = 404;
            if (const auto shown = mailbox_.news().shown) {
                response.status = 200;
                response.set_content(shown->png, "image/png");
            }
        });
        server_.Get(root_ + "pick", [this](Request request, Response response) {
            const auto share = [&](const char* key) {
                return parse_number<double>(request.get_param_value(key)).value_or(0);
            };
            const auto shown = mailbox_.news().shown;
            response.set_content(shown ? picked_json(*shown, share("x"), share("y")) : "null", json);
        });
        server_.Post(root_ + "wish", [this](Request request, Response response) {
            try {
                mailbox_.request_view(parse_view_request(request.body));
            } catch (const InputError& error) {
                response.status = 400;
                response.set_content(error.what(), "text/plain");
            }
        });
    }

    Mailbox& mailbox_;
    std::string title_;
    std::string root_ = "/" + random_token() + "/";
    httplib::Server server_;
    int port_ = 0;
    std::thread thread_;
};

ViewerServer::ViewerServer(Mailbox& mailbox, std::string title, int port)
    : routes_(std::make_unique<Routes>(mailbox, std::move(title), port)) {}

ViewerServer::~ViewerServer() = default;

std::string ViewerServer::address() const { return routes_->address(); }

}  // namespace smear
