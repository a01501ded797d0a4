#include "server/web/static_files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>

#include "tickline/state.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;

// Scripts come from here alone. After a move, the socket and the art come from another server.
constexpr const char* content_policy =
    "default-src 'self'; connect-src http: https: ws: wss:; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'";

// Null for a file that is not served.
const char* media_type_of(const fs::path& file) {
    static const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                          {".js", "text/javascript; charset=utf-8"},
                                                          {".css", "text/css; charset=utf-8"},
                                                          {".json", "application/json"},
                                                          {".png", "image/png"},
                                                          {".wav", "audio/wav"},
                                                          {".ogg", "audio/ogg"}};
    const auto found = types.find(boost::to_lower_copy(file.extension().string()));
    return found != types.end() ? found->second : nullptr;
}

HttpResponse response_with(const fs::path& file, std::size_t size, const char* type) {
    std::string body(size, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(body.data(), std::ssize(body))) {
        throw std::runtime_error("cannot read " + file.string());
    }
    const auto hash = hash_bytes({reinterpret_cast<const std::uint8_t*>(body.data()), size});
    return {200,
            std::move(body),
            type,
            {{"ETag", fmt::format("\"{:016x}\"", hash)},
             {"Cache-Control", "no-cache"},
             {"Content-Security-Policy", content_policy},
             {"Referrer-Policy", "no-referrer"},
             {"Access-Control-Allow-Origin", "*"}}};
}

}  // namespace

StaticFiles::StaticFiles(const fs::path& resources) {
    if (!fs::exists(resources / "web" / "index.html")) {
        throw std::runtime_error(fmt::format(
            "this server was built without the players' page: there is no {}. Build it with "
            "-DTICKLINE_WEB=ON, which needs Node.js",
            (resources / "web" / "index.html").string()));
    }
    add_folder(resources / "web", {});
    add_folder(resources / "assets", {"assets"});
    files_[{}] = files_.at({"index.html"});
}

void StaticFiles::add_folder(const fs::path& folder, const std::vector<std::string>& prefix) {
    if (!fs::is_directory(folder)) {
        throw std::runtime_error("the players' page needs the folder " + folder.string());
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder}) {
        const char* type = media_type_of(entry.path());
        if (type == nullptr || !entry.is_regular_file()) continue;
        bytes_ += entry.file_size();
        if (bytes_ > max_bytes) {
            throw std::runtime_error(fmt::format("the page and its art exceed {} MiB at {}",
                                                 max_bytes >> 20, entry.path().string()));
        }
        std::vector<std::string> segments = prefix;
        for (const fs::path& name : entry.path().lexically_relative(folder)) {
            segments.push_back(name.string());
        }
        files_[segments] = response_with(entry.path(), entry.file_size(), type);
    }
}

std::optional<HttpResponse> StaticFiles::answer(const HttpRequest& request) const {
    const auto found = files_.find(HttpTarget{request.target}.segments);
    if (found == files_.end()) return std::nullopt;
    const HttpResponse& file = found->second;
    if (request.header("if-none-match").find(file.headers.at("ETag")) == std::string::npos) {
        return file;
    }
    return HttpResponse{304, "", file.content_type, file.headers};
}

}  // namespace tickline
