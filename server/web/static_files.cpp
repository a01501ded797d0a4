#include "server/web/static_files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tickline/state.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;

// Scripts come from here alone. After a move, the socket and the art come from another server.
constexpr const char* content_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src http: https: ws: wss:; "
    "object-src 'none'; base-uri 'none'; "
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

std::string hash_in_hex(const std::string& body) {
    return fmt::format(
        "{:016x}", hash_bytes({reinterpret_cast<const std::uint8_t*>(body.data()), body.size()}));
}

HttpResponse response_with(std::string body, const char* type) {
    const std::string hash = hash_in_hex(body);
    return {200,
            std::move(body),
            type,
            {{"ETag", '"' + hash + '"'},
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

    nlohmann::json index{{"core", add_module(resources / "web" / "core.wasm.gz")}};
    if (const fs::path game = resources / "game.wasm.gz"; fs::exists(game)) {
        index["game"] = add_module(game);
    }
    // A page that is open learns from this that the server has been upgraded.
    std::string tags;
    for (const auto& [path, file] : files_) tags += file.headers.at("ETag");
    index["release"] = hash_in_hex(tags);
    files_[{"modules.json"}] = response_with(index.dump(), "application/json");
}

std::string StaticFiles::read(const fs::path& file) {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(file, missing);
    if (missing) throw std::runtime_error("the players' page needs the file " + file.string());
    bytes_ += size;
    if (bytes_ > max_bytes) {
        throw std::runtime_error(fmt::format("the page and its art exceed {} MiB at {}",
                                             max_bytes >> 20, file.string()));
    }
    std::string body(size, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(body.data(), std::ssize(body))) {
        throw std::runtime_error("cannot read " + file.string());
    }
    return body;
}

std::string StaticFiles::add_module(const fs::path& file) {
    HttpResponse module = response_with(read(file), "application/wasm");
    if (!module.body.starts_with("\x1F\x8B")) {
        throw std::runtime_error(file.string() + " is not a gzipped module; build it again");
    }
    module.headers["Content-Encoding"] = "gzip";
    module.headers["Cache-Control"] = "public, max-age=31536000, immutable";
    const std::string name = hash_in_hex(module.body) + ".wasm";
    files_[{"modules", name}] = std::move(module);
    return "modules/" + name;
}

void StaticFiles::add_folder(const fs::path& folder, const std::vector<std::string>& prefix) {
    if (!fs::is_directory(folder)) {
        throw std::runtime_error("the players' page needs the folder " + folder.string());
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder}) {
        const char* type = media_type_of(entry.path());
        if (type == nullptr || !entry.is_regular_file()) continue;
        std::vector<std::string> segments = prefix;
        for (const fs::path& name : entry.path().lexically_relative(folder)) {
            segments.push_back(name.string());
        }
        files_[segments] = response_with(read(entry.path()), type);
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
