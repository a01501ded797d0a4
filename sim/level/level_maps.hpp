#pragma once

// The maps of one level. They are folded into its text, after the TOML, so that whoever gets the
// text needs no other file and no importer. Recordings store this form: it may never change under
// the same mark.

#include <map>
#include <string>
#include <string_view>

#include "tickline/map.hpp"

namespace tickline {

inline constexpr std::size_t max_level_maps = 16;
inline constexpr std::size_t max_folded_map_bytes = 3 << 20;  // Of all maps of a level.

class LevelMaps {
public:
    // The part of a level's text that people wrote.
    static std::string_view toml_of(std::string_view text);

    // Takes what follows the TOML in a level's text. False if that is damaged.
    [[nodiscard]] bool unfold(std::string_view text);
    // Returns the limit that the map is past, or nothing once find() has it.
    std::string_view add(const std::string& name, Map map);

    [[nodiscard]] const Map* find(const std::string& name) const;
    // What to append to the TOML for the maps that were added.
    [[nodiscard]] const std::string& folded() const { return folded_; }

private:
    bool read_maps(std::string_view bytes);

    std::map<std::string, Map> maps_;
    std::string folded_;
    std::int64_t cells_ = 0;
};

}  // namespace tickline
