#include "tools/admin/admin_client.hpp"

#include <fmt/format.h>

#include "base/cli/command.hpp"
#include "base/paths/admin_access.hpp"
#include "base/paths/resources.hpp"
#include "base/plain_text.hpp"
#include "net/http_client/http_client.hpp"

namespace tickline {
namespace {

constexpr const char* system_data_dir = "/var/lib/tickline";

// The user's own server, or failing that the one that the system runs.
std::filesystem::path find_data_dir(const AdminTarget& target) {
    if (!target.data.empty()) return target.data;
    if (std::string named = from_environment("TICKLINE_DATA"); !named.empty()) return named;
    std::filesystem::path own = default_data_dir();
    std::filesystem::path system = system_data_dir;
    return !read_word(own / admin_url_file) && read_word(system / admin_url_file) ? system : own;
}

std::string stored_word(const AdminTarget& target, std::string_view file, std::string_view flag) {
    const std::filesystem::path path = find_data_dir(target) / file;
    if (auto word = read_word(path)) return *word;
    std::error_code ignored;
    const bool has_service = std::filesystem::exists(system_data_dir, ignored);
    throw std::runtime_error(
        fmt::format("cannot read {}. Name the running server's folder with --data, or give {}{}",
                    path.string(), flag, has_service ? ". The system's service needs sudo" : ""));
}

std::string find_admin_token(const AdminTarget& target) {
    if (!target.admin_token.empty()) return target.admin_token;
    if (std::string token = from_environment("TICKLINE_ADMIN_TOKEN"); !token.empty()) return token;
    return stored_word(target, admin_token_file, "--admin-token");
}

}  // namespace

nlohmann::ordered_json call_admin_api(const AdminTarget& target, const std::string& method,
                                      const std::string& path, const nlohmann::ordered_json& body) {
    std::string url =
        target.http.empty() ? stored_word(target, admin_url_file, "--http") : target.http;
    if (url.ends_with('/')) url.pop_back();
    // A drain answers only when every room has moved.
    const auto timeout = path == "/v1/drain" ? std::chrono::seconds{900} : std::chrono::seconds{60};
    const HttpReply reply = http_call(
        {.method = method,
         .url = url + path,
         .bearer_token = find_admin_token(target),
         .body = body.is_null()
                     ? ""
                     : body.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace),
         .timeout = timeout});
    auto answer = nlohmann::ordered_json::parse(reply.body, nullptr, false);
    if (!answer.is_object()) throw std::runtime_error(url + " is not a Tickline server's HTTP API");
    if (reply.status / 100 != 2) {
        throw std::runtime_error(
            printable(answer.value("error", fmt::format("status {}", reply.status))));
    }
    return answer;
}

}  // namespace tickline
