#pragma once

#include "client/client.hpp"
#include "client/destinations.hpp"
#include "protocol/channel/connector.hpp"
#include "protocol/wire.hpp"

namespace tickline {

// Keeps a client connected: it joins, resumes after silence or a restart, follows redirects, turns
// to its room's standby, and knows why it has closed. A new attempt at the same server runs beside
// the old connection until it is welcomed.
class Reconnector {
public:
    // All three outlive it. In `stats` it keeps the traffic, the resumes and a first round trip.
    Reconnector(const ClientOptions& options, ClientNetwork& network, ClientStats& stats);

    struct Message {
        Bytes bytes;
        const wire::Message* table = nullptr;  // Verified. Null for a delta snapshot.
    };
    void receive(Bytes datagram, Time now);
    // What that datagram brought for the room's client. A connection's first is a welcome.
    std::optional<Message> next_message(Time now);

    // These are dropped while there is no welcomed connection.
    void send_reliable(Bytes message, Time now);
    void send_unreliable(Bytes message, Time now);

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    void leave(Time now);
    void fail(std::string reason, Time now);  // Leaves, for a reason of the client's.

    [[nodiscard]] ClientState state() const { return state_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }
    [[nodiscard]] std::optional<wire::CloseReason> close_reason() const { return close_reason_; }
    [[nodiscard]] const std::string& close_field() const { return close_field_; }
    [[nodiscard]] float loss() const;
    [[nodiscard]] std::optional<Time> last_heard() const { return last_heard_; }
    [[nodiscard]] Bytes ticket() const { return join_.ticket; }
    [[nodiscard]] const std::optional<Fingerprint>& server_key() const { return server_key_; }

private:
    void start_afresh();
    void aim(Time now);
    void pass_turn(Destinations::Failure failure, Time now);
    void dial(Time now);
    void seek(std::string reason, Time now);
    void watch_current(Time now);
    void watch_attempt(Time now);
    void note_key(const Connector& attempt);
    void on_attempt_failed(Time now);
    void give_up(Time now);
    void settle();
    void on_welcome(const wire::Welcome& welcome, Time now);
    void on_standby(const wire::Standby& standby);
    void on_close(const wire::Close& close, Time now);
    void follow(const wire::Redirect* redirect, Time now);
    [[nodiscard]] std::optional<Destination> destination_of(const wire::Redirect* redirect) const;
    [[nodiscard]] bool is_stale(const wire::Welcome& welcome) const;
    [[nodiscard]] Time end_of_turn() const;
    [[nodiscard]] const std::string& server() const { return destinations_.current().server; }
    void hang_up(std::unique_ptr<Connector>& connector, Time now);
    void end(std::string reason, Time now);

    ClientNetwork& network_;
    ClientStats& stats_;
    Entropy entropy_;
    CounterStart counters_;
    wire::JoinT join_;
    Destinations destinations_;
    std::optional<Duration> patience_;
    std::optional<Fingerprint> server_key_;

    std::unique_ptr<Connector> current_;  // Welcomed.
    std::unique_ptr<Connector> attempt_;
    Connector* reading_ = nullptr;  // The one that took the last datagram.
    Time now_;                      // For the connectors' sends.

    ClientState state_ = ClientState::connecting;
    bool started_ = false;
    bool dialled_ = false;
    bool welcomed_ = false;
    bool redirected_ = false;
    bool answered_ = false;  // Until a server has shown that it exists, a first join does not wait.
    bool in_cluster_ = false;
    std::uint64_t term_ = 0;    // The newest that has come with this seat.
    Duration round_trip_{};     // Of the last handshake.
    std::optional<Pass> pass_;  // For the next attempt.
    std::optional<Time> last_heard_;
    Time attempt_began_;
    Time next_dial_ = never;
    Time give_up_ = never;
    Time stranger_until_ = never;   // A first join has met only the wrong server so far.
    Time last_dial_ = Time::min();  // Of an attempt after the first.
    int redirects_ = 0;             // In a row.
    std::string reason_;
    std::optional<wire::CloseReason> close_reason_;
    std::string close_field_;
};

}  // namespace tickline
