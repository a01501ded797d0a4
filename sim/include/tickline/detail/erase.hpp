#pragma once

// Adapts a Game to the interfaces in simulation.hpp.

#include <utility>

#include "tickline/detail/simulation.hpp"

namespace tickline::detail {

template <Game G>
const GameType& game_type();

template <Game G>
class LevelOf final : public Level {
public:
    LevelOf(typename G::Level parsed, std::string text)
        : Level(game_type<G>(), std::move(text), G::stage(parsed)), data_(std::move(parsed)) {}

    [[nodiscard]] const typename G::Level& data() const { return data_; }
    [[nodiscard]] std::unique_ptr<Simulation> start(std::uint32_t seed) const override;
    [[nodiscard]] std::string next_level() const override {
        if constexpr (Chained<G>) return std::string(G::next_level(data_));
        return {};
    }
    Input play(Bot& bot, const Scene& scene, Slot slot) const override {
        if constexpr (HasLevelBot<G>) return G::play(bot, data_, scene, slot);
        if constexpr (HasBot<G>) return G::play(bot, scene, slot);
        return play_at_random(bot, game().input);
    }

private:
    typename G::Level data_;
};

template <Game G>
class SimulationOf final : public Simulation {
public:
    SimulationOf(const Level& level, std::uint32_t seed)
        : level_(share(level)), world_(G::start(data(), seed)) {}
    SimulationOf(const Level& level, typename G::World world)
        : level_(share(level)), world_(std::move(world)) {}

    [[nodiscard]] const typename G::World& world() const { return world_; }
    [[nodiscard]] const Level& level() const override { return *level_; }
    void configure(LevelReader& settings) override {
        if constexpr (Configurable<G>) G::configure(world_, data(), settings);
    }
    void step(std::span<const PlayerInput> inputs, const Requests& requests,
              Events& events) override {
        events.clear();
        if (requests.hold) return;
        if constexpr (TakesJoiners<G>) {
            for (const PlayerInput& player : inputs) {
                if (player.presence != Presence::joining) continue;
                G::join(world_, data(), player.slot, requests.joiner(player.slot));
            }
        }
        if constexpr (TakesCommands<G>) {
            for (const auto& [slot, text] : requests.commands) {
                G::command(world_, data(), slot, std::string_view{text}, events);
            }
        }
        G::step(world_, data(), inputs, events);
    }
    void pose(Scene& scene) const override {
        scene.clear();
        G::pose(world_, data(), scene);
        put_in_order(scene);
    }
    void enter_level(const Level& next) override {
        if constexpr (Chained<G>) {
            level_ = share(next);
            G::enter_level(world_, data());
        }
    }

    void save(StateWriter& out) const override { out(world_); }
    bool load(Bytes saved) override {
        return replace_world(saved, [](auto& world, StateReader& in) { in(world); });
    }
    void save_view(Slot slot, StateWriter& out) const override {
        if constexpr (Predictable<G>) G::save_view(world_, data(), slot, out);
    }
    bool load_view(Slot slot, Bytes saved) override {
        if constexpr (Predictable<G>) {
            return replace_world(saved, [&](auto& world, StateReader& in) {
                G::load_view(world, data(), slot, in);
            });
        }
        return false;
    }

    [[nodiscard]] Seats seats() const override {
        if constexpr (HasSeats<G>) return G::seats(world_, data());
        return {};
    }
    [[nodiscard]] std::string refuse(const Joiner& joiner) const override {
        if constexpr (Selective<G>) return G::refuse(world_, data(), joiner);
        return {};
    }
    [[nodiscard]] Team team(Slot slot) const override {
        if constexpr (HasTeams<G>) return G::team(world_, data(), slot);
        return {};
    }
    [[nodiscard]] Viewpoint viewpoint(Slot slot) const override {
        if constexpr (SharesViewpoints<G>) return G::viewpoint(world_, data(), slot);
        return slot;
    }
    void hide(Viewpoint viewpoint, std::vector<Entity>& entities) const override {
        if constexpr (HasSecrets<G>) {
            EntityId shown_root = no_entity;
            std::size_t kept = 0;
            for (const Entity& entity : entities) {
                if (entity.parent != no_entity && entity.parent != shown_root) continue;
                if (!G::visible(world_, data(), viewpoint, entity)) continue;
                if (entity.parent == no_entity) shown_root = entity.id;
                entities[kept++] = entity;
            }
            entities.resize(kept);
        }
    }
    void show(Slot viewer, std::vector<Widget>& widgets) const override {
        widgets.clear();
        if constexpr (HasWidgets<G>) G::show(world_, data(), viewer, widgets);
    }

    [[nodiscard]] std::string trace_row(Slot slot) const override {
        if constexpr (Traced<G>) return G::trace_row(world_, data(), slot);
        return {};
    }
    [[nodiscard]] std::vector<Field> fields() const override {
        FieldLister lister;
        lister.list(world_);
        return lister.take();
    }

private:
    static std::shared_ptr<const LevelOf<G>> share(const Level& level) {
        return std::static_pointer_cast<const LevelOf<G>>(level.shared_from_this());
    }
    [[nodiscard]] const typename G::Level& data() const { return level_->data(); }

    bool replace_world(Bytes saved, auto read) {
        typename G::World loaded = G::start(data(), 0);
        StateReader in{saved};
        read(loaded, in);
        if (!in.finished()) return false;
        if constexpr (Validated<G>) {
            if (!G::valid(loaded, data())) return false;
        }
        world_ = std::move(loaded);
        return true;
    }

    std::shared_ptr<const LevelOf<G>> level_;
    typename G::World world_;
};

template <Game G>
std::unique_ptr<Simulation> LevelOf<G>::start(std::uint32_t seed) const {
    return std::make_unique<SimulationOf<G>>(*this, seed);
}

template <Game G>
std::unique_ptr<Simulation> upgrade_to(const Simulation& old, const Level& level) {
    return std::make_unique<SimulationOf<G>>(
        level, G::upgrade(static_cast<const SimulationOf<typename G::Previous>&>(old).world(),
                          static_cast<const LevelOf<G>&>(level).data()));
}

// An optional part with a wrong signature would otherwise be left out without a word.
template <Game G>
void check_optional_parts() {
    static_assert(Predictable<G> || !(
                                        requires { &G::save_view; } || requires { &G::load_view; }),
                  "save_view and load_view do not match the concept Predictable");
    static_assert(Validated<G> || !requires { &G::valid; }, "valid does not match Validated");
    static_assert(Chained<G> || !(
                                    requires { &G::next_level; } || requires { &G::enter_level; }),
                  "next_level and enter_level do not match the concept Chained");
    static_assert(
        HasBot<G> || HasLevelBot<G> || !requires { &G::play; },
        "play does not match the concept HasBot");
    static_assert(Traced<G> || !requires { &G::trace_row; }, "trace_row does not match Traced");
    static_assert(Configurable<G> || !requires { &G::configure; }, "see the concept Configurable");
    static_assert(HasSeats<G> || !requires { &G::seats; }, "see the concept HasSeats");
    static_assert(Selective<G> || !requires { &G::refuse; }, "see the concept Selective");
    static_assert(TakesJoiners<G> || !requires { &G::join; }, "see the concept TakesJoiners");
    static_assert(TakesCommands<G> || !requires { &G::command; }, "see the concept TakesCommands");
    static_assert(HasTeams<G> || !requires { &G::team; }, "see the concept HasTeams");
    static_assert(HasSecrets<G> || !requires { &G::visible; }, "see the concept HasSecrets");
    static_assert(SharesViewpoints<G> || !requires { &G::viewpoint; }, "see SharesViewpoints");
    static_assert(HasWidgets<G> || !requires { &G::show; }, "see the concept HasWidgets");
    static_assert(Upgrades<G> || !requires { &G::upgrade; }, "see the concept Upgrades");
}

template <Game G>
const GameType& game_type() {
    check_optional_parts<G>();
    static const GameType type = [] {
        GameType made;
        made.name = G::name;
        made.rules_version = G::rules_version;
        made.input = G::input();
        made.predictable = Predictable<G>;
        made.configurable = Configurable<G>;
        made.selective = Selective<G>;
        made.takes_joiners = TakesJoiners<G>;
        made.takes_commands = TakesCommands<G>;
        made.has_seats = HasSeats<G>;
        made.has_teams = HasTeams<G>;
        made.has_secrets = HasSecrets<G>;
        made.has_widgets = HasWidgets<G>;
        if constexpr (Upgrades<G>) {
            made.previous = &game_type<typename G::Previous>();
            made.upgrade = &upgrade_to<G>;
        }
        if constexpr (Traced<G>) made.trace_header = G::trace_header;
        if constexpr (HasBot<G>) made.play = &G::play;
        made.read_level = [](LevelReader& in, std::string text) -> std::shared_ptr<Level> {
            typename G::Level parsed = G::read_level(in);
            if (has_errors(in)) return nullptr;
            return std::make_shared<LevelOf<G>>(std::move(parsed), std::move(text));
        };
        return made;
    }();
    return type;
}

}  // namespace tickline::detail
