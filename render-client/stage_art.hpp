#pragma once

#include <vector>

#include "render-client/sprite.hpp"
#include "tickline/stage.hpp"

namespace tickline::render {

// The entry for a name, or else for its fallback, or else null.
template <class Entry>
const Entry* look_up(const std::map<std::string, Entry>& entries, const AssetName& asset) {
    auto found = entries.find(asset.name);
    if (found == entries.end()) found = entries.find(asset.fallback);
    return found == entries.end() ? nullptr : &found->second;
}

// The sprites that a stage names. Make the next stage's before dropping this one, and the sheets
// that they share are not decoded again.
class StageArt {
public:
    StageArt(const Stage& stage, const Manifest& manifest, FileCache<Sheet>& sheets);

    // Null for a name that the manifest lacks.
    [[nodiscard]] const Sprite* find(std::size_t index) const {
        return index < sprites_.size() ? sprites_[index].get() : nullptr;
    }
    // A question mark for such a name.
    [[nodiscard]] const Sprite& operator[](std::size_t index) const {
        const Sprite* sprite = find(index);
        return sprite != nullptr ? *sprite : unknown_;
    }
    [[nodiscard]] const std::vector<std::string>& unknown_names() const { return unknown_names_; }

private:
    Sprite unknown_;
    std::vector<std::shared_ptr<const Sprite>> sprites_;
    std::vector<std::string> unknown_names_;
};

}  // namespace tickline::render
