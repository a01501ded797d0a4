#include "base/cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <list>
#include <sstream>

#include "base/cli/settings.hpp"
#include "base/text.hpp"

namespace tickline {
namespace {

bool is_flag(std::string_view argument) {
    return argument.starts_with('-');
}

std::string default_shown(const Option& option) {
    if (option.required || is_secret(option.name)) return {};
    if (const auto* text = std::get_if<std::string*>(&option.value)) return **text;
    double number = 0;
    if (const auto* real = std::get_if<double*>(&option.value)) number = **real;
    if (const auto* whole = std::get_if<std::int64_t*>(&option.value)) {
        number = static_cast<double>(**whole);
    }
    // A default outside the range stands for "not given".
    if (number == 0 || (option.range && number < option.range->min)) return {};
    return fmt::format("{}", number);
}

// CLI11 only sorts the words into options; settings.hpp turns them into values.
CLI::Option* declare_option(CLI::App& app, const Option& option) {
    const std::string fallback = default_shown(option);
    std::string help = option.help;
    if (option.required) help += " (required)";
    if (!fallback.empty()) help += fmt::format(" (default: {})", fallback);
    if (std::holds_alternative<bool*>(option.value)) {
        return app.add_flag(option.name)->description(help);
    }

    CLI::Option* declared = app.add_option(option.name, CLI::callback_t{}, help);
    const bool numeric = std::holds_alternative<std::int64_t*>(option.value) ||
                         std::holds_alternative<double*>(option.value);
    const char* usual = numeric ? "N" : "TEXT";
    declared->type_name(option.placeholder.empty() ? usual : option.placeholder);
    if (!option.bare.empty()) declared->expected(0, 1);
    if (is_flag(option.name)) return declared->take_all();
    if (std::holds_alternative<std::vector<std::string>*>(option.value)) {
        declared->expected(-1)->allow_extra_args()->take_all();
    }
    return declared;
}

// A command, and its place in the flag parser.
class BoundCommand {
public:
    BoundCommand(const Command& command, CLI::App& app) : command_(command), app_(app) {
        app.allow_extras()->require_subcommand(0, 1);
        for (const Option& option : command.options) parsed_.push_back(declare_option(app, option));
        if (command.configurable) {
            app.add_option("--config", config_file_, "Read settings from this TOML file")
                ->type_name("FILE")
                ->envname(environment_name("--config"));
            app.footer(
                "An option --some-name that no flag gives is read from TICKLINE_SOME_NAME, and "
                "failing that\nfrom some_name in the --config file.");
        }
        for (const Command& subcommand : command.subcommands) {
            CLI::App* child = app.add_subcommand(subcommand.name, subcommand.help);
            if (!command.options.empty()) child->fallthrough();
            if (!subcommand.configurable) child->footer(std::string{});
            children_.emplace_back(subcommand, *child);
        }
    }

    // The names of the chosen commands, such as "tickline replay cut".
    [[nodiscard]] std::string chosen_name() const {
        const BoundCommand* next = chosen();
        return next != nullptr ? command_.name + " " + next->chosen_name() : command_.name;
    }

    void refuse_extras(std::vector<std::string_view> known = {}) const {
        for (const Option& option : command_.options) known.emplace_back(option.name);
        if (command_.configurable) known.emplace_back("--config");
        if (const BoundCommand* next = chosen()) next->refuse_extras(known);
        std::vector<std::string> extras = app_.remaining();
        std::erase(extras, "--");
        if (extras.empty()) return;

        // What follows a misspelt flag is left unsaid: it may be a secret.
        const std::string extra = extras.front().substr(0, extras.front().find('='));
        const char* kind = is_flag(extra) ? "unknown option" : "unexpected argument";
        if (!is_flag(extra)) known.clear();
        if (!is_flag(extra) && !children_.empty() && chosen() == nullptr) {
            kind = "unknown command";
            for (const Command& subcommand : command_.subcommands) {
                known.emplace_back(subcommand.name);
            }
        }
        const std::string_view nearest = nearest_name(extra, known);
        throw UsageError(
            fmt::format("{} \"{}\"{}", kind, excerpt(extra),
                        nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest)));
    }

    [[nodiscard]] int run() const {
        const BoundCommand* next = chosen();
        if (next == nullptr && !command_.run) {
            std::cerr << app_.help(app_.get_parent() != nullptr ? app_.get_parent()->get_name()
                                                                : "");
            return exit_usage;
        }
        set_options();
        return next != nullptr ? next->run() : command_.run();
    }

    void report_wrong_usage(std::string_view mistake) const {
        if (const BoundCommand* next = chosen()) return next->report_wrong_usage(mistake);
        if (!command_.on_wrong_usage) return;
        for (std::size_t i = 0; i < parsed_.size(); ++i) {
            const Option& option = command_.options[i];
            try {
                if (parsed_[i]->count() > 0) set_option(option, parsed_[i]->results(), option.name);
            } catch (const UsageError&) {
                continue;
            }
        }
        command_.on_wrong_usage(mistake);
    }

private:
    [[nodiscard]] const BoundCommand* chosen() const {
        for (const BoundCommand& child : children_) {
            if (child.app_.parsed()) return &child;
        }
        return nullptr;
    }

    // The weakest source first, so that a wrong value is caught even where another overrides it.
    void set_options() const {
        std::vector<const Option*> given;
        if (!config_file_.empty()) given = set_from_file(command_.options, config_file_);
        if (command_.configurable) {
            std::ranges::copy(set_from_environment(command_.options), std::back_inserter(given));
        }
        for (std::size_t i = 0; i < parsed_.size(); ++i) {
            const Option& option = command_.options[i];
            if (parsed_[i]->count() > 0) {
                set_option(option, parsed_[i]->results(), option.name);
            } else if (option.required && std::ranges::find(given, &option) == given.end()) {
                throw UsageError(fmt::format("missing {}{}{}", option.name,
                                             option.placeholder.empty() ? "" : " ",
                                             option.placeholder));
            }
        }
    }

    const Command& command_;
    CLI::App& app_;
    std::vector<CLI::Option*> parsed_;  // One for each of the command's options.
    std::string config_file_;
    std::list<BoundCommand> children_;
};

void print_failure(const Command& root, const std::exception& failure) {
    std::cerr << root.name << ": ";
    std::istringstream lines{failure.what()};
    for (std::string line; std::getline(lines, line);) std::cerr << escaped(line) << '\n';
}

}  // namespace

int run_command(const Command& root, int argc, const char* const* argv) {
    CLI::App app{root.help, root.name};
    app.set_version_flag("--version", root.name + " " TICKLINE_VERSION);
    BoundCommand bound{root, app};  // Not const: the parser writes to it.
    const auto wrong_usage = [&](const std::exception& failure) {
        print_failure(root, failure);
        std::cerr << "See \"" << bound.chosen_name() << " --help\".\n";
        bound.report_wrong_usage(failure.what());
        return exit_usage;
    };
    try {
        app.parse(argc, argv);
        bound.refuse_extras();
        const int status = bound.run();
        if (std::fflush(stdout) != 0) throw std::runtime_error("the output cannot be written");
        return status;
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& failure) {
        return wrong_usage(failure);
    } catch (const UsageError& failure) {
        return wrong_usage(failure);
    } catch (const std::exception& failure) {
        print_failure(root, failure);
        return exit_failed;
    }
}

}  // namespace tickline
