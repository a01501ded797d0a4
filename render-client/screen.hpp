#pragma once

#include <optional>

#include "client/client.hpp"
#include "render-client/font.hpp"
#include "render-client/net_graph.hpp"
#include "render-client/panels.hpp"
#include "render-client/world.hpp"

namespace tickline::render {

// What the window shows besides the match itself.
struct Extras {
    bool player_table = false;
    bool title = false;
    const NetGraph* net_graph = nullptr;
    std::string footer = {};
    std::string notice = {};
    std::string notice_detail = {};
    const RoundResults* results = nullptr;  // Of a round that has just ended.
    Cells cells = {};
    bool menu = false;  // The cells are a page that hides the match's own text.
    std::optional<std::size_t> focus = {};
    sf::Vector2i pointer = {};
    std::span<const Widget> widgets = {};  // For those in the world.
    std::vector<FeedLine> feed = {};
    int feed_lines = 0;  // How many always have room.
};

// Composes each frame of the window. It keeps the last scene, to show while the link is down.
class Screen {
public:
    Screen(const Manifest& manifest, bool reduced_motion);

    void begin(const ClientRoom& session);  // Throws if a sheet that it needs cannot be used.
    void update(const Frame& frame, const std::vector<RosterEntry>& roster, Duration time);
    const Picture& compose(sf::Vector2u window, const Extras& extras);

    [[nodiscard]] const Viewport& viewport() const { return viewport_; }  // As last composed.
    [[nodiscard]] const std::vector<Target>& targets() const { return panels_.targets(); }
    [[nodiscard]] const StageArt& art() const { return *art_; }
    [[nodiscard]] std::size_t sheets_decoded() const { return sheets_.decodes(); }

private:
    sf::Vector2i draw_match(sf::Vector2u window, const Extras& extras);  // Gives the HUD's size.
    [[nodiscard]] Cells cells_of(const Overlay& overlay, const Extras& extras) const;

    const Manifest& manifest_;
    bool reduced_motion_;
    FileCache<Sheet> sheets_;
    Font font_;
    ClientRoom session_;
    std::unique_ptr<StageArt> art_;
    std::optional<Frame> frame_;
    std::vector<RosterEntry> roster_;
    FrameBlend blend_;
    Duration time_{};
    Viewport viewport_;
    Panels panels_;
    Picture picture_;
};

}  // namespace tickline::render
