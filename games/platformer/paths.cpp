#include "games/platformer/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tickline::platformer {
namespace {

// Windows opens a device in place of a file with such a name, whatever its extension.
bool is_device_name(std::string_view stem) {
    const std::string name = lower_case(stem.substr(0, stem.find_last_not_of(' ') + 1));
    if (name == "con" || name == "prn" || name == "aux" || name == "nul") return true;
    if (!name.starts_with("com") && !name.starts_with("lpt")) return false;
    const std::string number = name.substr(3);
    return (number.size() == 1 && number[0] >= '0' && number[0] <= '9') || number == "¹" ||
           number == "²" || number == "³";
}

// Empty if every system accepts the file or folder name.
std::string_view objection_to_name(std::string_view name) {
    const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7F; };
    if (std::ranges::any_of(name, is_control)) return "must not hold a control character";
    if (name.find_first_of(R"(\<>:"|?*)") != std::string_view::npos) {
        return R"(must not hold any of \ < > : " | ? *)";
    }
    const std::string_view stem = name.substr(0, name.find('.'));
    if (stem.empty()) return "must not have a part that is empty or starts with a dot";
    if (is_device_name(stem))
        return "must not use a name that Windows reserves, such as CON or COM1";
    return {};
}

bool require_portable(LevelReader& in, std::string_view key, std::string_view path) {
    while (true) {
        const std::size_t slash = path.find('/');
        const std::string_view objection = objection_to_name(path.substr(0, slash));
        if (!in.require(objection.empty(), key, objection)) return false;
        if (slash == std::string_view::npos) return true;
        path.remove_prefix(slash + 1);
    }
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string read_asset_path(LevelReader& in, std::string_view key, std::string_view folder,
                            std::initializer_list<std::string_view> endings) {
    std::string path = in.text(key, 63);
    if (path.empty() || !require_portable(in, key, path)) return {};
    std::string patterns;
    for (const std::string_view ending : endings) {
        if (path.starts_with(folder) && path.ends_with(ending)) return path;
        patterns += fmt::format(" or {}*{}", folder, ending);
    }
    in.error(key, "must be empty" + patterns);
    return {};
}

std::string read_level_name(LevelReader& in, std::string_view key) {
    constexpr std::string_view folder = "levels/";
    constexpr std::string_view ending = ".toml";
    const std::string path = in.text(key, 255);
    if (path.empty() || !require_portable(in, key, path)) return {};
    if (!path.starts_with(folder) || !path.ends_with(ending) ||
        path.find('/', folder.size()) != std::string::npos) {
        in.error(key, "must be empty or levels/NAME.toml, with no further folder");
        return {};
    }
    return path.substr(folder.size(), path.size() - folder.size() - ending.size());
}

}  // namespace tickline::platformer
