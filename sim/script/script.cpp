#include "sim/script/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "tickline/players.hpp"

namespace tickline {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Splits off and returns what precedes the first of `separators`, which stays in `rest`.
std::string_view take_until(std::string_view& rest, std::string_view separators) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(separators));
    rest.remove_prefix(taken.size());
    return taken;
}

std::optional<std::int64_t> whole_number(std::string_view text, std::int64_t min,
                                         std::int64_t max) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    if (value < min || value > max) return std::nullopt;
    return value;
}

class ScriptParser {
public:
    explicit ScriptParser(const InputLayout& layout) : layout_(layout) {}

    Script parse(std::string_view rest) {
        Script script;
        std::uint32_t unsent_command_line = 0;
        for (line_ = 1; !rest.empty(); ++line_) {
            std::string_view line = take_until(rest, "\r\n");
            rest.remove_prefix(rest.starts_with("\r\n") ? 2
                                                        : std::min<std::size_t>(rest.size(), 1));
            if (const auto command = read_command(trimmed(line))) {
                script.append_command(std::string{*command});
                unsent_command_line = line_;
                continue;
            }
            line = trimmed(take_until(line, "#"));
            if (line.empty()) continue;
            const Tick ticks = read_ticks(take_until(line, blanks));
            script.append(ticks, read_input(trimmed(line)));
            unsent_command_line = 0;
        }
        if (unsent_command_line != 0) {
            line_ = unsent_command_line;
            fail(R"(a command goes with the next tick, so put a line such as "1 -" after it)");
        }
        return script;
    }

private:
    [[noreturn]] void fail(std::string_view message) const { throw TextError(line_, message); }

    // Nothing if it is another kind of line.
    [[nodiscard]] std::optional<std::string_view> read_command(std::string_view line) const {
        if (!equal_ignoring_case(take_until(line, " \t#"), "command")) return std::nullopt;
        line = trimmed(line);
        std::string_view text;
        if (line.starts_with('"')) {
            line.remove_prefix(1);
            text = take_until(line, "\"");
            const std::string_view after = line.empty() ? "unclosed" : trimmed(line.substr(1));
            if (!after.empty() && !after.starts_with('#')) {
                fail("a command that starts with a quotation mark has to end with the next one");
            }
        } else {
            text = trimmed(take_until(line, "#"));
        }
        if (text.empty() || text.size() > max_command_bytes || !is_plain_text(text)) {
            fail(fmt::format(R"(a command is 1 to {} bytes of plain text, as in "command vote 2")",
                             max_command_bytes));
        }
        return text;
    }

    [[nodiscard]] Tick read_ticks(std::string_view word) const {
        if (const auto ticks = whole_number(word, 1, max_script_run_ticks)) return *ticks;
        fail(fmt::format(R"(a line starts with a count of ticks from 1 to {} and a space, as in )"
                         R"("30 -", but this one starts with "{}")",
                         max_script_run_ticks, excerpt(word)));
    }

    [[nodiscard]] Input read_input(std::string_view terms) const {
        if (terms.empty()) fail(R"(the buttons are missing; write "-" for none)");
        Input input = layout_.limit({});
        if (terms == "-") return input;
        while (true) {
            const std::string_view term = trimmed(take_until(terms, "+"));
            if (term.empty()) fail(R"(a "+" needs a name on both sides)");
            apply(term, input);
            if (terms.empty()) return input;
            terms.remove_prefix(1);
        }
    }

    void apply(std::string_view term, Input& input) const {
        for (std::size_t i = 0; i < layout_.buttons.size(); ++i) {
            if (!equal_ignoring_case(term, layout_.buttons[i])) continue;
            input.hold(i);
            return;
        }
        std::string_view assignment = term;
        const std::string_view name = trimmed(take_until(assignment, "="));
        for (std::size_t i = 0; i < layout_.axes.size(); ++i) {
            if (!equal_ignoring_case(name, layout_.axes[i].name)) continue;
            input.axes.at(i) = read_axis(layout_.axes[i], assignment);
            return;
        }
        fail_unknown(term);
    }

    [[nodiscard]] std::int16_t read_axis(const Axis& axis, std::string_view assignment) const {
        const std::string_view digits = assignment.empty() ? "" : trimmed(assignment.substr(1));
        if (const auto value = whole_number(digits, axis.min, axis.max)) {
            return static_cast<std::int16_t>(*value);
        }
        fail(fmt::format(R"(write {}=N with a whole number from {} to {}, not "{}")", axis.name,
                         axis.min, axis.max, excerpt(digits)));
    }

    [[noreturn]] void fail_unknown(std::string_view term) const {
        std::vector<std::string_view> names(layout_.buttons.begin(), layout_.buttons.end());
        for (const Axis& axis : layout_.axes) names.emplace_back(axis.name);
        fail(fmt::format(R"(unknown input "{}"; write "-" for none, or join any of {} with "+")",
                         excerpt(term), comma_separated(names)));
    }

    const InputLayout& layout_;
    std::uint32_t line_ = 0;
};

}  // namespace

void Script::append(Tick ticks, Input input) {
    runs_.push_back({length() + ticks, input});
}

void Script::append_command(std::string text) {
    commands_.push_back({length() + 1, std::move(text)});
}

std::span<const Script::Command> Script::commands_at(Tick tick) const {
    const auto found = std::ranges::equal_range(commands_, tick, {}, &Command::tick);
    return {found.begin(), found.end()};
}

Input Script::at(Tick tick) const {
    if (tick < 1 || tick > length()) return {};
    return std::ranges::lower_bound(runs_, tick, {}, &Run::last_tick)->input;
}

Script parse_script(std::string_view text, const InputLayout& layout, std::string_view file) try {
    return ScriptParser{layout}.parse(checked_text(text, max_script_bytes));
} catch (const TextError& error) {
    throw std::runtime_error(error.located(file));
}

Script load_script(const std::filesystem::path& file, const InputLayout& layout) try {
    return parse_script(read_text_file(file, max_script_bytes), layout, file.string());
} catch (const TextError& error) {
    throw std::runtime_error(error.located(file.string()));
}

}  // namespace tickline
