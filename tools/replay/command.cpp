#include "tools/replay/command.hpp"

#include <memory>

#include "tools/replay/cut.hpp"
#include "tools/replay/inspect.hpp"
#include "tools/replay/serve.hpp"
#include "tools/replay/trace.hpp"

namespace tickline {
namespace {

using FileList = std::vector<std::string>;

Option files_option(FileList& files) {
    return {.name = "files",
            .value = &files,
            .help = "Recordings (.tlr), or folders to search for them",
            .placeholder = "FILE",
            .required = true};
}

std::vector<Option> excerpt_options(ExcerptArguments& excerpt) {
    return {
        {"file", &excerpt.file, "A recording (.tlr)", "FILE", {}, true},
        {"--from", &excerpt.from,
         "Where to start: a tick such as 5400, or a time into the recording such as 1:30 or 90s",
         "MOMENT"},
        {"--to", &excerpt.to, "Where to stop, given the same way", "MOMENT"}};
}

Command verify_subcommand(const Games& games) {
    const auto files = std::make_shared<FileList>();
    return {.name = "verify",
            .help = "Re-simulate recordings and name the first tick that diverges",
            .options = {files_option(*files)},
            .run = [files, games] { return verify_files(*files, games); }};
}

Command info_subcommand(const Games& games) {
    const auto files = std::make_shared<FileList>();
    return {.name = "info",
            .help = "Describe recordings",
            .options = {files_option(*files)},
            .run = [files, games] { return describe_files(*files, games); }};
}

Command cut_subcommand(const Games& games) {
    const auto arguments = std::make_shared<CutArguments>();
    Command command{.name = "cut",
                    .help = "Save a part of a recording as a recording of its own",
                    .options = excerpt_options(arguments->excerpt),
                    .run = [arguments, games] { return cut_file(*arguments, games); }};
    command.options.push_back({"--output", &arguments->output, "The new file", "FILE", {}, true});
    return command;
}

Command trace_subcommand(const Games& games) {
    const auto arguments = std::make_shared<TraceArguments>();
    Command command{.name = "trace",
                    .help = "Print each tick's inputs, joins and commands, and what they change",
                    .options = excerpt_options(arguments->excerpt),
                    .run = [arguments, games] { return trace_file(*arguments, games); }};
    command.options.push_back({"--field", &arguments->fields,
                               "Of the state, only the fields whose names begin so", "NAME"});
    return command;
}

Command serve_subcommand(const Games& games) {
    const auto arguments = std::make_shared<ShowArguments>();
    Command command{.name = "serve",
                    .help = "Show a recording to any client that connects, or in a browser",
                    .options = excerpt_options(arguments->excerpt),
                    .run = [arguments, games] {
                        return (arguments->web.empty() ? serve_file : serve_page)(*arguments,
                                                                                  games);
                    }};
    command.options.insert(
        command.options.end(),
        {{"--speed", &arguments->speed, "Times real time; 0 shows a still", "FACTOR",
          Option::Range{0, 1000}},
         {"--loop", &arguments->loop, "Start again at the end, instead of staying there"},
         {"--listen", &arguments->listen, "The UDP address to bind", "HOST:PORT"},
         {.name = "--web",
          .value = &arguments->web,
          .help = "Serve the page's viewer on this TCP address instead; alone, on this machine's "
                  "port 7781",
          .placeholder = "[HOST:PORT]",
          .bare = "127.0.0.1"}});
    return command;
}

}  // namespace

Command replay_command(const Games& games) {
    return {
        .name = "replay",
        .help = "Verify, describe, trace, cut and show recordings",
        .subcommands = {verify_subcommand(games), info_subcommand(games), trace_subcommand(games),
                        cut_subcommand(games), serve_subcommand(games)}};
}

}  // namespace tickline
