#include "client/client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/plain_text.hpp"
#include "client/command_log.hpp"
#include "client/epoch.hpp"
#include "client/reconnector.hpp"
#include "protocol/stage_codec.hpp"
#include "sim/level/load.hpp"

namespace tickline {
namespace {

constexpr Tick max_welcome_tick = Tick{1} << 52;  // Playback counts ticks in a double.

std::optional<ClientRoom> session_from(const wire::Welcome& welcome) {
    std::optional<InputLayout> input = from_wire(welcome.input());
    std::optional<Stage> stage = from_wire(welcome.stage());
    const bool plays = welcome.role() == wire::Role::player;
    if (!input || !stage || welcome.rules() == nullptr || welcome.tick() < 0 ||
        welcome.tick() > max_welcome_tick || (plays && welcome.slot() >= max_players)) {
        return std::nullopt;
    }
    return ClientRoom{.room = printable(view_of(welcome.room())),
                      .name = printable(view_of(welcome.name())),
                      .slot = plays ? welcome.slot() : no_slot,
                      .game = printable(view_of(welcome.rules()->game())),
                      .rules_version = welcome.rules()->version(),
                      .level = printable(view_of(welcome.level_name())),
                      .input = std::move(*input),
                      .stage = std::move(*stage),
                      .why_unpredicted = {}};
}

}  // namespace

class Client::Core {
public:
    Core(ClientOptions given, ClientNetwork& network)
        : options_(std::move(given)), connection_(options_, network, stats_) {}

    void receive(Bytes datagram, Time now) {
        connection_.receive(datagram, now);
        while (const auto message = connection_.next_message(now)) {
            using Body = wire::Body;
            const wire::Message* table = message->table;
            const Body type = table != nullptr ? table->body_type() : Body::FullSnapshot;
            if (type == Body::Welcome) on_welcome(*table->body_as_Welcome(), now);
            if (!epoch_) continue;
            if (type == Body::FullSnapshot) on_snapshot(*message, datagram.size(), now);
            if (type == Body::ExactView) epoch_->on_view(*table->body_as_ExactView());
            if (type == Body::CommandsTaken)
                commands_.on_taken(table->body_as_CommandsTaken()->count());
            if (table != nullptr && !room_state_.read(*table)) ++stats_.malformed;
            if (type == Body::ArtPart) on_art(*table->body_as_ArtPart());
        }
    }

    void update(Time now) {
        if (epoch_ && connection_.state() != ClientState::closed) {
            epoch_->update([this](Tick tick) { return input_for(tick); }, now);
            send_requests(now);
            if (std::exchange(watch_unsent_, false)) send_watch(now);
            stats_.loss = connection_.loss();
        }
        connection_.advance(now);
    }

    const Frame* frame(Time now) {
        drawing_ = true;
        frame_.cues.clear();
        if (!std::exchange(held_anew_, false)) seen_when_held_ = seen();
        if (epoch_) {
            const InputLog& inputs = epoch_->inputs();
            const Input next = options_.input ? inputs.effective(inputs.newest()) : held_.peek();
            if (epoch_->draw(next, now, frame_)) has_frame_ = true;
        }
        return has_frame_ ? &frame_ : nullptr;
    }

    const Scene& latest_scene() {
        if (std::exchange(latest_stale_, false)) epoch_->decoder().read_scene(latest_);
        return latest_;
    }

private:
    friend Client;

    // The moment at which the player last saw the others.
    [[nodiscard]] double seen() const {
        return has_frame_ ? frame_.tick : static_cast<double>(epoch_ ? epoch_->tick() : 0);
    }

    // What is held was aimed by the picture that was there when it was given.
    Input input_for(Tick tick) {
        Input input = options_.input ? options_.input(tick) : held_.take();
        if (const std::size_t axis = session_->input.seen_axis(); axis < max_axes) {
            const double moment = options_.input || !has_frame_ ? seen() : seen_when_held_;
            const double ms = (static_cast<double>(tick) - moment) * 1000 / ticks_per_second;
            input.axes[axis] = static_cast<std::int16_t>(std::lround(std::clamp(ms, 0.0, 32767.0)));
        }
        return input;
    }

    void request(std::vector<std::uint8_t> message) {
        constexpr std::size_t max_unsent = 16;
        const ClientState state = connection_.state();
        const bool is_in = state == ClientState::joined || state == ClientState::reconnecting;
        if (is_in && requests_.size() < max_unsent) {
            requests_.push_back(std::move(message));
        } else {
            tell_of_unsent();
        }
    }

    void tell_of_unsent() {
        room_state_.add_notice("That was not sent: the server is out of reach.");
    }

    // Requests outlast a hiccup or a takeover, but not an outage after which they would surprise.
    void send_requests(Time now) {
        constexpr std::chrono::seconds max_silence{4};
        if (connection_.state() == ClientState::joined) {
            for (const auto& message : requests_) connection_.send_reliable(message, now);
            requests_.clear();
        } else if (!requests_.empty() &&
                   now >= connection_.last_heard().value_or(now) + max_silence) {
            requests_.clear();
            tell_of_unsent();
        }
        if (session_->slot == no_slot) return;
        commands_.flush([&](std::uint32_t number, const std::string& text) {
            wire::CommandT command;
            command.number = number;
            command.text = text;
            connection_.send_reliable(encode_message(command), now);
        });
    }

    void on_welcome(const wire::Welcome& welcome, Time now) {
        if (welcome.delta_format() != delta_format) {
            connection_.fail(
                fmt::format("The server runs {} version of Tickline than this client.",
                            welcome.delta_format() < delta_format ? "an older" : "a newer"),
                now);
            return;
        }
        std::optional<ClientRoom> next = session_from(welcome);
        if (!next) {
            connection_.fail("The server's welcome makes no sense to this client.", now);
            return;
        }
        // Across a resume, the last picture stands in until there is a new one.
        if (!session_ || session_->stage != next->stage) has_frame_ = false;
        next->serial = session_ ? session_->serial + 1 : 1;
        const std::shared_ptr<const Level> former = std::exchange(level_, nullptr);
        if (options_.games != nullptr && next->slot != no_slot) {
            next->why_unpredicted = load_predicted_level(welcome, *next, former);
        }
        next->predicting = level_ != nullptr;

        epoch_.reset();
        session_ = std::move(next);
        epoch_.emplace(welcome, *session_, level_.get(), connection_, stats_, options_.observer);
        if (drawing_) epoch_->start_drawing(now);
        if (session_->slot != no_slot) commands_.on_welcome(welcome.commands());
        latest_.clear();
        latest_stale_ = false;
        watch_unsent_ = watched_ != no_slot;
    }

    // Returns why not: an unknown game, other rules or a bad level only turn prediction off.
    std::string load_predicted_level(const wire::Welcome& welcome, const ClientRoom& next,
                                     const std::shared_ptr<const Level>& former) {
        const GameType* game = options_.games->find(next.game, next.rules_version);
        if (game == nullptr) {
            const GameType* other = options_.games->newest(next.game);
            if (other == nullptr)
                return fmt::format("This client lacks the rules of {}.", next.game);
            return fmt::format("The room plays version {} of {}, and this client has version {}.",
                               next.rules_version, next.game, other->rules_version);
        }
        if (game->input != next.input) {
            return fmt::format("This client's {} has other controls than the room's.", next.game);
        }
        if (!game->predictable || welcome.level() == nullptr) {
            return fmt::format("The rules of {} offer no prediction.", next.game);
        }
        const std::string text(welcome.level()->begin(), welcome.level()->end());
        const bool same = former && &former->game() == game && former->text() == text;
        level_ = same ? former : load_level(*game, text).level;
        return level_ ? "" : fmt::format("This client cannot read the level {}.", next.level);
    }

    void on_art(const wire::ArtPart& part) const {
        if (options_.observer == nullptr) return;
        const auto* bytes = part.bytes();
        options_.observer->on_art(
            {view_of(part.file()), part.offset(), part.size(),
             bytes != nullptr ? Bytes{bytes->data(), bytes->size()} : Bytes{}});
    }

    void on_snapshot(const Reconnector::Message& message, std::size_t bytes, Time now) {
        const Decoded outcome = epoch_->on_snapshot(message, now);
        if (outcome == Decoded::partial) partial_bytes_ += bytes;
        if (outcome != Decoded::fresh) return;

        const SnapshotSample sample{epoch_->tick(), bytes + std::exchange(partial_bytes_, 0),
                                    stats_.snapshots != 0 ? now - snapshot_time_ : Duration{},
                                    &epoch_->decoder()};
        snapshot_time_ = now;
        latest_stale_ = true;
        ++stats_.snapshots;
        stats_.snapshot_bytes += sample.bytes;
        stats_.max_gap = std::max(stats_.max_gap, sample.gap);
        if (options_.observer != nullptr) options_.observer->on_snapshot(sample);
    }

    void send_watch(Time now) {
        if (!session_ || session_->slot != no_slot) return;
        wire::WatchT watch;
        watch.slot = watched_;
        connection_.send_reliable(encode_message(watch), now);
    }

    ClientOptions options_;
    std::shared_ptr<const Level> level_;
    Time snapshot_time_;
    std::size_t partial_bytes_ = 0;
    Scene latest_;
    bool latest_stale_ = false;
    Frame frame_;
    bool drawing_ = false;
    bool has_frame_ = false;

    ClientStats stats_;
    Reconnector connection_;
    std::optional<ClientRoom> session_;
    std::optional<Epoch> epoch_;
    RoomState room_state_;
    CommandLog commands_;
    std::vector<std::vector<std::uint8_t>> requests_;  // For the next update.
    HeldInput held_;
    bool held_anew_ = false;  // Since the last frame.
    double seen_when_held_ = 0;
    Slot watched_ = no_slot;
    bool watch_unsent_ = false;
};

Client::Client(ClientOptions options, ClientNetwork& network)
    : core_(std::make_unique<Core>(std::move(options), network)) {}

Client::~Client() = default;

void Client::receive(Bytes datagram, Time now) {
    core_->receive(datagram, now);
}

void Client::update(Time now) {
    core_->update(now);
}

Time Client::next_update() const {
    const Time deadline = core_->connection_.deadline();
    if (!core_->epoch_ || state() == ClientState::closed) return deadline;
    return std::min(deadline, core_->epoch_->next_update());
}

void Client::hold(const Input& input) {
    core_->held_.hold(input);
    core_->held_anew_ = true;
    core_->seen_when_held_ = core_->seen();
}

bool Client::command(std::string_view text) {
    std::string_view refusal;
    if (core_->session_ ? core_->session_->slot == no_slot : core_->options_.spectate) {
        refusal = "Take a seat first.";
    } else if (text.size() > max_command_bytes || !is_plain_text(text)) {
        refusal = "A command has to be one line of at most 128 bytes.";
    } else if (!core_->commands_.add(std::string{text})) {
        refusal = "Too many commands are still on their way.";
    }
    if (!refusal.empty()) core_->room_state_.add_notice(std::string{refusal});
    return refusal.empty();
}

void Client::chat(std::string_view text, bool to_team) {
    if (text.size() > max_chat_bytes) {
        return core_->room_state_.add_notice(
            fmt::format("A message has at most {} characters.", max_chat_characters));
    }
    wire::ChatT chat;
    chat.text = text;
    chat.team = to_team;
    core_->request(encode_message(chat));
}

void Client::ask(wire::PartyAction action, std::string_view name) {
    wire::PartyRequestT request;
    request.action = action;
    request.name = name.substr(0, max_chat_bytes);
    core_->request(encode_message(request));
}

void Client::mute(const std::string& speaker, bool muted) {
    core_->room_state_.mute(speaker, muted);
}

void Client::watch(Slot slot) {
    if (std::exchange(core_->watched_, slot) != slot) core_->watch_unsent_ = true;
}

void Client::request_art(std::string_view file, std::uint32_t offset, Time now) {
    wire::ArtRequestT request;
    request.file = file;
    request.offset = offset;
    core_->connection_.send_reliable(encode_message(request), now);
}

void Client::leave(Time now) {
    core_->connection_.leave(now);
}

const Frame* Client::frame(Time now) {
    return core_->frame(now);
}

const Scene& Client::latest_scene() const {
    return core_->latest_scene();
}

Tick Client::latest_tick() const {
    return core_->epoch_ ? core_->epoch_->tick() : -1;
}

ClientState Client::state() const {
    return core_->connection_.state();
}

const std::string& Client::reason() const {
    return core_->connection_.reason();
}

std::optional<wire::CloseReason> Client::close_reason() const {
    return core_->connection_.close_reason();
}

const std::string& Client::close_field() const {
    return core_->connection_.close_field();
}

std::optional<Time> Client::last_heard() const {
    return core_->connection_.last_heard();
}

Bytes Client::ticket() const {
    return core_->connection_.ticket();
}

const std::optional<Fingerprint>& Client::server_key() const {
    return core_->connection_.server_key();
}

const ClientRoom* Client::session() const {
    return core_->session_ ? &*core_->session_ : nullptr;
}

const std::vector<RosterEntry>& Client::roster() const {
    return core_->room_state_.roster();
}

const RoomState& Client::room_state() const {
    return core_->room_state_;
}

const Level* Client::level() const {
    return core_->level_.get();
}

const ClientStats& Client::stats() const {
    return core_->stats_;
}

}  // namespace tickline
