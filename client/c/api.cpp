// The exported functions. No exception leaves them: it closes the client instead.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <new>
#include <stdexcept>

#include "client/c/client_structs.hpp"
#include "client/udp/udp_client.hpp"
#include "protocol/wire.hpp"
#include "tickline/program.hpp"

using tickline::ClientStructs;
using tickline::RoomStructs;

struct tickline_client {
    std::optional<tickline::UdpClient> link;  // Empty after a failure.
    ClientStructs structs;
    std::array<char, 256> failure{};  // Not a string, since it may be memory that has run out.
};

namespace {

constexpr std::size_t first_options_size = offsetof(tickline_options, key) + sizeof(const char*);
constexpr std::size_t max_options_size = 1024;

void guarded(tickline_client& client, auto work) noexcept {
    const auto fail = [&](const char* reason) {
        std::snprintf(client.failure.data(), client.failure.size(), "%s", reason);
        client.structs = {};
        client.link.reset();
    };
    try {
        work();
    } catch (const std::exception& error) {
        fail(error.what());
    } catch (...) {
        fail("An unknown error has closed the client.");
    }
}

// A caller with a newer header may pass a longer struct, as long as it asks for nothing new.
tickline_options known_part(const tickline_options* given) {
    tickline_options known{};
    if (given == nullptr) return known;
    const std::size_t size = given->size;
    if (size < first_options_size || size > max_options_size) {
        throw std::invalid_argument("The options' size must be set to sizeof(tickline_options).");
    }
    const std::span bytes{reinterpret_cast<const unsigned char*>(given), size};
    const std::size_t shared = std::min(size, sizeof known);
    if (std::ranges::any_of(bytes.subspan(shared), [](unsigned char byte) { return byte != 0; })) {
        throw std::invalid_argument("An option is set that this version of the library lacks.");
    }
    std::memcpy(&known, given, shared);
    return known;
}

// The shared library that this is linked into brings the rules.
const tickline::Games& linked_games() {
    static const tickline::Games games = tickline::program_games();
    return games;
}

// Not a number counts as 0.
double clamped(double value, double max) {
    return std::fmin(std::fmax(value, 0), max);
}

tickline::Duration clamped_delay(double milliseconds) {
    return std::chrono::round<tickline::Duration>(
        std::chrono::duration<double, std::milli>{clamped(milliseconds, 5000)});
}

std::string text_of(const char* value) {
    return value != nullptr ? value : "";
}

tickline::ClientOptions client_options(const tickline_options& given) {
    if (given.intent > TICKLINE_INTENT_EXISTING) {
        throw std::invalid_argument("The intent must be one of TICKLINE_INTENT_*.");
    }
    tickline::ClientOptions options{.room = text_of(given.room),
                                    .name = text_of(given.name),
                                    .level = text_of(given.level),
                                    .password = text_of(given.password),
                                    .token = text_of(given.token),
                                    .spectate = given.spectate != 0,
                                    .data = text_of(given.data),
                                    .intent = static_cast<tickline::wire::Intent>(given.intent),
                                    .settings = text_of(given.settings),
                                    .gather = given.gather != 0};
    if (given.no_predict == 0) options.games = &linked_games();
    if (!text_of(given.server).empty()) options.server = given.server;
    if (!text_of(given.key).empty()) {
        options.pin = tickline::parse_fingerprint(given.key);
        if (!options.pin) {
            throw std::invalid_argument("The key must be the fingerprint that the server prints.");
        }
    }
    return options;
}

bool is_open(const tickline_client* client) {
    return client != nullptr && client->link;
}

template <class T>
const T* item(const std::vector<T>& list, std::uint32_t index) {
    return index < list.size() ? &list[index] : nullptr;
}

template <class T>
const T* item(const tickline_client* client, std::vector<T> ClientStructs::* list,
              std::uint32_t index) {
    return client != nullptr ? item(client->structs.*list, index) : nullptr;
}

template <class T>
const T* item(const tickline_client* client, std::vector<T> RoomStructs::* list,
              std::uint32_t index) {
    return client != nullptr ? item(client->structs.room.*list, index) : nullptr;
}

}  // namespace

uint32_t tickline_api_version() {
    return TICKLINE_API_VERSION;
}

tickline_client* tickline_connect(const tickline_options* options) {
    auto* client = new (std::nothrow) tickline_client;
    if (client == nullptr) return nullptr;
    guarded(*client, [&] { client->link.emplace(client_options(known_part(options))); });
    return client;
}

void tickline_close(tickline_client* client) {
    delete client;
}

int32_t tickline_poll(tickline_client* client) {
    if (!is_open(client)) return TICKLINE_CLOSED;
    guarded(*client, [&] {
        const tickline::Time now = std::chrono::steady_clock::now();
        client->link->poll(now);
        client->structs.refresh(client->link->client(), now);
    });
    if (!is_open(client)) return TICKLINE_CLOSED;
    return static_cast<int32_t>(client->link->client().state());
}

const char* tickline_reason(const tickline_client* client) {
    if (client == nullptr) return "There is no client.";
    return client->link ? client->link->client().reason().c_str() : client->failure.data();
}

static_assert(tickline::same(tickline::wire::CloseReason::shutting_down,
                             TICKLINE_CLOSE_SHUTTING_DOWN) &&
              tickline::same(tickline::wire::CloseReason::refused, TICKLINE_CLOSE_REFUSED) &&
              tickline::same(tickline::wire::Intent::existing, TICKLINE_INTENT_EXISTING) &&
              tickline::same(tickline::wire::PartyAction::chat_off, TICKLINE_ASK_CHAT_OFF));

int32_t tickline_close_code(const tickline_client* client) {
    if (!is_open(client)) return TICKLINE_NONE;
    const auto reason = client->link->client().close_reason();
    return reason ? static_cast<int32_t>(*reason) : int32_t{TICKLINE_NONE};
}

const char* tickline_close_field(const tickline_client* client) {
    return is_open(client) ? client->link->client().close_field().c_str() : "";
}

void tickline_hold(tickline_client* client, uint32_t buttons, const int32_t* axes,
                   uint32_t axis_count) {
    if (!is_open(client)) return;
    tickline::Input input{.buttons = static_cast<std::uint16_t>(buttons)};
    for (std::size_t i = 0; axes != nullptr && i < axis_count && i < tickline::max_axes; ++i) {
        input.axes[i] = static_cast<std::int16_t>(std::clamp(axes[i], INT16_MIN, INT16_MAX));
    }
    guarded(*client, [&] { client->link->client().hold(input); });
}

void tickline_watch(tickline_client* client, int32_t slot) {
    if (!is_open(client) || slot < 0 || slot >= static_cast<int32_t>(tickline::max_players)) return;
    guarded(*client, [&] { client->link->client().watch(static_cast<tickline::Slot>(slot)); });
}

void tickline_impair(tickline_client* client, double latency_ms, double jitter_ms,
                     double loss_percent) {
    if (!is_open(client)) return;
    client->link->impair({.latency = clamped_delay(latency_ms),
                          .jitter = clamped_delay(jitter_ms),
                          .loss = clamped(loss_percent, 100) / 100});
}

uint32_t tickline_command(tickline_client* client, const char* text) {
    if (!is_open(client) || client->link->client().state() == tickline::ClientState::closed)
        return 0;
    bool taken = false;
    guarded(*client, [&] { taken = client->link->client().command(text_of(text)); });
    return taken ? 1 : 0;
}

void tickline_chat(tickline_client* client, const char* text, uint32_t to_team) {
    if (!is_open(client)) return;
    guarded(*client, [&] { client->link->client().chat(text_of(text), to_team != 0); });
}

void tickline_mute(tickline_client* client, const char* speaker, uint32_t muted) {
    if (!is_open(client)) return;
    guarded(*client, [&] { client->link->client().mute(text_of(speaker), muted != 0); });
}

void tickline_ask(tickline_client* client, int32_t action, const char* name) {
    if (!is_open(client)) return;
    // The server answers an action that it does not know, so none may wrap around to one it does.
    const auto sent = static_cast<tickline::wire::PartyAction>(
        std::min<uint32_t>(static_cast<uint32_t>(action), UINT8_MAX));
    guarded(*client, [&] { client->link->client().ask(sent, text_of(name)); });
}

const tickline_session* tickline_get_session(const tickline_client* client) {
    return client != nullptr && client->structs.session ? &*client->structs.session : nullptr;
}

const char* tickline_get_button(const tickline_client* client, uint32_t index) {
    const char* const* name = item(client, &ClientStructs::buttons, index);
    return name != nullptr ? *name : nullptr;
}

const tickline_axis* tickline_get_axis(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::axes, index);
}

const tickline_asset* tickline_get_sprite(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::sprites, index);
}

const tickline_asset* tickline_get_sound(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::sounds, index);
}

const tickline_prop* tickline_get_prop(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::props, index);
}

const tickline_backdrop* tickline_get_backdrop(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::backdrops, index);
}

const tickline_hud_field* tickline_get_hud_field(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::hud, index);
}

const tickline_tile_layer* tickline_get_tile_layer(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::tile_layers, index);
}

const tickline_tile* tickline_get_tile(const tickline_client* client, uint32_t layer_index,
                                       uint32_t index) {
    const std::vector<tickline_tile>* tiles = item(client, &ClientStructs::tiles, layer_index);
    return tiles != nullptr ? item(*tiles, index) : nullptr;
}

const tickline_frame* tickline_get_frame(const tickline_client* client) {
    return client != nullptr && client->structs.frame ? &*client->structs.frame : nullptr;
}

const tickline_entity* tickline_get_entity(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::entities, index);
}

const tickline_player* tickline_get_player(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::players, index);
}

const tickline_event* tickline_get_event(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::events, index);
}

const tickline_stats* tickline_get_stats(const tickline_client* client) {
    return client != nullptr ? &client->structs.stats : nullptr;
}

const tickline_member* tickline_get_member(const tickline_client* client, uint32_t index) {
    return item(client, &ClientStructs::members, index);
}

const tickline_widget* tickline_get_widget(const tickline_client* client, uint32_t index) {
    return item(client, &RoomStructs::widgets, index);
}

const tickline_line* tickline_get_line(const tickline_client* client, uint32_t index) {
    return item(client, &RoomStructs::lines, index);
}

const tickline_party* tickline_get_party(const tickline_client* client) {
    return client != nullptr && client->structs.room.party ? &*client->structs.room.party : nullptr;
}

const char* tickline_get_level(const tickline_client* client, uint32_t index) {
    const char* const* name = item(client, &RoomStructs::levels, index);
    return name != nullptr ? *name : nullptr;
}

const tickline_results* tickline_get_results(const tickline_client* client) {
    return client != nullptr && client->structs.room.results ? &*client->structs.room.results
                                                             : nullptr;
}

const tickline_standing* tickline_get_standing(const tickline_client* client, uint32_t index) {
    return item(client, &RoomStructs::standings, index);
}
