#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "server/http/message.hpp"

namespace tickline {

// The page, its modules and its art, read once. A request only ever picks from these, and never
// names a file.
class StaticFiles {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;

    // `resources` holds web/, assets/ and perhaps game.wasm.gz. Throws std::runtime_error with a
    // message for the user.
    explicit StaticFiles(const std::filesystem::path& resources);

    [[nodiscard]] std::optional<HttpResponse> answer(const HttpRequest& request) const;

private:
    std::string read(const std::filesystem::path& file);
    std::string add_module(const std::filesystem::path& file);  // Returns its path on the site.
    void add_folder(const std::filesystem::path& folder, const std::vector<std::string>& prefix);

    std::map<std::vector<std::string>, HttpResponse> files_;  // By the segments of their path.
    std::size_t bytes_ = 0;
};

}  // namespace tickline
