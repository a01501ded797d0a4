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

private:
    typename G::Level data_;
};

template <Game G>
class SimulationOf final : public Simulation {
public:
    SimulationOf(const Level& level, std::uint32_t seed)
        : level_(share(level)), world_(G::start(data(), seed)) {}

    [[nodiscard]] const Level& level() const override { return *level_; }
    void step(std::span<const PlayerInput> inputs, Events& events) override {
        events.clear();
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

    [[nodiscard]] std::string trace_row(Slot slot) const override {
        if constexpr (Traced<G>) return G::trace_row(world_, data(), slot);
        return {};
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
const GameType& game_type() {
    // An optional part with a wrong signature would otherwise be left out without a word.
    static_assert(Predictable<G> || !(
                                        requires { &G::save_view; } || requires { &G::load_view; }),
                  "save_view and load_view do not match the concept Predictable");
    static_assert(Validated<G> || !requires { &G::valid; }, "valid does not match Validated");
    static_assert(Chained<G> || !(
                                    requires { &G::next_level; } || requires { &G::enter_level; }),
                  "next_level and enter_level do not match the concept Chained");
    static_assert(HasBot<G> || !requires { &G::play; }, "play does not match the concept HasBot");
    static_assert(Traced<G> || !requires { &G::trace_row; }, "trace_row does not match Traced");

    static const GameType type = [] {
        GameType made;
        made.name = G::name;
        made.rules_version = G::rules_version;
        made.input = G::input();
        made.predictable = Predictable<G>;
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
