#include "render-client/play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "client/udp/udp_client.hpp"
#include "render-client/autopilot.hpp"
#include "render-client/credentials.hpp"
#include "render-client/desktop_window.hpp"
#include "render-client/screen.hpp"
#include "render-client/server_art.hpp"
#include "render-client/speaker.hpp"
#include "render-client/ui.hpp"

namespace tickline::render {
namespace {

using namespace std::chrono_literals;

constexpr Duration title_time = 2500ms;
constexpr Duration help_time = 8s;
constexpr Duration verdict_time = 5s;  // In a game that has no phase for its results.
constexpr Duration closing_time = 3s;  // For reading why a match has ended.

volatile std::sig_atomic_t interrupted = 0;

Time clock_now() {
    return std::chrono::steady_clock::now();
}

std::optional<ArtCache> cache_in(const std::filesystem::path& folder) {
    return folder.empty() ? std::nullopt : std::optional{ArtCache{folder}};
}

class MatchWindow {
public:
    MatchWindow(const Settings& settings, const Manifest& manifest)
        : settings_(settings),
          credentials_(settings.client, settings.state_folder),
          art_(manifest, settings.stock_art, cache_in(settings.cache_folder)),
          window_(settings.size, settings.fullscreen),
          screen_(art_.manifest(), settings.reduced_motion),
          ui_(settings.bindings),
          link_(connect()),
          show_net_graph_(settings.net_graph) {
        set_muted(settings.muted);
    }

    void run() {
        while (!quit_ && interrupted == 0) {
            const Time now = clock_now();
            read_events();
            link_->poll(now);
            follow_connection();
            follow_session();
            follow_room(now);
            follow_art(now);
            const bool fresh = take_frame(now);
            const Picture& picture = show(extras(now));
            if (fresh && screenshot_is_due(now)) {
                save_screenshot(picture);
                break;
            }
            serve_link_until(now + settings_.frame_interval);
        }
        link_->impair({});
        client().leave(clock_now());
        credentials_.follow(client());
    }

private:
    Client& client() { return link_->client(); }
    [[nodiscard]] const Client& client() const { return link_->client(); }
    [[nodiscard]] bool unattended() const { return !settings_.screenshot.empty(); }

    std::unique_ptr<UdpClient> connect() {
        ClientOptions options = credentials_.options();
        options.observer = &art_;
        if (!settings_.script.empty()) {
            options.input = [this](Tick tick) {
                return autopilot_ ? autopilot_->next(tick) : Input{};
            };
        }
        return std::make_unique<UdpClient>(std::move(options), settings_.impairment);
    }

    void follow_connection() {
        credentials_.follow(client());
        if (credentials_.key_has_changed(client())) {
            credentials_.go_on_without_secrets(client());
            link_ = connect();
        }
        if (client().state() != ClientState::closed) return;
        const std::string& field = client().close_field();
        end_with(field.empty() ? client().reason()
                               : fmt::format("{} (--{})", client().reason(), field));
    }

    void set_muted(bool muted) {
        muted_ = muted;
        if (!muted && !speaker_) {
            speaker_ = Speaker::open();
            if (!speaker_) fmt::print(stderr, "No audio device: playing without sound.\n");
            if (speaker_ && serial_ != 0)
                speaker_->set_stage(client().session()->stage, art_.manifest());
        }
        if (speaker_) Speaker::set_muted(muted);
    }

    void read_events() {
        while (const auto event = window_.next_event()) {
            if (event->type == sf::Event::Closed) quit_ = true;
            for (const Request& request : ui_.handle(*event, screen_.targets())) {
                if (request.kind == Request::Kind::action) act(request.text);
                pass_on(request, client());
            }
            window_.set_key_repeat(ui_.typing());
            pass_on_input();
        }
        pass_on_input();  // The camera moves the world under a resting pointer.
    }

    // The viewport and the client's last frame are both those of the picture on the screen.
    void pass_on_input() {
        const Input input = ui_.input(screen_.viewport());
        client().hold(input);
        if (autopilot_) autopilot_->hold(input);
    }

    void act(const std::string& action) {
        if (action == "quit") quit_ = true;
        if (action == "net_graph") show_net_graph_ = !show_net_graph_;
        if (action == "mute") set_muted(!muted_);
        if (action == "next_player" || action == "previous_player") watch(action == "next_player");
        if (action == "fullscreen") window_.toggle_fullscreen();
    }

    void watch(bool next) {
        const std::vector<RosterEntry>& roster = client().roster();
        if (serial_ == 0 || client().session()->slot != no_slot || roster.empty()) return;
        const auto current = std::ranges::find(roster, watched_, &RosterEntry::slot);
        const auto index = static_cast<std::size_t>(current - roster.begin());
        client().watch(roster[(index + (next ? 1 : roster.size() - 1)) % roster.size()].slot);
    }

    void follow_session() {
        const ClientRoom* session = client().session();
        if (session == nullptr || session->serial == serial_) return;
        const std::uint64_t resumes = client().stats().resumes;
        if (std::exchange(resumes_, resumes) != resumes) art_.restart();
        art_.set_stage(session->stage);
        dress(*session);
        follow_room(clock_now());
        if (serial_ == 0) {
            fmt::print(stderr, "Joined {} as {}.\n", printable(session->room),
                       session->slot == no_slot ? "a spectator" : printable(session->name));
            warn_of_other_level(*session);
            warn_of_unused_bindings();
        }
        serial_ = session->serial;
        if (std::exchange(why_unpredicted_, session->why_unpredicted) != session->why_unpredicted &&
            !why_unpredicted_.empty()) {
            fmt::print(stderr, "{}\n", unpredicted_notice());
            unpredicted_until_ = clock_now() + help_time;
        }
        if (session->level == level_) return;

        level_ = session->level;
        level_began_ = clock_now();
        names_checked_ = false;
        window_.set_title(printable(session->room) + " - Tickline");
        window_.set_view({session->stage.view_width, session->stage.view_height});
    }

    void follow_room(Time now) {
        const RoomState& state = client().room_state();
        if (client().session() == nullptr || state.revision() == revision_) return;
        revision_ = state.revision();
        RoomView room;
        room.copy(*client().session(), state);
        // A level begins for its players with the countdown.
        if (ui_.room().gathering()) level_began_ = now;
        ui_.follow(std::move(room), now);
        if (!state.results() || state.results()->round == round_) return;
        round_ = state.results()->round;
        results_until_ = now + verdict_time;
        if (!state.results()->replay.empty()) {
            fmt::print(stderr, "Round {} is over. Watch it again at {}\n", *round_,
                       state.results()->replay);
        }
    }

    // Results are shown through the phase that they came with, and never in a later one.
    void follow_phase(Phase phase, Time now) {
        if (phase == Phase::results && now < results_until_) results_until_ = never;
        if (phase != Phase::results && results_until_ == never) results_until_ = Time::min();
    }

    [[nodiscard]] std::string unpredicted_notice() const {
        return "Not predicting, so keys wait for the server. " + why_unpredicted_;
    }

    void dress(const ClientRoom& session) {
        try {
            screen_.begin(session);
        } catch (const std::runtime_error& error) {
            if (!art_.withdraw(error.what())) throw;
            screen_.begin(session);
        }
        if (speaker_) speaker_->set_stage(session.stage, art_.manifest());
    }

    void follow_art(Time now) {
        if (serial_ == 0) return;
        const auto request = [&](std::string_view file, std::uint32_t offset) {
            client().request_art(file, offset, now);
        };
        if (art_.advance(request, now)) dress(*client().session());
        if (now < unpredicted_until_ && !art_.progress().empty())
            unpredicted_until_ = now + help_time;
        if (!art_.settled() || std::exchange(names_checked_, true)) return;
        for (const std::string& name : screen_.art().unknown_names()) {
            fmt::print(stderr, "warning: no sprite is called \"{}\"; see --assets\n",
                       excerpt(name));
        }
    }

    void warn_of_other_level(const ClientRoom& session) const {
        const std::string& wanted = settings_.client.level;
        if (wanted.empty() || equal_ignoring_case(wanted, session.level)) return;
        fmt::print(stderr, "warning: this room is already playing {}; for {}, name a new --room\n",
                   excerpt(session.level), excerpt(wanted));
    }

    void warn_of_unused_bindings() const {
        for (const auto& chosen : settings_.bindings) {
            const auto same = [&](const auto& bound) {
                return equal_ignoring_case(bound.first, chosen.first);
            };
            if (std::ranges::any_of(ui_.bindings(), same)) continue;
            fmt::print(stderr, "warning: this game has no action \"{}\"\n", excerpt(chosen.first));
        }
    }

    bool take_frame(Time now) {
        net_graph_.record(client().stats(), now);
        const Frame* frame = client().frame(now);
        if (frame == nullptr) return false;
        const ClientRoom& session = *client().session();
        if (!first_frame_) {
            if (unattended() && !art_.settled()) return false;
            first_frame_ = now;
            if (!settings_.script.empty()) {
                autopilot_.emplace(load_script(settings_.script, session.input), session.input,
                                   unattended());
            }
        }
        screen_.update(*frame, client().roster(), now - *first_frame_);
        watched_ = frame->view.slot;
        follow_phase(frame->scene.phase, now);
        for (const Cue& cue : frame->cues) {
            if (!speaker_) break;
            speaker_->play(cue.sound, cue_volume(cue, frame->scene, frame->view, session.stage));
        }
        return true;
    }

    [[nodiscard]] Extras extras(Time now) const {
        Extras extras = ui_.extras(now);
        extras.title = !unattended() && now < level_began_ + title_time;
        if (show_net_graph_) extras.net_graph = &net_graph_;
        const std::optional<RoundResults>& results = client().room_state().results();
        if (results && now < results_until_) extras.results = &*results;
        if (!first_frame_) {
            extras.notice = "Connecting";
            extras.notice_detail =
                client().reason().empty() ? settings_.client.server : client().reason();
        } else if (client().state() != ClientState::joined) {
            extras.notice = "Reconnecting";
            extras.notice_detail = client().reason();
        } else {
            extras.footer = footer(now);
        }
        return extras;
    }

    [[nodiscard]] std::string footer(Time now) const {
        if (unattended()) return {};
        if (std::string progress = art_.progress(); !progress.empty()) return progress;
        if (now < unpredicted_until_) return unpredicted_notice();
        if (now >= std::max(level_began_, unpredicted_until_) + help_time) return {};
        return describe_controls(ui_.room(), ui_.bindings());
    }

    void save_screenshot(const Picture& picture) const {
        save_picture(picture, window_.size(), settings_.screenshot);
        fmt::print("Saved {}: {}\n", settings_.screenshot.string(),
                   client().session()->predicting
                       ? fmt::format("predicted, with {} corrections", client().stats().corrections)
                       : "not predicted");
    }

    const Picture& show(const Extras& extras) {
        const Picture& picture = screen_.compose(window_.size(), extras);
        window_.show(picture);
        return picture;
    }

    [[nodiscard]] bool screenshot_is_due(Time now) const {
        if (!unattended() || client().state() != ClientState::joined || !art_.settled())
            return false;
        if (!autopilot_) return now >= *first_frame_ + 2 * NetGraph::interval;
        const ClientRoom& session = *client().session();
        if (session.slot == no_slot)
            return now >= *first_frame_ + duration_of(autopilot_->length());
        if (!autopilot_->finished()) return false;
        const Tick drawn =
            client().latest_tick() - client().stats().interpolation_delay / tick_duration;
        return session.predicting || drawn > autopilot_->last_tick();
    }

    // Inputs fall due between frames too.
    void serve_link_until(Time deadline) {
        while (clock_now() < deadline && interrupted == 0) {
            const Time soonest = clock_now() + 1ms;
            std::this_thread::sleep_until(
                std::min(deadline, std::max(soonest, link_->next_poll())));
            read_events();
            link_->poll(clock_now());
        }
    }

    [[noreturn]] void end_with(const std::string& reason) {
        const Time until = clock_now() + (first_frame_ && !unattended() ? closing_time : 0s);
        while (clock_now() < until && !quit_ && interrupted == 0) {
            read_events();
            show({.notice = "Disconnected", .notice_detail = reason});
            std::this_thread::sleep_for(50ms);
        }
        throw std::runtime_error(printable(reason));
    }

    const Settings& settings_;
    Credentials credentials_;
    ServerArt art_;
    DesktopWindow window_;
    Screen screen_;
    Ui ui_;
    std::optional<Autopilot> autopilot_;
    std::unique_ptr<Speaker> speaker_;
    std::unique_ptr<UdpClient> link_;
    NetGraph net_graph_;

    std::uint32_t serial_ = 0;
    std::uint64_t revision_ = 0;          // Of the room's state, as ui_ has it.
    std::optional<std::uint32_t> round_;  // The last that has ended.
    Time results_until_ = Time::min();
    std::optional<std::uint64_t> resumes_;  // As of the connection that art_ uses.
    bool names_checked_ = false;
    std::string why_unpredicted_;
    Time unpredicted_until_ = Time::min();
    std::optional<std::string> level_;
    Time level_began_;
    std::optional<Time> first_frame_;
    Slot watched_ = no_slot;
    bool show_net_graph_;
    bool muted_ = true;
    bool quit_ = false;
};

}  // namespace

void play(const Settings& settings, const Manifest& manifest) {
    // So that the slot is given up, rather than kept for a resume that never comes.
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    MatchWindow{settings, manifest}.run();
}

}  // namespace tickline::render
