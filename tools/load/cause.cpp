#include "tools/load/cause.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tickline::load {
namespace {

std::string with_full_stop(const std::string& text) {
    return text.ends_with('.') ? text : text + '.';
}

std::string describe_outage(const Event& event, std::uint64_t joined) {
    const std::string server = event.detail.empty() ? "The server" : "The server " + event.detail;
    // Under churn, a few bots are always between two joins.
    const std::string whom = event.clients * 10 >= joined * 9
                                 ? ""
                                 : fmt::format(" {} of {} clients", event.clients, joined);
    return fmt::format("{} stopped answering{} at {:.1f} s, {} {:.1f} s{}.", server, whom,
                       event.at_seconds, event.unended ? "and was still silent" : "for",
                       event.seconds, event.unended ? " later" : "");
}

bool explains(const Event& event, const Threshold& broken) {
    switch (event.kind) {
        case Event::Kind::outage:
        case Event::Kind::stall:
            return (broken.figure == "max_gap_ms" || broken.figure == "gap_ms.max") &&
                   !broken.allows(1000 * event.seconds);
        case Event::Kind::refused:
        case Event::Kind::not_joined:
            return broken.figure == "join_failures";
        case Event::Kind::lost:
            return broken.figure == "disconnects";
        case Event::Kind::mismatch:
            return broken.figure == "mismatches";
    }
    return false;
}

// The start of the first measured step of the timeline that by itself breaks the rule.
std::optional<double> first_breach(const Report& report, const Threshold& rule) {
    const Timeline& timeline = report.timeline;
    const auto step = static_cast<double>(timeline.step_seconds);
    for (std::size_t i = 0; i < timeline.samples.size(); ++i) {
        const double at = static_cast<double>(i) * step;
        if (at + step <= report.measured_from_seconds()) continue;
        const std::optional<double> value = figure_of(timeline.samples[i], rule.figure);
        if (value && !rule.allows(*value)) return std::max(at, report.measured_from_seconds());
    }
    return std::nullopt;
}

Cause broken_rule(const Report& report, const Verdict& verdict) {
    const std::string rule = verdict.threshold.text();
    if (!verdict.value) return {fmt::format("The rule {} failed: that was not measured.", rule)};
    const std::optional<double> at = first_breach(report, verdict.threshold);
    return {fmt::format("The rule {} failed with {}{}.", rule, verdict.value_text(),
                        at ? fmt::format(", first at {:.1f} s", *at) : ""),
            at};
}

std::string why_search_ended(const Report& report) {
    const Trial* smallest_failed = nullptr;
    for (const Trial& trial : report.trials) {
        if (trial.failure.empty()) continue;
        if (smallest_failed == nullptr || trial.clients < smallest_failed->clients) {
            smallest_failed = &trial;
        }
    }
    if (report.search_interrupted) return "The search was interrupted.";
    if (smallest_failed == nullptr) {
        return "The search stopped because this generator can open no more sockets.";
    }
    return fmt::format(
        "The search stopped because {} clients failed{}: {}", smallest_failed->clients,
        smallest_failed->generator_limited ? ", with the generator at its limit" : "",
        smallest_failed->failure);
}

}  // namespace

std::string describe(const Event& event, const Report& report) {
    const auto some = [&](std::string_view one, std::string_view several) {
        return fmt::format("From {:.1f} s on, {} of {} {}: {}", event.at_seconds, event.clients,
                           report.planned_clients(), event.clients == 1 ? one : several,
                           with_full_stop(event.detail));
    };
    switch (event.kind) {
        case Event::Kind::outage:
            return describe_outage(event, report.incidents.connected);
        case Event::Kind::stall:
            return fmt::format("The generator itself stood still at {:.1f} s, for {:.1f} s.",
                               event.at_seconds, event.seconds);
        case Event::Kind::refused:
            return some("was refused", "were refused");
        case Event::Kind::not_joined:
            return some("could not join", "could not join");
        case Event::Kind::lost:
            return some("was lost", "were lost");
        case Event::Kind::mismatch:
            return fmt::format("A snapshot failed its checksum at {:.1f} s.", event.at_seconds);
    }
    return {};
}

std::optional<Cause> cause_of_failure(const Report& report, const std::vector<Verdict>& verdicts) {
    std::vector<Verdict> broken = verdicts;
    std::erase_if(broken, [](const Verdict& verdict) { return verdict.met; });
    const bool merged = report.is_merged();
    const auto as_told_by = [&](const Generator& generator, const std::string& text) {
        return Cause{merged ? fmt::format("Generator {} on {} failed: {}", generator.id,
                                          generator.machine.host, text)
                            : text};
    };
    for (const Generator& generator : report.generators) {
        if (!generator.error.empty()) return as_told_by(generator, with_full_stop(generator.error));
    }
    if (broken.empty()) return std::nullopt;

    for (const Event& event : report.incidents.events) {
        const auto explained = [&](const Verdict& one) { return explains(event, one.threshold); };
        if (std::ranges::any_of(broken, explained)) {
            return Cause{describe(event, report), event.at_seconds};
        }
    }
    if (figure_of(report, "duration_seconds") == 0) {
        return Cause{"The test ended before the measurement began."};
    }
    for (const Verdict& verdict : broken) {
        if (verdict.threshold.figure != "generator.failures") return broken_rule(report, verdict);
    }
    for (const Generator& generator : report.generators) {
        if (!generator.failure.empty()) return as_told_by(generator, generator.failure);
    }
    return broken_rule(report, broken.front());
}

std::string headline_of(const Report& report, const std::vector<Verdict>& verdicts) {
    if (!report.trials.empty()) return capacity_sentence(report);
    if (std::optional<Cause> cause = cause_of_failure(report, verdicts)) return cause->sentence;

    const Incidents& incidents = report.incidents;
    const auto counted = [](std::uint64_t count, std::string_view noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    const std::uint64_t spectators = incidents.spectators_connected;
    std::string text = fmt::format("Every rule held for {}{} over {:.1f} s.",
                                   counted(incidents.connected - spectators, "player"),
                                   spectators > 0 ? " and " + counted(spectators, "spectator") : "",
                                   figure_of(report, "duration_seconds").value_or(0));
    if (!incidents.events.empty()) {
        text += " The rules allow this: " + describe(incidents.events.front(), report);
    }
    return text;
}

std::string capacity_sentence(const Report& report) {
    if (const std::string& error = report.generators.front().error; !error.empty()) {
        return with_full_stop(error);
    }
    const std::optional<std::int64_t> capacity = report.capacity();
    if (capacity.value_or(0) == 0) {
        return "No number of clients that was tried met the rules. " + why_search_ended(report);
    }
    const bool server_gave_way =
        !report.search_interrupted && std::ranges::any_of(report.trials, [](const Trial& trial) {
            return !trial.failure.empty() && !trial.generator_limited;
        });
    return fmt::format("Capacity: {}{} clients. {}", server_gave_way ? "" : "at least ",
                       capacity.value_or(0), why_search_ended(report));
}

}  // namespace tickline::load
