#include "server/admin/request_body.hpp"

#include <fmt/format.h>

namespace tickline {

RequestBody::RequestBody(const std::string& text,
                         std::initializer_list<std::string_view> known_keys) {
    if (text.empty()) return;
    const auto flat = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        if (depth > 1) throw HttpError(400, "The body's values are text, numbers or booleans.");
        return true;
    };
    object_ = nlohmann::json::parse(text, flat, false);
    if (!object_.is_object()) throw HttpError(400, "The body has to be a JSON object.");
    for (const auto& item : object_.items()) {
        if (std::ranges::count(known_keys, item.key()) != 0) continue;
        std::string known;
        for (const std::string_view key : known_keys) known += fmt::format(" \"{}\"", key);
        throw HttpError(400,
                        fmt::format("The key \"{}\" is unknown. Known are{}.", item.key(), known));
    }
}

std::string RequestBody::text(const std::string& key, std::string fallback) const {
    constexpr std::size_t max_text_bytes = 512;
    if (!object_.contains(key)) return fallback;
    if (!object_[key].is_string() || object_[key].get<std::string>().size() > max_text_bytes) {
        throw HttpError(
            400, fmt::format("\"{}\" has to be text of at most {} bytes.", key, max_text_bytes));
    }
    return object_[key].get<std::string>();
}

std::int64_t RequestBody::whole(const std::string& key, std::int64_t min, std::int64_t max,
                                std::int64_t fallback) const {
    if (!object_.contains(key)) return fallback;
    const auto value =
        object_[key].is_number_integer() ? object_[key].get<std::int64_t>() : min - 1;
    if (value < min || value > max) {
        throw HttpError(
            400, fmt::format("\"{}\" has to be a whole number from {} to {}.", key, min, max));
    }
    return value;
}

bool RequestBody::flag(const std::string& key, bool fallback) const {
    if (!object_.contains(key)) return fallback;
    if (!object_[key].is_boolean())
        throw HttpError(400, fmt::format("\"{}\" has to be true or false.", key));
    return object_[key].get<bool>();
}

}  // namespace tickline
