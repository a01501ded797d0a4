#pragma once

#include <string>
#include <vector>

#include "sim/testing/run.hpp"
#include "tickline/testing.hpp"

namespace tickline::testing {

// Made-up players. Each comes and goes, and changes between the game's bot, which gets somewhere,
// and random input, which does what no bot would. They send the bot's commands and press buttons.
class Crowd {
public:
    Crowd(Slot first, std::size_t count, const DeterminismOptions& options);

    // What goes into the run's next step.
    Turn next(const Run& run);
    // Why the game has refused everyone so far, if it has.
    [[nodiscard]] const std::string& lasting_refusal() const { return lasting_refusal_; }

private:
    struct Member {
        Slot slot = 0;
        bool present = false;
        bool by_bot = true;
        Bot bot;
        Input input = {};
        int ticks_until_command = 0;
    };

    bool join(Member& member, const Simulation& world, Turn& turn);
    void steer(Member& member, const Run& run);
    void send_command(Member& member, const Simulation& world, Turn& turn);
    std::string random_command(const Simulation& world, Slot slot);
    Input random_input(const InputLayout& layout, const Scene& scene, Slot slot);
    bool once_in_seconds(std::uint32_t seconds);

    template <class T>
    T pick(const std::vector<T>& items) {
        return items[random_.below(static_cast<std::uint32_t>(items.size()))];
    }

    const DeterminismOptions& options_;
    Random random_;
    std::vector<Member> members_;
    Scene shown_;
    bool anyone_joined_ = false;
    std::string lasting_refusal_;
};

}  // namespace tickline::testing
