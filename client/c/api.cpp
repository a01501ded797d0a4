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

tickline::ClientOptions client_options(const tickline_options& given) {
    const auto text = [](const char* value) { return std::string{value != nullptr ? value : ""}; };
    tickline::ClientOptions options{.room = text(given.room),
                                    .name = text(given.name),
                                    .level = text(given.level),
                                    .password = text(given.password),
                                    .token = text(given.token),
                                    .spectate = given.spectate != 0};
    if (given.no_predict == 0) options.games = &linked_games();
    if (!text(given.server).empty()) options.server = given.server;
    if (!text(given.key).empty()) {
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
const T* item(const tickline_client* client, std::vector<T> ClientStructs::* list,
              std::uint32_t index) {
    if (client == nullptr || index >= (client->structs.*list).size()) return nullptr;
    return &(client->structs.*list)[index];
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

static_assert(TICKLINE_CLOSE_SHUTTING_DOWN ==
              static_cast<int>(tickline::wire::CloseReason::shutting_down));

int32_t tickline_close_code(const tickline_client* client) {
    if (!is_open(client)) return TICKLINE_NONE;
    const auto reason = client->link->client().close_reason();
    return reason ? static_cast<int32_t>(*reason) : int32_t{TICKLINE_NONE};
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
