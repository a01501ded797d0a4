#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tickline {

// Where the running server's HTTP API is. What is left empty comes from its data folder.
struct AdminTarget {
    std::string http;
    std::string admin_token;
    std::string data;
};

// Throws the server's own sentence for any status but success.
nlohmann::ordered_json call_admin_api(const AdminTarget& target, const std::string& method,
                                      const std::string& path,
                                      const nlohmann::ordered_json& body = nullptr);

}  // namespace tickline
