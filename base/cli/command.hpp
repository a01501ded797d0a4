#pragma once

// A command as plain data, so that only one file has to include the flag parser.

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tickline {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;

// Thrown by a command for a wrong flag: exit status 2. Any other exception gives status 1.
// Either way its text is printed, so it should be a plain sentence that names the cause.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Option {
    struct Range {
        double min = 0;
        double max = 0;
    };

    std::string name;  // "--room-size" for a flag, "server" for a positional argument.
    // What it holds beforehand is the default. A bool is a flag without a value.
    std::variant<bool*, std::int64_t*, double*, std::string*, std::vector<std::string>*> value;
    std::string help;
    std::string placeholder = {};  // Such as "HOST:PORT".
    std::optional<Range> range = {};
    bool required = false;
    // If not empty, a text's flag may come without a value, or as true, and then means this.
    std::string bare = {};
};

struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options = {};
    std::function<int()> run = {};  // Also keeps alive what the options point to.
    std::vector<Command> subcommands = {};
    // Options that no flag gives come from the environment (TICKLINE_ROOM_SIZE), and failing that
    // from the TOML file of --config (room_size).
    bool configurable = false;
    // Called before an exit with status 2, with those flags set that are right. Must not throw.
    std::function<void(std::string_view mistake)> on_wrong_usage = {};
};

// Parses the arguments, runs the chosen command and returns the exit status.
int run_command(const Command& root, int argc, const char* const* argv);

}  // namespace tickline
