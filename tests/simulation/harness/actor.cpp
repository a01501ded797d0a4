#include "tests/simulation/harness/actor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/input_log.hpp"
#include "tests/simulation/harness/match.hpp"

namespace tickline::simulation {
namespace {

// On a wire, a datagram is labelled with its two ends.
std::uint64_t label_of(std::uint32_t server, std::uint32_t binding) {
    return (std::uint64_t{server} << 32) | binding;
}

void check_frame(const Frame& frame) {
    const std::vector<Entity>& entities = frame.scene.entities;
    if (std::ranges::adjacent_find(entities, std::greater_equal{}, &Entity::id) != entities.end()) {
        throw Violation("a frame's entities are out of order, or one is there twice");
    }
    for (const Entity& entity : entities) {
        if (!std::isfinite(entity.position.x + entity.position.y + entity.rotation)) {
            throw Violation(fmt::format("entity {} is drawn nowhere", entity.id));
        }
    }
}

}  // namespace

Actor::Actor(Match& match, std::uint32_t number, ActorOptions options, std::uint32_t seed)
    : up(seed),
      down(~seed),
      frame_time(options.frame_time),
      match_(match),
      number_(number),
      options_(std::move(options)),
      bot_{Random{seed * 0x85EBCA6BU}},
      clock_offset_(std::chrono::milliseconds{bot_.random.next()}),
      next_frame_(match.now() + (frame_time * bot_.random.below(1000) / 1000)) {
    impair(options_.link);
    ClientOptions& client = options_.client;
    if (client.server.empty()) client.server = match.server().name();
    if (client.room.empty()) client.room = Match::room_name;
    if (client.name.empty()) client.name = fmt::format("actor {}", number);
    if (options_.predicts) client.games = match.games_;
    client.observer = this;
    client.entropy = Entropy::from_seed(seed);

    ClientOptions wired = client;
    if (options_.play != Play::by_hand || client.input) {
        wired.input = [this](Tick tick) {
            const Input input = client_->session()->input.limit(play(tick));
            stamped_[static_cast<std::size_t>(tick) % stamped_.size()] = {
                client_->session()->serial, tick, input};
            return input;
        };
    }
    ClientNetwork& network = *this;
    client_ = std::make_unique<Client>(std::move(wired), network);
}

Input Actor::play(Tick tick) {
    if (tick > client_->latest_tick() + max_ticks_ahead) {
        throw Violation("it plays too far ahead of its newest snapshot");
    }
    if (options_.client.input) return options_.client.input(tick);
    const ClientRoom& session = *client_->session();
    if (options_.play == Play::like_a_bot) {
        const Level& level = *match_.levels_->find(session.level);
        return level.play(bot_, client_->latest_scene(), session.slot);
    }
    if (bot_.random.below(8) == 0)
        bot_.held.buttons = static_cast<std::uint16_t>(bot_.random.next());
    return bot_.held;
}

Time Actor::clock() const {
    const Duration elapsed = match_.now().time_since_epoch();
    return match_.now() + clock_offset_ + std::chrono::round<Duration>(elapsed * options_.drift);
}

const Entity* Actor::own_entity() const {
    return frame_ != nullptr ? frame_->scene.entity(frame_->view.entity) : nullptr;
}

Address Actor::address(std::uint32_t binding) const {
    const auto byte = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
    return {Ip::v4(10, byte(number_ >> 8), byte(number_), byte(binding >> 16)),
            static_cast<std::uint16_t>(binding)};
}

std::uint32_t Actor::number_at(const Address& address) {
    return (address.ip.bytes[13] * 256U) + address.ip.bytes[14];
}

void Actor::rebind(bool new_ip) {
    binding_ += new_ip ? 0x10001 : 1;
}

void Actor::suspend(Duration duration) {
    next_frame_ = match_.now() + duration;
}

void Actor::cut(Duration duration) {
    up.faults.cut_until = down.faults.cut_until = match_.now() + duration;
}

void Actor::impair(const Impairment& link) {
    up.faults.impairment = down.faults.impairment = link;
}

void Actor::heal() {
    up.faults = down.faults = {};
    next_frame_ = std::min(next_frame_, match_.now() + frame_time);
}

std::string Actor::aim(const std::string& server) {
    const std::optional<std::uint32_t> found = match_.find_server(server);
    if (!found) return "There is no host named " + server + ".";
    server_ = *found;
    rebind();
    return {};
}

void Actor::send(Bytes datagram, Time /*now*/) {
    match_.note_datagram(datagram);
    up.push(datagram, match_.now(), label_of(server_, binding_));
}

void Actor::accept(Bytes datagram, const Address& to, std::uint32_t server) {
    if (to == address(binding_)) down.push(datagram, match_.now(), label_of(server, binding_));
}

void Actor::on_snapshot(const SnapshotSample& sample) {
    const ClientRoom& session = *client_->session();
    const Stamped& stamped = stamped_[static_cast<std::size_t>(sample.tick) % stamped_.size()];
    const bool known = stamped.session == session.serial && stamped.tick == sample.tick;
    const bool notes_inputs = options_.play != Play::by_hand || options_.client.input;
    stalest_entity_ =
        match_.oracle().check(session.room, *sample.decoder,
                              {session.slot, notes_inputs, known ? &stamped.input : nullptr});
    if (on_decoded) on_decoded(*sample.decoder);
}

void Actor::check_session() {
    if (stats().mismatches != 0) throw Violation("a snapshot has failed its checksum");
    if (stats().malformed != 0) throw Violation("a message from the server made no sense");
    if (const ClientRoom* session = client_->session()) {
        if (played_ && slot_ != session->slot) {
            throw Violation("it has resumed as another player");
        }
        slot_ = session->slot;
        played_ = stats().inputs_on_time != 0;
    }
}

void Actor::run_frame() {
    const Time now = clock();
    while (const auto* datagram = down.pop(match_.now())) {
        if (datagram->label == label_of(server_, binding_)) client_->receive(datagram->bytes, now);
    }
    if (!bot_.command.empty()) client_->command(std::exchange(bot_.command, {}));
    client_->update(now);
    check_session();

    frame_ = options_.draws ? client_->frame(now) : nullptr;
    if (frame_ == nullptr) return;
    check_frame(*frame_);
    for (const Cue& cue : frame_->cues) own_cues_played += cue.player == slot_ ? 1U : 0U;
    if (on_frame) on_frame(*frame_);
}

void Actor::advance() {
    if (next_frame_ <= match_.now()) {
        next_frame_ =
            match_.now() + std::chrono::round<Duration>(frame_time / (1 + options_.drift));
        try {
            run_frame();
        } catch (const Violation& violation) {
            throw Violation(name() + ": " + violation.what());
        }
    }
    while (const auto* datagram = up.pop(match_.now())) {
        match_.server(datagram->label >> 32)
            .receive(datagram->bytes, address(static_cast<std::uint32_t>(datagram->label)),
                     match_.now());
    }
}

}  // namespace tickline::simulation
