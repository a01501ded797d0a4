#pragma once

// Input scripts: lines such as "30 right+jump". docs/scripts.md describes the format.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickline/input.hpp"

namespace tickline {

inline constexpr std::size_t max_script_bytes = 16 << 20;
inline constexpr Tick max_script_run_ticks = 1'000'000'000;

class Script {
public:
    struct Command {
        Tick tick = 0;
        std::string text;
    };

    void append(Tick ticks, Input input);
    void append_command(std::string text);  // For the next tick that is appended.

    [[nodiscard]] Tick length() const { return runs_.empty() ? 0 : runs_.back().last_tick; }
    // Ticks count from 1. Outside the script nothing is held.
    [[nodiscard]] Input at(Tick tick) const;
    [[nodiscard]] std::span<const Command> commands_at(Tick tick) const;

private:
    struct Run {
        Tick last_tick = 0;
        Input input;
    };
    std::vector<Run> runs_;
    std::vector<Command> commands_;
};

// Both throw std::runtime_error with "FILE:LINE: what is wrong".
Script parse_script(std::string_view text, const InputLayout& layout,
                    std::string_view file = "script");
Script load_script(const std::filesystem::path& file, const InputLayout& layout);

}  // namespace tickline
