#include "tools/replay/replay_service.hpp"

#include <utility>

#include "protocol/snapshot/input_message.hpp"
#include "protocol/snapshot/stream.hpp"
#include "protocol/widget_codec.hpp"
#include "recording/film.hpp"
#include "server/rooms/welcome.hpp"

namespace tickline {
namespace {

constexpr std::size_t max_shown_name_bytes = 64;
constexpr Tick frames_between_widgets = 6;
constexpr Duration max_frame_lateness = std::chrono::milliseconds{250};

std::string shown_name(std::string_view name) {
    return printable(name.substr(0, max_shown_name_bytes));
}

}  // namespace

class ReplayService::Viewer {
public:
    Viewer(Link& link, const wire::Join& join, const ReplayService& service)
        : link_(link),
          name_(shown_name(view_of(join.name()))),
          max_bytes_per_second_(join.max_bytes_per_second()),
          delta_format_(join.delta_format()),
          playback_(service.excerpt_, service.games_, service.settings_) {
        start_epoch(service.frame_);
    }

    void show(Tick frame, Time now) {
        playback_.next_frame();
        if (playback_.replay().jumps() != jumps_) start_epoch(frame - 1);
        announce_roster();
        const Scene& scene = playback_.scene();
        if (scene.player(watched_) == nullptr) {
            watched_ = scene.players.empty() ? no_slot : scene.players.front().slot;
        }
        tell_remarks();
        if (frame % frames_between_widgets == 0) send_widgets();
        source_.record(frame, scene, playback_.cues());
        stream_.send(source_, watched_, {}, link_, now);
    }

    void acknowledge(Bytes message, Tick frame, Time now) {
        if (InputMessage inputs;
            read_inputs(message, epoch_, frame, inputs) == InputsRead::current) {
            stream_.acknowledge(inputs.ack_tick, inputs.ack_bits, now);
        }
    }
    void watch(Slot slot) {
        if (playback_.scene().player(slot) != nullptr) watched_ = slot;
    }
    [[nodiscard]] Link& link() const { return link_; }

private:
    void start_epoch(Tick frame) {
        const Replay& replay = playback_.replay();
        jumps_ = replay.jumps();
        source_.reset();
        stream_.start(++epoch_, max_bytes_per_second_, delta_format_);
        announced_ = {};
        widgets_.clear();
        send_welcome(link_,
                     {.epoch = epoch_,
                      .room = shown_name(replay.reader().header().room),
                      .name = name_,
                      .tick = frame,
                      .level_name = shown_name(replay.reader().level().name)},
                     replay.simulation().level());
    }

    void announce_roster() {
        wire::RosterT roster = roster_of(playback_.replay());
        std::vector<std::uint8_t> whole = encode_message(roster);
        if (whole == announced_.whole) return;
        roster.left = std::exchange(announced_.slots, {});
        for (const auto& member : roster.members) {
            std::erase(roster.left, member->slot);
            announced_.slots.push_back(member->slot);
        }
        link_.send_reliable(encode_message(roster));
        announced_.whole = std::move(whole);
    }

    void tell_remarks() {
        for (const Remark& remark : playback_.remarks()) {
            if (!is_addressed(remark.to, playback_.replay().simulation(), watched_)) continue;
            link_.send_reliable(encode_message(line_of(remark)));
        }
    }

    void send_widgets() {
        std::vector<Widget> widgets =
            widgets_of(playback_.replay().simulation(), watched_, playback_.scene());
        if (widgets == widgets_) return;
        link_.send_reliable(encode_message(widget_changes(widgets_, widgets)));
        widgets_ = std::move(widgets);
    }

    struct Announced {
        std::vector<std::uint8_t> whole;  // A Roster of everyone.
        std::vector<Slot> slots;
    };

    Link& link_;
    std::string name_;
    std::uint32_t max_bytes_per_second_;
    std::uint8_t delta_format_;
    Playback playback_;
    SnapshotSource source_;
    SnapshotStream stream_;
    Announced announced_;
    std::vector<Widget> widgets_;
    std::uint32_t epoch_ = 0;
    std::uint32_t jumps_ = 0;
    Slot watched_ = no_slot;
};

ReplayService::ReplayService(const Excerpt& excerpt, const Games& games, PlaybackSettings settings,
                             std::function<void(const std::string&)> warn)
    : excerpt_(excerpt), games_(games), settings_(settings), warn_(std::move(warn)) {}

ReplayService::~ReplayService() = default;

void ReplayService::on_open(Link& link, Bytes join, Time now) {
    using enum wire::CloseReason;
    const wire::Message* message = verify_message(join);
    const wire::Join* request = message != nullptr ? message->body_as_Join() : nullptr;
    if (request == nullptr) return close_link(link, {bad_request, "That was not a join."});
    if (stopped_) return close_link(link, {shutting_down, "The replay is over."});
    if (viewers_.size() >= max_viewers) {
        return close_link(link, {server_full, "This replay has all the viewers it can take."});
    }
    if (viewers_.empty()) origin_ = now - duration_of(frame_);
    try {
        viewers_.push_back(std::make_unique<Viewer>(link, *request, *this));
    } catch (const std::exception& error) {
        send_away(link, error);
    }
}

void ReplayService::on_reliable(Link& link, Bytes message, Time now) {
    const wire::Message* verified = verify_message(message);
    Viewer* viewer = viewer_of(link);
    if (verified == nullptr || viewer == nullptr) return;
    if (const wire::Watch* watch = verified->body_as_Watch()) viewer->watch(watch->slot());
    if (verified->body_type() == wire::Body::Leave) {
        on_lost(link, now);
        close_link(link, {wire::CloseReason::left, "You have left."});
    }
}

void ReplayService::on_unreliable(Link& link, Bytes message, Time now) {
    if (Viewer* viewer = viewer_of(link)) viewer->acknowledge(message, frame_, now);
}

void ReplayService::on_lost(Link& link, Time /*now*/) {
    std::erase_if(viewers_, [&](const auto& viewer) { return &viewer->link() == &link; });
}

Time ReplayService::advance(Time now) {
    if (viewers_.empty()) return never;
    const Time due = origin_ + duration_of(frame_ + 1);
    if (now < due) return due;
    // A speed that this machine cannot reach slows the replay down instead of piling up frames.
    if (now - due > max_frame_lateness) origin_ += now - due;
    ++frame_;
    for (std::unique_ptr<Viewer>& viewer : viewers_) {
        try {
            viewer->show(frame_, now);
        } catch (const std::exception& error) {
            send_away(viewer->link(), error);
            viewer.reset();
        }
    }
    std::erase(viewers_, nullptr);
    return origin_ + duration_of(frame_ + 1);
}

void ReplayService::stop(Time /*now*/) {
    stopped_ = true;
    for (const auto& viewer : viewers_) {
        close_link(viewer->link(), {wire::CloseReason::shutting_down, "The replay is over."});
    }
    viewers_.clear();
}

ReplayService::Viewer* ReplayService::viewer_of(const Link& link) {
    const auto found = std::ranges::find_if(
        viewers_, [&](const auto& viewer) { return &viewer->link() == &link; });
    return found != viewers_.end() ? found->get() : nullptr;
}

void ReplayService::send_away(Link& link, const std::exception& error) {
    const std::string text = "The recording cannot be shown further: " + printable(error.what());
    warn_(text);
    close_link(link, {wire::CloseReason::room_closed, text});
}

}  // namespace tickline
