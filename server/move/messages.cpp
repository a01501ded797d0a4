#include "server/move/messages.hpp"

#include <fmt/format.h>

#include "recording/error.hpp"
#include "recording/packing.hpp"
#include "sim/level/load.hpp"

namespace tickline {
namespace {

// Everything but the level and the seats, for packing and unpacking alike.
void visit_room(auto& visit, auto& image, auto& listed, auto& has_password, auto& password) {
    auto& spec = image.spec;
    visit(spec.name, spec.id, spec.seed, spec.player_limit, listed, has_password, password.salt,
          password.hash, image.level_name, image.tick, image.rounds, image.world);
}

// What only some rooms have. It follows the seats and a `no_slot`.
void visit_extras(auto& visit, auto& image) {
    visit(image.spec.settings, image.party);
    for (auto& seat : image.seats)
        visit(seat.subject, seat.data, seat.trusted, seat.bot, seat.commands);
}

bool has_extras(const RoomImage& image) {
    return !image.spec.settings.empty() || image.party != Party{} ||
           std::ranges::any_of(image.seats, [](const Seat& seat) {
               return !seat.subject.empty() || !seat.data.empty() || seat.bot || seat.commands != 0;
           });
}

// All but the slot.
void visit_seat(auto& visit, auto& seat) {
    visit(seat.name, seat.join_id, seat.ticket_hash, seat.last_input.buttons);
    for (auto& axis : seat.last_input.axes) visit(axis);
}

bool world_loads_exactly(const RoomImage& image) {
    const std::unique_ptr<Simulation> world = image.level->start(image.spec.seed);
    if (!world->load(image.world)) return false;
    StateWriter saved;
    world->save(saved);
    return std::ranges::equal(saved.bytes(), image.world);
}

}  // namespace

std::vector<std::uint8_t> pack_room(const RoomImage& image) {
    const GameType& game = image.level->game();
    const bool has_password = image.spec.password.has_value();
    const PasswordVerifier password = image.spec.password.value_or(PasswordVerifier{});
    std::vector<std::uint8_t> packed;
    Packer put{packed};
    put(std::string{game.name}, game.rules_version, image.level->text());
    visit_room(put, image, image.spec.listed, has_password, password);
    for (const Seat& seat : image.seats) {
        put(seat.slot);
        visit_seat(put, seat);
    }
    if (has_extras(image)) {
        put(no_slot);
        visit_extras(put, image);
    }
    return packed;
}

RoomImage unpack_room(Bytes packed, const Games& games) {
    std::string game_name;
    std::uint32_t rules_version = 0;
    std::string level_text;
    RoomImage image;
    std::uint8_t listed = 0;
    std::uint8_t has_password = 0;
    PasswordVerifier password;
    Unpacker get{packed};
    get(game_name, rules_version, level_text);
    visit_room(get, image, listed, has_password, password);
    image.spec.listed = listed != 0;
    if (has_password != 0) image.spec.password = password;

    bool sound = image.tick >= 0;
    for (int previous = -1; sound && get.ok() && !get.empty();) {
        Slot slot = 0;
        get(slot);
        if (slot == no_slot) {
            visit_extras(get, image);
            break;
        }
        Seat& seat = image.seats.emplace_back();
        seat.slot = slot;
        visit_seat(get, seat);
        sound = seat.slot > previous && seat.slot < max_players;
        previous = seat.slot;
    }
    if (!sound || !get.ok()) throw std::runtime_error("The offer is malformed.");

    const GameType* game = games.find(game_name, rules_version);
    if (game == nullptr) {
        throw std::runtime_error(fmt::format("It lacks the game {} with rules version {}.",
                                             quoted_text(game_name), rules_version));
    }
    image.level = load_level(*game, std::move(level_text)).level;
    if (!image.level) throw std::runtime_error("Its game does not accept the room's level.");
    if (!world_loads_exactly(image)) {
        throw std::runtime_error("Its game does not accept the room's world.");
    }
    return image;
}

}  // namespace tickline
