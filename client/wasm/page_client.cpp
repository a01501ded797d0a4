// The client as a WebAssembly module. One instance is one client, and web-client/src/core/core.ts
// is the other side of these calls. Times are the page's, in milliseconds.

#include <utility>

#include "client/wasm/page_messages.hpp"
#include "tickline/expect.hpp"
#include "tickline/program.hpp"

// The page supplies these. None of them calls back into the module.
extern "C" {
void page_send(const void* datagram, std::size_t size);
void page_turn(const char* web_url, std::size_t url_size, const char* server, std::size_t size,
               bool to_holder);
void page_reply(const void* bytes, std::size_t size);  // A result of a client_read_ call.
}

namespace tickline {
namespace {

class PageNetwork final : public ClientNetwork {
public:
    void note_turn(std::string_view web_url, bool to_holder) override {
        web_url_ = web_url;
        to_holder_ = to_holder;
    }

    // The page knows its first server, and keeps a socket open by itself.
    std::string aim(const std::string& server) override {
        if (const auto url = std::exchange(web_url_, std::nullopt)) {
            page_turn(url->data(), url->size(), server.data(), server.size(), to_holder_);
        }
        return {};
    }

    void send(Bytes datagram, Time /*now*/) override {
        page_send(datagram.data(), datagram.size());
    }

    // The server has served this page, so even a first join waits for it.
    [[nodiscard]] Routes routes() const override { return {.awaited = true}; }

private:
    std::optional<std::string> web_url_;
    bool to_holder_ = false;
};

// What the page has read of the room's state.
struct Told {
    std::uint64_t revision = 0;
    std::uint64_t line = 0;
    std::vector<std::uint8_t> roster, widgets, party, results;
};

struct Instance {
    Games games = program_games();
    PageNetwork network;
    std::unique_ptr<Client> client;
    std::vector<std::uint8_t> buffer;
    Told told;
    double starts_in = 0;  // Of the last frame.
};

Instance& instance() {
    static Instance only;
    return only;
}

Client& client() {
    expect(instance().client != nullptr, "the page starts the client first");
    return *instance().client;
}

Time page_time(double ms) {
    return Time{} + duration_cast<Duration>(std::chrono::duration<double, std::milli>{ms});
}

void reply(Bytes bytes) {
    page_reply(bytes.data(), bytes.size());
}

void reply_if_changed(const auto& table, std::vector<std::uint8_t>& told) {
    std::vector<std::uint8_t> message = encode_message(table);
    if (message == told) return;
    told = std::move(message);
    reply(told);
}

}  // namespace

extern "C" {

// Where the page puts the bytes for its next call.
std::uint8_t* client_buffer(std::size_t size) {
    instance().buffer.resize(size);
    return instance().buffer.data();
}

// The buffer holds a Join of `join_size` bytes, and then the server's HOST:PORT.
void client_start(std::size_t join_size) {
    Instance& self = instance();
    const wire::Message* message = verify_message(Bytes{self.buffer}.first(join_size));
    expect(message != nullptr && message->body_as_Join() != nullptr, "the page gives a join");
    ClientOptions options = options_from(*message->body_as_Join());
    const Bytes server = Bytes{self.buffer}.subspan(join_size);
    options.server.assign(server.begin(), server.end());
    options.games = &self.games;
    self.client = std::make_unique<Client>(std::move(options), self.network);
}

void client_receive(double now_ms) {
    client().receive(instance().buffer, page_time(now_ms));
}

void client_update(double now_ms) {
    client().update(page_time(now_ms));
}

void client_hold(std::uint16_t buttons, std::int16_t a, std::int16_t b, std::int16_t c,
                 std::int16_t d) {
    static_assert(max_axes == 4);
    client().hold({buttons, {a, b, c, d}});
}

void client_watch(Slot slot) {
    client().watch(slot);
}

// The buffer holds a Command, a Chat or a PartyRequest.
void client_request() {
    const wire::Message* message = verify_message(instance().buffer);
    expect(message != nullptr, "the page gives a message");
    if (const auto* command = message->body_as_Command()) {
        client().command(view_of(command->text()));
    } else if (const auto* chat = message->body_as_Chat()) {
        client().chat(view_of(chat->text()), chat->team());
    } else if (const auto* request = message->body_as_PartyRequest()) {
        client().ask(request->action(), view_of(request->name()));
    }
}

void client_leave(double now_ms) {
    client().leave(page_time(now_ms));
}

ClientState client_state() {
    return client().state();
}

std::uint32_t client_welcomes() {
    return client().session() != nullptr ? client().session()->serial : 0;
}

bool client_predicting() {
    return client().session() != nullptr && client().session()->predicting;
}

bool client_gathering() {
    const std::optional<PartyInfo>& party = client().room_state().party();
    return party && party->gathering;
}

double client_starts_in() {
    return instance().starts_in;
}

// A Close: why the client has closed, or is looking for its server.
void client_read_ending() {
    wire::CloseT close;
    close.reason = client().close_reason().value_or(wire::CloseReason::other);
    close.text = client().reason();
    close.field = client().close_field();
    reply(encode_message(close));
}

// These three give no reply when they have nothing new.
void client_read_welcome() {
    if (const ClientRoom* room = client().session()) {
        reply(encode_message(welcome_for_page(*room, client().ticket())));
    }
}

// A Roster, Widgets, a PartyState and a RoundOver, each if it has changed, and each new Line.
void client_read_room() {
    const RoomState& room = client().room_state();
    Told& told = instance().told;
    if (std::exchange(told.revision, room.revision()) == room.revision()) return;
    reply_if_changed(roster_for_page(room.roster()), told.roster);
    reply_if_changed(widgets_for_page(room.widgets()), told.widgets);
    if (const auto& party = room.party()) reply_if_changed(party_for_page(*party), told.party);
    if (const auto& results = room.results()) {
        reply_if_changed(results_for_page(*results), told.results);
    }
    for (const FeedLine& line : room.lines()) {
        if (line.number <= told.line) continue;
        told.line = line.number;
        reply(encode_message(line_for_page(line)));
    }
}

void client_read_frame(double now_ms) {
    if (const Frame* frame = client().frame(page_time(now_ms))) {
        instance().starts_in = frame->starts_in;
        reply(encode_message(frame_for_page(*frame)));
    }
}

void client_read_stats() {
    const ClientStats& stats = client().stats();
    const std::array<double, 5> values{
        std::chrono::duration<double, std::milli>{stats.round_trip}.count(),
        static_cast<double>(stats.inputs_late), static_cast<double>(stats.bytes_received),
        static_cast<double>(stats.bytes_sent), static_cast<double>(stats.corrections)};
    page_reply(values.data(), sizeof values);
}

}  // extern "C"

}  // namespace tickline
