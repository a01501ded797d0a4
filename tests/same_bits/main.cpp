// Plays levels with eight players and prints a hash of every tick. run.sh compares builds of it.
//
//     same_bits save FOLDER LEVEL...    plays from the start, and saves a checkpoint halfway
//     same_bits resume FOLDER LEVEL...  plays the second half, from that checkpoint

#include <cinttypes>
#include <cstdio>
#include <fstream>

#include "base/text.hpp"
#include "games/ctf/register.hpp"
#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "sim/level/load.hpp"
#include "sim/script/script.hpp"
#include "tests/same_bits/collision.hpp"

#ifdef __wasi__
// Debian's libc++ for WASI is built without these.
template class std::basic_filebuf<char>;
template class std::basic_ifstream<char>;
template class std::basic_ofstream<char>;
#endif

namespace {

using namespace tickline;
namespace fs = std::filesystem;

constexpr Tick checkpoint_tick = 1800;
constexpr Tick last_tick = 3600;
constexpr Slot player_count = 8;

// Slot 0 follows the level's script to the exit, if it has one. Odd slots are the game's bots, and
// the rest hold random buttons.
class Match {
public:
    Match(const Games& games, const fs::path& file)
        : name_(file.stem().string()),
          level_(load_level(games, read_text_file(file, max_level_bytes)).level) {
        if (!level_) throw std::runtime_error(file.string() + " does not load");
        world_ = level_->start(20'240'229);
        const fs::path script = file.parent_path() / "scripts" / (name_ + ".txt");
        if (std::ifstream{script}) script_ = load_script(script, level_->game().input);
        for (Slot slot = 0; slot < player_count; ++slot) bots_[slot].random = Random{slot + 1U};
    }

    void play(Tick first, Tick last) {
        world_->pose(scene_);
        for (Tick tick = first; tick <= last; ++tick) {
            std::array<PlayerInput, player_count> inputs;
            for (Slot slot = 0; slot < player_count; ++slot) {
                inputs[slot] = {slot, tick == 1 ? Presence::joining : Presence::playing,
                                input_of(slot, tick)};
            }
            world_->step(inputs, events_);
            if (events_.change_level) world_->enter_level(*level_);
            world_->pose(scene_);
            std::printf("%s %" PRId64 " world %016" PRIx64 " scene %016" PRIx64 "\n", name_.c_str(),
                        tick, saved_world().hash(), scene_hash());
        }
    }

    void save(const fs::path& folder) const {
        const StateWriter world = saved_world();
        StateWriter out;
        out(std::vector(world.bytes().begin(), world.bytes().end()));
        for (const Bot& bot : bots_) out(bot.random, bot.held, bot.memory);
        std::ofstream{folder / name_, std::ios::binary}
            << std::string(out.bytes().begin(), out.bytes().end());
    }

    void load(const fs::path& folder) {
        const std::string text = read_text_file(folder / name_, 1 << 20);
        StateReader in{{reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}};
        std::vector<std::uint8_t> world;
        in(world);
        for (Bot& bot : bots_) in(bot.random, bot.held, bot.memory);
        if (!in.finished() || !world_->load(world)) {
            throw std::runtime_error("the checkpoint of " + name_ + " does not load");
        }
    }

private:
    Input input_of(Slot slot, Tick tick) {
        if (slot == 0 && tick <= script_.length()) return script_.at(tick);
        Bot& bot = bots_[slot];
        if (slot % 2 == 1) return level_->play(bot, scene_, slot);
        if (bot.random.below(12) == 0) {
            bot.held.buttons = static_cast<std::uint16_t>(bot.random.next());
        }
        return level_->game().input.limit(bot.held);
    }

    [[nodiscard]] StateWriter saved_world() const {
        StateWriter out;
        world_->save(out);
        return out;
    }

    // Some things, such as an axe's angle, are worked out from the tick and never saved.
    [[nodiscard]] std::uint64_t scene_hash() const {
        StateWriter out;
        for (const Entity& entity : scene_.entities) {
            out(entity.id, entity.frame, entity.flags, entity.position, entity.rotation);
        }
        for (const PlayerView& player : scene_.players) out(player.camera, player.score);
        return out.hash();
    }

    std::string name_;
    std::shared_ptr<const Level> level_;
    std::unique_ptr<Simulation> world_;
    Script script_;
    std::array<Bot, player_count> bots_;
    Events events_;
    Scene scene_;
};

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    if (arguments.size() < 3 || (arguments[0] != "save" && arguments[0] != "resume")) {
        std::fputs("usage: same_bits save|resume FOLDER LEVEL...\n", stderr);
        return 2;
    }
    for (Tick tick = arguments[0] == "save" ? 1 : checkpoint_tick + 1; tick <= last_tick; ++tick) {
        std::printf("collision %" PRId64 " %016" PRIx64 "\n", tick,
                    hash_of_collisions(static_cast<std::uint32_t>(tick)));
    }
    Games games;
    add_platformer(games);
    add_ship(games);
    add_ctf(games);
    for (const std::string& level : std::span(arguments).subspan(2)) {
        Match match{games, level};
        if (arguments[0] == "save") {
            match.play(1, checkpoint_tick);
            match.save(arguments[1]);
        } else {
            match.load(arguments[1]);
        }
        match.play(checkpoint_tick + 1, last_tick);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
