#include "render-client/stage_art.hpp"

namespace tickline::render {

StageArt::StageArt(const Stage& stage, const Manifest& manifest, FileCache<Sheet>& sheets)
    : unknown_(manifest.sprites.at("ui/unknown"), sheets) {
    // Many names can fall back on one entry.
    std::map<const SpriteEntry*, std::shared_ptr<const Sprite>> made;
    for (const AssetName& asset : stage.sprites) {
        const SpriteEntry* entry = look_up(manifest.sprites, asset);
        auto& sprite = made[entry];
        if (entry == nullptr) {
            unknown_names_.push_back(asset.name);
        } else if (!sprite) {
            sprite = std::make_shared<const Sprite>(*entry, sheets);
        }
        sprites_.push_back(sprite);
    }
}

}  // namespace tickline::render
