#include "client/reconnector.hpp"

#include <algorithm>

#include "base/plain_text.hpp"
#include "client/redirect.hpp"
#include "protocol/snapshot/decoder.hpp"
#include "tickline/games.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

constexpr Duration resume_after_silence = 500ms;
constexpr Duration redial_interval = 250ms;
constexpr Duration stalled_attempt = 1500ms;
// What the other routes get, once one has led a first join to the wrong server.
constexpr Duration second_opinion = 2s;
// For this long, a join from an attempt that we gave up may still reach the server and replace us.
constexpr Duration stray_join_lifetime = 15s;
// What a silent server gets, beyond a round trip, while another could be tried. It grows with each
// silence, in case the way there is only slow.
constexpr Duration shortest_turn = 500ms;
constexpr Duration turn_growth = 100ms;
constexpr Duration longest_turn = 3s;
// Members may disagree for a moment about who has a room, so later redirects in a row are paced.
constexpr int prompt_redirects = 4;
constexpr int max_redirects = 20;
constexpr std::size_t max_ticket_bytes = 64;
constexpr std::size_t retry_key_bytes = 16;

wire::JoinT join_for(const ClientOptions& options) {
    wire::JoinT join;
    join.room = options.room;
    join.name = options.name;
    join.role = options.spectate ? wire::Role::spectator : wire::Role::player;
    join.level = options.level;
    join.password = options.password;
    join.token = options.token;
    if (!options.spectate) join.ticket = options.ticket;
    join.max_bytes_per_second = options.max_bytes_per_second;
    join.data = options.data;
    join.intent = options.intent;
    join.settings = options.settings;
    join.gather = options.gather;
    join.delta_format = delta_format;
    if (options.games == nullptr) return join;
    for (const GameType* game : options.games->all()) {
        if (!game->predictable) continue;
        wire::RulesT& rules = *join.predicts.emplace_back(std::make_unique<wire::RulesT>());
        rules.game = game->name;
        rules.version = game->rules_version;
    }
    return join;
}

// False unless the field has just that size.
bool copy_field(const flatbuffers::Vector<std::uint8_t>* field, std::span<std::uint8_t> out) {
    if (field == nullptr || field->size() != out.size()) return false;
    std::copy_n(field->data(), out.size(), out.begin());
    return true;
}

std::optional<Pass> pass_in(const wire::Redirect& redirect) {
    Pass pass;
    const bool whole = copy_field(redirect.key(), pass.server_key) &&
                       copy_field(redirect.pass(), pass.bytes) &&
                       copy_field(redirect.pass_secret(), pass.secret);
    return whole ? std::optional{pass} : std::nullopt;
}

std::string cannot_join(const std::string& server, const std::string& why) {
    return printable("Cannot join " + server + ": " + why + ".");
}

}  // namespace

Reconnector::Reconnector(const ClientOptions& options, ClientNetwork& network, ClientStats& stats)
    : network_(network),
      stats_(stats),
      entropy_(options.entropy ? *options.entropy : Entropy::from_system()),
      counters_(options.counters),
      join_(join_for(options)),
      destinations_({.server = options.server, .pin = options.pin}),
      patience_(options.patience) {
    if (join_.ticket.empty()) start_afresh();
}

void Reconnector::start_afresh() {
    term_ = 0;
    join_.ticket.clear();
    join_.retry_key.resize(retry_key_bytes);
    entropy_.fill(join_.retry_key);
}

// The network leads to one server at a time, so this ends what there is with the last.
void Reconnector::aim(Time now) {
    hang_up(current_, now);
    hang_up(attempt_, now);
    if (dialled_) network_.note_turn(destinations_.current().web_url, destinations_.at_holder());
    const std::string problem = network_.aim(server());
    if (problem.empty()) return;
    if (destinations_.at_holder()) return end(printable(problem), now);
    destinations_.pass_turn(Destinations::Failure::silent);
    aim(now);
}

// Gives the attempt up, and dials again after a pause unless it has taken its time already.
void Reconnector::pass_turn(Destinations::Failure failure, Time now) {
    hang_up(attempt_, now);
    redirects_ = 0;
    next_dial_ = failure == Destinations::Failure::silent ? now : now + redial_interval;
    destinations_.pass_turn(failure);
    if (destinations_.has_choice()) aim(now);
}

Time Reconnector::end_of_turn() const {
    if (!attempt_ || attempt_->state() != Connector::State::connecting ||
        state_ == ClientState::joined || !destinations_.has_choice()) {
        return never;
    }
    const Duration turn = shortest_turn + (destinations_.current().silences * turn_growth);
    // One that has given a cookie may have a crowd's handshakes to get through.
    const Duration queue = attempt_->answered() ? stalled_attempt : Duration{};
    return attempt_began_ + std::min(turn, longest_turn) + round_trip_ + queue;
}

void Reconnector::dial(Time now) {
    next_dial_ = never;
    const std::vector<std::uint8_t> join = encode_message(join_);
    if (join.size() > max_client_message_bytes) {
        const auto longest = std::max<std::pair<std::size_t, const char*>>(
            {{join_.room.size(), "room"},
             {join_.name.size(), "name"},
             {join_.level.size(), "level"},
             {join_.password.size(), "password"},
             {join_.token.size(), "token"},
             {join_.data.size(), "data"},
             {join_.settings.size(), "settings"}},
            [](const auto& one, const auto& other) { return one.first < other.first; });
        close_field_ = longest.second;
        end("What is given as the " + close_field_ + " is too long to send.", now);
        return;
    }
    const auto send = [this](Bytes datagram) {
        ++stats_.datagrams_sent;
        stats_.bytes_sent += datagram.size();
        network_.send(datagram, now_);
    };
    network_.search(now);
    const ConnectorOptions options{.pin = destinations_.current().pin,
                                   .counters = counters_,
                                   .pass = std::exchange(pass_, std::nullopt)};
    attempt_began_ = now;
    attempt_ = std::make_unique<Connector>(options, entropy_.fork(), send, now);
    attempt_->send_reliable(join, now);
    if (std::exchange(dialled_, true)) last_dial_ = now;
}

// Starts looking for the server, or goes on looking.
void Reconnector::seek(std::string reason, Time now) {
    if (welcomed_) state_ = ClientState::reconnecting;
    reason_ = std::move(reason);
    if (patience_) give_up_ = std::min(give_up_, now + *patience_);
    if (!attempt_) next_dial_ = std::min(next_dial_, now);
}

void Reconnector::receive(Bytes datagram, Time now) {
    now_ = now;
    ++stats_.datagrams_received;
    stats_.bytes_received += datagram.size();
    reading_ = nullptr;
    if (current_ && current_->receive(datagram, now)) {
        reading_ = current_.get();
        last_heard_ = now;
    } else if (attempt_ && attempt_->receive(datagram, now)) {
        reading_ = attempt_.get();
        note_key(*attempt_);
    }
    if (reading_ != nullptr) network_.keep_route();
}

// From the first handshake on, the secrets go to that server alone.
void Reconnector::note_key(const Connector& attempt) {
    if (!attempt.server_key()) return;
    const Fingerprint key = fingerprint_of(*attempt.server_key());
    if (!destinations_.current().pin) destinations_.pin_first(key);
    const std::optional<Fingerprint>& pin = destinations_.current().pin;
    if (!welcomed_ && !redirected_ && server_key_ != pin) server_key_ = key;
    if (key != pin) return;
    round_trip_ = attempt.round_trip();
    answered_ = true;
    stranger_until_ = never;
}

std::optional<Reconnector::Message> Reconnector::next_message(Time now) {
    while (reading_ != nullptr) {
        const std::optional<Connector::Message> message = reading_->next_message();
        if (!message) break;
        if (state_ == ClientState::closed) continue;

        const wire::Message* table = nullptr;
        if (!is_delta(message->bytes)) {
            table = verify_message(message->bytes);
            if (table == nullptr) {
                ++stats_.malformed;
                continue;
            }
            if (const wire::Close* close = table->body_as_Close()) {
                on_close(*close, now);
                break;
            }
            if (const wire::Standby* standby = table->body_as_Standby()) on_standby(*standby);
            // Last, because hanging up on a stale welcome frees the message.
            if (const wire::Welcome* welcome = table->body_as_Welcome()) on_welcome(*welcome, now);
        }
        if (reading_ != nullptr && reading_ == current_.get())
            return Message{message->bytes, table};
    }
    return std::nullopt;
}

void Reconnector::settle() {
    state_ = ClientState::joined;
    reason_.clear();
    give_up_ = next_dial_ = never;
}

// It comes from a holder that has not yet learnt that it was replaced. A room without a term has
// left its cluster, and a spectator cannot tell its room from a later one of that name.
bool Reconnector::is_stale(const wire::Welcome& welcome) const {
    return !join_.ticket.empty() && welcome.term() != 0 && welcome.term() < term_;
}

void Reconnector::on_welcome(const wire::Welcome& welcome, Time now) {
    if (reading_ == attempt_.get()) {
        if (is_stale(welcome)) {
            hang_up(attempt_, now);
            if (state_ != ClientState::joined) pass_turn(Destinations::Failure::put_off, now);
            return;
        }
        in_cluster_ = welcome.term() != 0;
        destinations_.arrive(in_cluster_);
        hang_up(current_, now);
        current_ = std::move(attempt_);
        if (welcomed_) ++stats_.resumes;
        stats_.round_trip = current_->round_trip();
        last_heard_ = now;
        welcomed_ = true;
        redirects_ = 0;
        settle();
    }
    term_ = welcome.term();
    if (welcome.room() != nullptr) join_.room = welcome.room()->str();
    if (join_.intent == wire::Intent::create) join_.intent = wire::Intent::either;
    if (welcome.role() == wire::Role::player) join_.role = wire::Role::player;
    const auto* ticket = welcome.ticket();
    if (ticket != nullptr && ticket->size() != 0 && ticket->size() <= max_ticket_bytes) {
        join_.ticket.assign(ticket->begin(), ticket->end());
        join_.retry_key.clear();
    }
}

// A standby that is withdrawn is still a member, and so still worth asking.
void Reconnector::on_standby(const wire::Standby& standby) {
    std::optional<Destination> destination = destination_of(standby.redirect());
    if (reading_ != current_.get() || !destination) return;
    in_cluster_ = true;
    destinations_.note_standby(*std::move(destination));
}

void Reconnector::on_close(const wire::Close& close, Time now) {
    using Reason = wire::CloseReason;
    const Reason why = close.reason();
    std::string text = printable(view_of(close.text()));
    if (text.empty()) text = "The server closed the connection.";
    if (why == Reason::moved) {
        follow(close.redirect(), now);
        return;
    }

    const bool was_attempt = reading_ == attempt_.get();
    const bool by_ourselves =
        why == Reason::replaced && (attempt_ || now < last_dial_ + stray_join_lifetime);
    // Only the holder's end is the room's.
    const bool passing = (welcomed_ && (why == Reason::server_full || why == Reason::draining)) ||
                         (why == Reason::shutting_down && !destinations_.at_holder());
    // No slot is kept for a player that was never heard from. It has nothing to lose by starting
    // over.
    const bool never_played =
        why == Reason::cannot_resume && !join_.ticket.empty() && stats_.inputs_on_time == 0;
    if (never_played) start_afresh();
    if (why != Reason::restarting && !by_ourselves && !never_played && !(passing && was_attempt)) {
        close_reason_ = why;
        close_field_ = printable(view_of(close.field()));
        if (why != Reason::server_full) join_.ticket.clear();
        end(std::move(text), now);
        return;
    }
    hang_up(was_attempt ? attempt_ : current_, now);
    seek(by_ourselves || never_played ? "The connection was lost." : std::move(text), now);
    if (why == Reason::restarting || passing) {
        if (was_attempt || destinations_.has_choice()) {
            pass_turn(Destinations::Failure::put_off, now);
            if (!was_attempt) next_dial_ = now;
        }
    } else if (was_attempt) {
        next_dial_ = now + redial_interval;
    }
}

std::optional<Destination> Reconnector::destination_of(const wire::Redirect* redirect) const {
    PublicKey key{};
    if (redirect == nullptr || view_of(redirect->address()).empty() ||
        !copy_field(redirect->key(), key)) {
        return std::nullopt;
    }
    return Destination{.server = redirect_target(printable(view_of(redirect->address())), server(),
                                                 network_.routes().by_loopback),
                       .pin = fingerprint_of(key),
                       .web_url = std::string{view_of(redirect->web_url())}};
}

void Reconnector::follow(const wire::Redirect* redirect, Time now) {
    std::optional<Destination> holder = destination_of(redirect);
    if (!holder) return end("The room has moved, but the server did not say where.", now);
    redirects_ = std::min(redirects_ + 1, max_redirects);
    if (redirects_ == max_redirects && !in_cluster_) {
        return end("The servers keep sending this client on to each other.", now);
    }
    redirected_ = true;
    pass_ = pass_in(*redirect);
    // A first join cannot know yet whether it has met a cluster.
    destinations_.follow(*std::move(holder), in_cluster_ || !welcomed_);
    seek("The room is moving to " + server() + ".", now);
    aim(now);
    if (state_ == ClientState::closed) return;
    next_dial_ = now + redial_interval;
    if (redirects_ <= prompt_redirects) dial(now);
}

// One word of notice, with no wait for an answer.
void Reconnector::hang_up(std::unique_ptr<Connector>& connector, Time now) {
    if (!connector) return;
    if (reading_ == connector.get()) reading_ = nullptr;
    connector->close(now);
    connector->advance(now);
    connector.reset();
}

void Reconnector::end(std::string reason, Time now) {
    state_ = ClientState::closed;
    reason_ = std::move(reason);
    give_up_ = next_dial_ = stranger_until_ = never;
    for (Connector* connector : {current_.get(), attempt_.get()}) {
        if (connector == nullptr) continue;
        connector->close(now);
        connector->advance(now);
    }
}

void Reconnector::fail(std::string reason, Time now) {
    if (state_ == ClientState::closed) return;
    now_ = now;
    for (Connector* connector : {current_.get(), attempt_.get()}) {
        if (connector != nullptr && connector->state() == Connector::State::connected) {
            connector->send_reliable(encode_message(wire::LeaveT{}), now);
        }
    }
    end(std::move(reason), now);
}

void Reconnector::leave(Time now) {
    if (state_ != ClientState::closed) close_reason_ = wire::CloseReason::left;
    // A server that cannot hear of this goes on holding the seat.
    if (state_ == ClientState::joined) join_.ticket.clear();
    fail("You have left.", now);
}

void Reconnector::send_reliable(Bytes message, Time now) {
    now_ = now;
    if (current_ && state_ != ClientState::closed) current_->send_reliable(message, now);
}

void Reconnector::send_unreliable(Bytes message, Time now) {
    now_ = now;
    if (current_) current_->send_unreliable(message, now);
}

void Reconnector::watch_current(Time now) {
    if (current_->state() == Connector::State::ended) {
        hang_up(current_, now);
        seek("The connection was lost.", now);
    } else if (now - current_->last_heard() >= resume_after_silence) {
        if (state_ == ClientState::joined) seek("The server has gone silent.", now);
    } else if (state_ == ClientState::reconnecting) {
        // The old connection is back. An attempt that has sent its join must run its course, for
        // the server may already have switched to it.
        if (attempt_ && attempt_->state() == Connector::State::connecting) hang_up(attempt_, now);
        settle();
    }
}

void Reconnector::watch_attempt(Time now) {
    if (attempt_->state() == Connector::State::ended) {
        on_attempt_failed(now);
    } else if (attempt_->state() == Connector::State::connected) {
        // A welcome may take long, but a server that lives keeps the connection alive meanwhile.
        const bool stalled =
            now - attempt_->last_heard() >= stalled_attempt + attempt_->round_trip();
        if (!stalled || !(welcomed_ || destinations_.has_choice())) return;
        network_.avoid_route(now);
        hang_up(attempt_, now);
        if (state_ != ClientState::joined) pass_turn(Destinations::Failure::silent, now);
    } else if (now >= end_of_turn()) {
        reason_ = printable(server()) + " does not answer.";
        pass_turn(Destinations::Failure::silent, now);
    } else if (!welcomed_ && !answered_) {
        const std::string problem = network_.routes().problem;
        if (!problem.empty()) end(cannot_join(server(), problem), now);
    }
}

void Reconnector::on_attempt_failed(Time now) {
    using Ending = Connector::Ending;
    const Ending ending = attempt_->ending();
    const ClientNetwork::Routes routes = network_.routes();
    const std::string why = routes.problem.empty() ? attempt_->ending_text() : routes.problem;
    const bool stranger = ending == Ending::wrong_key || ending == Ending::wrong_version;
    const bool other_routes = (stranger || attempt_->answered()) && network_.avoid_route(now);
    if (attempt_->answered() && !stranger) answered_ = true;
    hang_up(attempt_, now);
    if (state_ == ClientState::joined) return;

    const std::string refusal = cannot_join(server(), why);
    if (!routes.awaited) reason_ = "The last try failed: " + printable(why) + ".";
    if (destinations_.has_choice() && !(stranger && other_routes)) {
        using Failure = Destinations::Failure;
        pass_turn(ending == Ending::wrong_key ? Failure::stranger : Failure::put_off, now);
        if (destinations_.all_strangers()) end(refusal, now);
        return;
    }

    // Anyone can present a key, so it is final only once the old connection is gone.
    const bool hopeless = welcomed_ ? ending == Ending::wrong_key && !other_routes && !current_
                                    : (stranger ? !other_routes : !answered_ && !routes.awaited);
    if (hopeless) return end(refusal, now);
    if (stranger && !answered_ && !welcomed_) {
        stranger_until_ = std::min(stranger_until_, now + second_opinion);
        reason_ = refusal;
    }
    next_dial_ = ending == Ending::no_answer ? now : now + redial_interval;
}

void Reconnector::give_up(Time now) {
    if (now >= stranger_until_) {
        end(reason_, now);
    } else if (welcomed_) {
        end("Could not reconnect to " + printable(server()) + ". " + reason_, now);
    } else {
        fail("The server at " + printable(server()) + " did not let us in in time.", now);
    }
}

void Reconnector::advance(Time now) {
    now_ = now;
    if (!started_ && state_ != ClientState::closed) {
        started_ = true;
        seek({}, now);
        aim(now);
    }
    if (current_) current_->advance(now);
    if (attempt_) attempt_->advance(now);
    if (state_ == ClientState::closed) return;

    if (current_) watch_current(now);
    if (attempt_) watch_attempt(now);
    if (state_ == ClientState::closed) return;
    if (now >= std::min(give_up_, stranger_until_)) {
        give_up(now);
    } else if (now >= next_dial_) {
        dial(now);
    }
}

Time Reconnector::deadline() const {
    if (!started_ && state_ != ClientState::closed) return Time{};
    Time next = std::min({next_dial_, give_up_, stranger_until_, end_of_turn()});
    if (current_) next = std::min(next, current_->deadline());
    if (attempt_) next = std::min(next, attempt_->deadline());
    if (current_ && state_ == ClientState::joined) {
        next = std::min(next, current_->last_heard() + resume_after_silence);
    }
    return next;
}

float Reconnector::loss() const {
    return current_ ? current_->loss() : 0;
}

}  // namespace tickline
