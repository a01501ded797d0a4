#include "render-client/screen.hpp"

#include <fmt/format.h>

#include "render-client/standings.hpp"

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
    if (frame_) draw_match(window, extras);
    if (!extras.notice.empty()) {
        Overlay{picture_, font_, {{0, 0}, sf::Vector2i{window}}}.notice(extras.notice,
                                                                        extras.notice_detail);
    }
    return picture_;
}

void Screen::draw_match(sf::Vector2u window, const Extras& extras) {
    const Stage& stage = session_.stage;
    const PlayerView& view = frame_->view;
    viewport_ = fit_view({stage.view_width, stage.view_height}, window);
    viewport_.camera = reduced_motion_ ? view.steady_camera : view.camera;
    const World world{stage, *art_, frame_->scene, blend_, viewport_, time_, reduced_motion_};
    draw_world(picture_, world);

    Overlay overlay{picture_, font_, viewport_.area};
    overlay.names(world, roster_, view.slot);
    cover_outside(picture_, viewport_.area, sf::Vector2i{window});
    if (view.slot != no_slot) overlay.hud(world, view);
    if (extras.net_graph != nullptr) extras.net_graph->draw(overlay, session_.predicting);
    draw_status(overlay, extras);
}

void Screen::draw_status(Overlay& overlay, const Extras& extras) const {
    const Scene& scene = frame_->scene;
    const PlayerView& view = frame_->view;
    const bool spectating = session_.slot == no_slot;
    if (scene.phase == Phase::results) {
        draw_table(overlay, "Results", scene, roster_, view.slot);
        overlay.footer(fmt::format("Next round in {}", scene.seconds_left));
        return;
    }

    if (extras.player_table) {
        draw_table(overlay, fmt::format("Players: {}", scene.players.size()), scene, roster_,
                   view.slot);
    } else {
        draw_leaders(overlay, scene, roster_, view.slot);
    }
    if (scene.phase == Phase::countdown) {
        overlay.headline(fmt::format("Round ends in {}", scene.seconds_left));
    } else if (view.status == PlayerStatus::out && !spectating) {
        overlay.headline("Game over");
    } else if (extras.title) {
        overlay.headline(session_.stage.title);
    }

    if (!extras.help.empty()) {
        overlay.footer(extras.help);
    } else if (spectating) {
        overlay.footer(view.slot == no_slot ? "Waiting for players"
                                            : "Watching " + name_of(view.slot, roster_));
    } else if (view.status == PlayerStatus::finished) {
        overlay.footer("Finished! Waiting for the others");
    }
}

}  // namespace tickline::render
