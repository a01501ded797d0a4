#pragma once

// A game with its type erased, once per room. This is all that the engine knows of any game.
// Nothing in this folder is public: it may change in any release.

#include <memory>
#include <string>

#include "tickline/detail/field_lister.hpp"
#include "tickline/game.hpp"

namespace tickline {

class Level;
class Simulation;

// One version of one game's rules. Instances live as long as the program.
struct GameType {
    std::string_view name;
    std::uint32_t rules_version = 0;
    InputLayout input;
    bool predictable = false;
    bool configurable = false;
    bool selective = false;
    bool takes_joiners = false;
    bool takes_commands = false;
    bool has_seats = false;
    bool has_teams = false;
    bool has_secrets = false;
    bool has_widgets = false;
    std::string_view trace_header;                      // Empty unless the game is Traced.
    Input (*play)(Bot&, const Scene&, Slot) = nullptr;  // Null unless its bot needs no level.
    // Both are null unless it Upgrades. `old` is of the rules `previous`, and `level` of these.
    const GameType* previous = nullptr;
    std::unique_ptr<Simulation> (*upgrade)(const Simulation& old, const Level& level) = nullptr;
    // Null when the reader has found errors.
    std::shared_ptr<Level> (*read_level)(LevelReader&, std::string text) = nullptr;
};

// A parsed level. It never changes, so rooms on any thread share it.
class Level : public std::enable_shared_from_this<Level> {
public:
    virtual ~Level() = default;

    [[nodiscard]] const GameType& game() const { return game_; }
    [[nodiscard]] const std::string& text() const { return text_; }  // The file it was read from.
    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] virtual std::string next_level() const = 0;  // A name, or empty.
    [[nodiscard]] virtual std::unique_ptr<Simulation> start(std::uint32_t seed) const = 0;
    // The game's bot, or else random buttons.
    virtual Input play(Bot& bot, const Scene& scene, Slot slot) const = 0;

protected:
    Level(const GameType& game, std::string text, Stage stage)
        : game_(game), text_(std::move(text)), stage_(std::move(stage)) {}

private:
    friend class LevelFile;  // Adds the maps to the text, and the description and help to the
                             // stage.

    const GameType& game_;
    std::string text_;
    Stage stage_;
};

// What goes into one step besides the players' inputs.
struct Requests {
    struct Join {
        Slot slot = 0;
        Joiner joiner;

        bool operator==(const Join&) const = default;
    };
    struct Command {
        Slot slot = 0;
        std::string text;

        bool operator==(const Command&) const = default;
    };

    std::vector<Join> joins = {};  // A joining player that is not listed is "Player N".
    std::vector<Command> commands = {};
    bool hold = false;  // The tick passes with no step, while a room gathers or counts down.

    void clear() {
        joins.clear();
        commands.clear();
        hold = false;
    }
    [[nodiscard]] Joiner joiner(Slot slot) const;
    bool operator==(const Requests&) const = default;
};

// A world on its level. A part that its game lacks does nothing, or gives the default.
class Simulation {
public:
    virtual ~Simulation() = default;

    [[nodiscard]] virtual const Level& level() const = 0;
    virtual void configure(LevelReader& settings) = 0;
    void step(std::span<const PlayerInput> inputs, Events& events) { step(inputs, {}, events); }
    virtual void step(std::span<const PlayerInput> inputs, const Requests& requests,
                      Events& events) = 0;
    virtual void pose(Scene& scene) const = 0;
    // Answers Events::change_level. `next` belongs to the same game type.
    virtual void enter_level(const Level& next) = 0;

    // The state hash is the hash of what save() writes. A failed load changes nothing.
    virtual void save(StateWriter& out) const = 0;
    [[nodiscard]] virtual bool load(Bytes saved) = 0;
    // These do nothing unless the game is predictable.
    virtual void save_view(Slot slot, StateWriter& out) const = 0;
    [[nodiscard]] virtual bool load_view(Slot slot, Bytes saved) = 0;

    [[nodiscard]] virtual Seats seats() const = 0;
    [[nodiscard]] virtual std::string refuse(const Joiner& joiner) const = 0;
    [[nodiscard]] virtual Team team(Slot slot) const = 0;
    [[nodiscard]] virtual Viewpoint viewpoint(Slot slot) const = 0;
    // Takes what is not visible, with its children, out of a scene's entities.
    virtual void hide(Viewpoint viewpoint, std::vector<Entity>& entities) const = 0;
    virtual void show(Slot viewer, std::vector<Widget>& widgets) const = 0;

    [[nodiscard]] virtual std::string trace_row(Slot slot) const = 0;
    [[nodiscard]] virtual std::vector<Field> fields() const = 0;  // In the order of save().
};

// Now and then changes one button or axis of what the bot holds.
Input play_at_random(Bot& bot, const InputLayout& layout);

// Whether a game's read_level has reported an error.
bool has_errors(const LevelReader& reader);

}  // namespace tickline
