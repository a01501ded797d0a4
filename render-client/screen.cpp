#include "render-client/screen.hpp"

#include <algorithm>

#include "render-client/status.hpp"

namespace tickline::render {
namespace {

void cover_outside(Picture& picture, const sf::IntRect& area, sf::Vector2i window) {
    constexpr Colour black = 0x000000FF;
    const int right = area.left + area.width;
    const int bottom = area.top + area.height;
    picture.fill({0, 0, window.x, area.top}, black);
    picture.fill({0, bottom, window.x, window.y - bottom}, black);
    picture.fill({0, 0, area.left, window.y}, black);
    picture.fill({right, 0, window.x - right, window.y}, black);
}

}  // namespace

Screen::Screen(const Manifest& manifest, bool reduced_motion)
    : manifest_(manifest),
      reduced_motion_(reduced_motion),
      font_(Sprite{manifest.sprites.at("ui/font"), sheets_}) {}

void Screen::begin(const ClientRoom& session) {
    art_ = std::make_unique<StageArt>(session.stage, manifest_, sheets_);
    if (session.stage != session_.stage) frame_.reset();
    session_ = session;
    blend_ = {};
}

void Screen::update(const Frame& frame, const std::vector<RosterEntry>& roster, Duration time) {
    const float seconds = std::chrono::duration<float>{time - time_}.count();
    blend_.advance(frame.scene, session_.stage.blend_ticks, seconds * ticks_per_second);
    frame_ = frame;
    roster_ = roster;
    time_ = time;
}

const Picture& Screen::compose(sf::Vector2u window, const Extras& extras) {
    picture_.clear();
    const sf::IntRect whole{{0, 0}, sf::Vector2i{window}};
    const sf::Vector2i hud = frame_ ? draw_match(window, extras) : sf::Vector2i{};
    if (extras.menu) {
        picture_.fill(whole, faded(panel_colour, 0.6F));
    } else if (!extras.notice.empty()) {
        Overlay{picture_, font_, whole}.notice(extras.notice, extras.notice_detail);
    }
    const Overlay overlay{picture_, font_, frame_ ? viewport_.area : whole};
    const Cells cells = cells_of(overlay, extras);
    panels_.draw(overlay, {cells, extras.feed, std::max(extras.feed_lines, extras.menu ? 0 : 2),
                           extras.menu ? sf::Vector2i{} : hud, extras.focus, extras.pointer});
    return picture_;
}

sf::Vector2i Screen::draw_match(sf::Vector2u window, const Extras& extras) {
    const Stage& stage = session_.stage;
    const PlayerView& view = frame_->view;
    viewport_ = fit_view({stage.view_width, stage.view_height}, window);
    viewport_.camera = reduced_motion_ ? view.steady_camera : view.camera;
    const World world{stage, *art_, frame_->scene, blend_, viewport_, time_, reduced_motion_};
    draw_world(picture_, world);

    Overlay overlay{picture_, font_, viewport_.area};
    if (!extras.menu) overlay.labels(world, extras.widgets, roster_, view.slot);
    cover_outside(picture_, viewport_.area, sf::Vector2i{window});
    if (extras.net_graph != nullptr) extras.net_graph->draw(overlay, session_.predicting);
    if (view.slot == no_slot || extras.menu) return {};
    return overlay.hud(world, view, colour_of(entry_of(view.slot, roster_)));
}

Cells Screen::cells_of(const Overlay& overlay, const Extras& extras) const {
    if (extras.menu) {
        Cells cells = extras.cells;
        if (!extras.notice.empty()) {
            cells.push_back(
                {.place = Widget::Place::top, .text = extras.notice, .colour = accent_colour});
        }
        return cells;
    }
    if (!frame_ || !extras.notice.empty()) return {};
    return with_status(extras.cells,
                       {session_, *frame_, roster_, extras.results, extras.player_table,
                        extras.title, extras.footer},
                       font_, {overlay.width(), overlay.height()});
}

}  // namespace tickline::render
