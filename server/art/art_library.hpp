#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "tickline/state.hpp"

namespace tickline {

// The art that a server offers: a folder's manifest.json, with each file renamed by its hash, and
// those files. All is read at the start, and any thread may then use it.
class ArtLibrary {
public:
    // A folder without a manifest offers nothing. What cannot be offered is logged and left out.
    explicit ArtLibrary(const std::filesystem::path& folder);

    // An empty name finds the manifest. Empty if there is no such file.
    [[nodiscard]] Bytes find(std::string_view name) const;

private:
    std::string add(const std::filesystem::path& file);

    std::map<std::string, std::string, std::less<>> files_;
    std::size_t bytes_ = 0;
};

}  // namespace tickline
