#pragma once

#include <filesystem>
#include <map>
#include <memory>

namespace tickline::render {

// Shares one decoded copy of a file among its users, and holds nothing once the last has let go.
// An Asset is constructed from its path.
template <class Asset>
class FileCache {
public:
    std::shared_ptr<const Asset> get(const std::filesystem::path& file) {
        std::weak_ptr<const Asset>& known = assets_[file];
        if (auto asset = known.lock()) return asset;
        auto asset = std::make_shared<const Asset>(file);
        known = asset;
        ++decodes_;
        return asset;
    }

    [[nodiscard]] std::size_t decodes() const { return decodes_; }

private:
    std::map<std::filesystem::path, std::weak_ptr<const Asset>> assets_;
    std::size_t decodes_ = 0;
};

}  // namespace tickline::render
