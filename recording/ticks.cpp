#include "recording/ticks.hpp"

#include <algorithm>
#include <bit>

namespace tickline {
namespace {

constexpr unsigned no_more_changes = 0;
constexpr unsigned unlisted = 3;
enum RequestCode : unsigned { hold_code = 1 + (4 * max_players), join_code, command_code };

unsigned change_code(Slot slot, unsigned what) {
    return 1 + (4U * slot) + what;
}

std::array<std::uint8_t, 4> stored_hash(std::uint64_t hash) {
    return std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(hash));
}

// Turns one tick's inputs into those assumed for the next.
void carry_over(std::vector<PlayerInput>& inputs) {
    std::erase_if(inputs, [](const PlayerInput& one) { return one.presence == Presence::leaving; });
    for (PlayerInput& one : inputs) one.presence = Presence::playing;
}

}  // namespace

void TickEncoder::add(std::span<const PlayerInput> inputs, const Requests& requests,
                      std::uint64_t hash, std::vector<std::uint8_t>& out) {
    Packer put{out};
    auto assumed = assumed_.cbegin();
    const auto unlist_below = [&](Slot slot) {
        for (; assumed != assumed_.cend() && assumed->slot < slot; ++assumed) {
            put(change_code(assumed->slot, unlisted));
        }
    };
    for (const PlayerInput& player : inputs) {
        unlist_below(player.slot);
        Input before;
        if (assumed != assumed_.cend() && assumed->slot == player.slot) {
            before = assumed->input;
            if (*assumed++ == player) continue;
        }
        put(change_code(player.slot, static_cast<unsigned>(player.presence)), player.input.buttons);
        for (std::size_t axis = 0; axis < axes_; ++axis) {
            put(static_cast<std::int16_t>(player.input.axes[axis] - before.axes[axis]));
        }
    }
    unlist_below(no_slot);
    if (requests.hold) put(hold_code);
    for (const auto& [slot, joiner] : requests.joins) put(join_code, slot, joiner);
    for (const auto& [slot, text] : requests.commands) put(command_code, slot, text);
    put(no_more_changes, stored_hash(hash));
    assumed_.assign(inputs.begin(), inputs.end());
    carry_over(assumed_);
}

bool TickDecoder::read(Unpacker& in) {
    carry_over(inputs_);
    requests_.clear();
    unsigned lowest_slot = 0;
    unsigned code = 0;
    for (in(code); code != no_more_changes; in(code)) {
        if (code >= hold_code) {
            if (!read_request(code, in)) return false;
            lowest_slot = max_players;
            continue;
        }
        const unsigned slot = (code - 1) / 4;
        const unsigned what = (code - 1) % 4;
        if (slot < lowest_slot || slot >= max_players) return false;
        lowest_slot = slot + 1;

        auto player = std::ranges::lower_bound(inputs_, slot, {}, &PlayerInput::slot);
        if (player == inputs_.end() || player->slot != slot) {
            player = inputs_.insert(player, {.slot = static_cast<Slot>(slot)});
        }
        if (what == unlisted) {
            inputs_.erase(player);
            continue;
        }
        player->presence = static_cast<Presence>(what);
        in(player->input.buttons);
        for (std::int16_t& value : std::span(player->input.axes).first(axes_)) {
            std::int16_t difference = 0;
            in(difference);
            value = static_cast<std::int16_t>(value + difference);
        }
    }
    in(hash_);
    return in.ok();
}

// A game may rely on the limits that a room would have held it to.
bool TickDecoder::read_request(unsigned code, Unpacker& in) {
    if (code == hold_code) {
        requests_.hold = true;
        return std::ranges::all_of(inputs_,
                                   [](auto& one) { return one.presence == Presence::playing; });
    }
    Slot slot = 0;
    in(slot);
    const auto player = std::ranges::find(inputs_, slot, &PlayerInput::slot);
    if (player == inputs_.end()) return false;
    if (code == command_code && requests_.commands.size() < max_players) {
        std::string& text = requests_.commands.emplace_back(Requests::Command{slot, {}}).text;
        in(text);
        return text.size() <= max_command_bytes;
    }
    if (code != join_code || requests_.joins.size() >= max_players) return false;
    Joiner& joiner = requests_.joins.emplace_back(Requests::Join{slot, {}}).joiner;
    in(joiner);
    return std::max(joiner.data.size(), joiner.trusted.size()) <= max_join_data_bytes;
}

bool TickDecoder::matches(std::uint64_t hash) const {
    return stored_hash(hash) == hash_;
}

}  // namespace tickline
