#include "server/http/message.hpp"

#include <uriparser/Uri.h>

namespace tickline {
namespace {

std::string percent_decode(std::string_view encoded) {
    std::string text{encoded};
    text.resize(static_cast<std::size_t>(uriUnescapeInPlaceA(text.data()) - text.data()));
    return text;
}

void for_each_piece(std::string_view text, char separator, auto use) {
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        if (end > 0) use(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

}  // namespace

HttpTarget::HttpTarget(std::string_view target) {
    const std::size_t path_size = std::min(target.find('?'), target.size());
    for_each_piece(target.substr(0, path_size), '/',
                   [&](std::string_view segment) { segments.push_back(percent_decode(segment)); });
    for_each_piece(target.substr(std::min(path_size + 1, target.size())), '&', [&](auto pair) {
        const std::size_t key_size = std::min(pair.find('='), pair.size());
        query[percent_decode(pair.substr(0, key_size))] =
            percent_decode(pair.substr(std::min(key_size + 1, pair.size())));
    });
}

std::string percent_encode(const std::string& text) {
    std::string encoded((3 * text.size()) + 1, '\0');
    const char* end = uriEscapeA(text.c_str(), encoded.data(), URI_FALSE, URI_FALSE);
    encoded.resize(static_cast<std::size_t>(end - encoded.data()));
    return encoded;
}

}  // namespace tickline
