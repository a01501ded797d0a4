#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace tickline {

// A request that cannot be served, with the status and the sentence to answer it with.
struct HttpError : std::runtime_error {
    HttpError(unsigned code, const std::string& sentence) : runtime_error(sentence), status(code) {}

    unsigned status;
};

// A flat JSON object; an empty body counts as {}. What does not fit throws an HttpError of 400.
class RequestBody {
public:
    RequestBody(const std::string& text, std::initializer_list<std::string_view> known_keys);

    [[nodiscard]] std::string text(const std::string& key, std::string fallback = {}) const;
    [[nodiscard]] std::int64_t whole(const std::string& key, std::int64_t min, std::int64_t max,
                                     std::int64_t fallback) const;
    [[nodiscard]] bool flag(const std::string& key, bool fallback) const;

private:
    nlohmann::json object_ = nlohmann::json::object();
};

}  // namespace tickline
