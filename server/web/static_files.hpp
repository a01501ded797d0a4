#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "server/http/message.hpp"

namespace tickline {

// The page and its art, read once. A request only ever picks from these, and never names a file.
class StaticFiles {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;

    // `resources` holds web/ and assets/. Throws std::runtime_error with a message for the user.
    explicit StaticFiles(const std::filesystem::path& resources);

    [[nodiscard]] std::optional<HttpResponse> answer(const HttpRequest& request) const;

private:
    void add_folder(const std::filesystem::path& folder, const std::vector<std::string>& prefix);

    std::map<std::vector<std::string>, HttpResponse> files_;  // By the segments of their path.
    std::size_t bytes_ = 0;
};

}  // namespace tickline
