#include "tools/load/report_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tools/load/cause.hpp"

namespace tickline::load {
namespace {

using Json = nlohmann::json;

// In the order of Event::Kind.
constexpr std::array<std::string_view, 6> event_kinds{"outage",     "stall", "refused",
                                                      "not_joined", "lost",  "mismatch"};

// Each struct's fields are listed once, for both directions.
void stored_fields(Machine& it, auto& visit) {
    visit("host", it.host);
    visit("system", it.system);
    visit("cpu", it.cpu);
    visit("cores", it.cores);
    visit("memory_mib", it.memory_mib);
    visit("build", it.build);
}

void stored_fields(Generator& it, auto& visit) {
    visit("id", it.id);
    visit("machine", it.machine);
    visit("settings", it.settings);
    visit("clients", it.clients);
    visit("measured_from_unix", it.measured_from_unix);
    visit("measured_seconds", it.measured_seconds);
    visit("interrupted", it.interrupted);
    visit("cpu_percent", it.cpu_percent);
    visit("lateness_p99_ms", it.lateness_p99_ms);
    visit("spectators", it.spectators);
    visit("figures", it.figures);
    visit("error", it.error);
    visit("failure", it.failure);
}

void stored_fields(Event& it, auto& visit) {
    visit("kind", it.kind);
    visit("detail", it.detail);
    visit("at_seconds", it.at_seconds);
    visit("clients", it.clients);
    visit("seconds", it.seconds);
    visit("unended", it.unended);
}

void stored_fields(Traffic& it, auto& visit) {
    Traffic::each([&](const char* name, auto member) { visit(name, it.*member); });
}

void stored_fields(Incidents& it, auto& visit) {
    Incidents::each([&](const char* name, auto member) { visit(name, it.*member); });
    visit("reasons", it.reasons);
    visit("longest_outage_us", it.longest_outage_us);
    visit("events", it.events);
}

void stored_fields(ServerUsage& it, auto& visit) {
    visit("url", it.url);
    visit("seconds", it.seconds);
    visit("cpu_seconds", it.cpu_seconds);
    visit("client_seconds", it.client_seconds);
    visit("max_resident_bytes", it.max_resident_bytes);
    visit("max_rooms", it.max_rooms);
    visit("tick_duration", it.tick_duration);
    visit("tick_lateness", it.tick_lateness);
}

void stored_fields(Sample& it, auto& visit) {
    visit("seconds", it.seconds);
    visit("traffic", it.traffic);
    visit("clients", it.clients);
    visit("spectators", it.spectators);
    Sample::each_gauge([&](const char* name, auto gauge) { visit(name, it.*gauge); });
}

void stored_fields(Timeline& it, auto& visit) {
    visit("start_unix", it.start_unix);
    visit("step_seconds", it.step_seconds);
    visit("samples", it.samples);
}

void stored_fields(Report& it, auto& visit) {
    visit("traffic", it.traffic);
    visit("incidents", it.incidents);
    visit("servers", it.servers);
    visit("timeline", it.timeline);
}

struct JsonWriter {
    Json object = Json::object();

    void operator()(const char* name, auto& value) { object[name] = write(value); }

    template <class T>
    static Json write(T& value) {
        if constexpr (std::is_constructible_v<Json, T>) {
            return value;
        } else {
            JsonWriter writer;
            stored_fields(value, writer);
            return std::move(writer.object);
        }
    }
    template <class T>
    static Json write(std::vector<T>& items) {
        Json array = Json::array();
        for (T& item : items) array.push_back(write(item));
        return array;
    }
    static Json write(Event::Kind& kind) { return event_kinds.at(static_cast<std::size_t>(kind)); }
    static Json write(Histogram& histogram) {
        Json pairs = Json::array();
        for (const auto& [us, count] : histogram.buckets())
            pairs.push_back(Json::array({us, count}));
        return pairs;
    }
};

void require_in_report(bool holds, std::string_view what) {
    if (!holds) throw std::runtime_error(fmt::format("it is not a load report: {}", what));
}

struct JsonReader {
    const Json& object;

    void operator()(const char* name, auto& value) const { read(object.at(name), value); }

    template <class T>
    static void read(const Json& json, T& value) {
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            require_in_report(json.is_number_unsigned(), "a count is not a whole number");
        }
        if constexpr (std::is_constructible_v<Json, T>) {
            json.get_to(value);
        } else {
            JsonReader reader{json};
            stored_fields(value, reader);
        }
    }
    static void read(const Json& json, double& value) {
        json.get_to(value);
        require_in_report(value >= 0 && value < 1e15, "a number is out of range");
    }
    template <class T>
    static void read(const Json& json, std::vector<T>& items) {
        for (const Json& item : json) read(item, items.emplace_back());
    }
    static void read(const Json& json, Event::Kind& kind) {
        const auto* found = std::ranges::find(event_kinds, json.get<std::string>());
        require_in_report(found != event_kinds.end(), "an event is of an unknown kind");
        kind = static_cast<Event::Kind>(found - event_kinds.begin());
    }
    static void read(const Json& json, Histogram& histogram) {
        for (const Json& pair : json) {
            Histogram::Bucket bucket;
            read(pair.at(0), bucket.highest_us);
            read(pair.at(1), bucket.count);
            histogram.record(bucket);
        }
    }
    // JSON has no infinity, so the last bound is written as null.
    static void read(const Json& json, Buckets& buckets) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        for (const Json& pair : json) {
            read(pair.at(1), buckets[pair.at(0).is_null() ? infinity : pair.at(0).get<double>()]);
        }
    }
};

Json figure_json(std::optional<double> value) {
    if (!value) return nullptr;
    if (*value == std::floor(*value) && *value < 1e15) return static_cast<std::int64_t>(*value);
    return std::round(*value * 1e6) / 1e6;
}

Json capacity_json(const Report& report) {
    Json trials = Json::array();
    for (const Trial& trial : report.trials) {
        trials.push_back({{"clients", trial.clients},
                          {"passed", trial.failure.empty()},
                          {"failure", trial.failure},
                          {"generator_limited", trial.generator_limited}});
    }
    const std::optional<std::int64_t> capacity = report.capacity();
    return {{"clients", capacity ? Json(*capacity) : Json()}, {"trials", trials}};
}

// Release 0.1.0 wrote none of these, and kept a run's failure only among its thresholds.
void add_later_fields(Json& json) {
    if (json.contains("summary")) return;
    std::string failure;
    for (const Json& verdict : json.at("thresholds")) {
        if (verdict.at("met").get<bool>() || !failure.empty()) continue;
        failure = fmt::format("The rule {} failed.", verdict.at("threshold").get<std::string>());
    }
    Json& generators = json.at("generators");
    for (Json& generator : generators) {
        generator.update({{"spectators", 0U},
                          {"figures", Json::object()},
                          {"error", ""},
                          {"failure", generators.size() == 1 ? failure : ""}});
    }
    Json& raw = json.at("raw");
    raw.at("incidents")
        .update({{"spectators_connected", 0U},
                 {"spectators_lost", 0U},
                 {"longest_outage_us", 0U},
                 {"events", Json::array()}});
    for (Json& sample : raw.at("timeline").at("samples")) sample["spectators"] = 0U;
}

}  // namespace

std::string report_to_json(const Report& report, const std::vector<Verdict>& verdicts) {
    Report copy = report;  // stored_fields is shared with the reader, so it takes nothing const.
    Json json = {{"report_version", report_version},
                 {"passed", all_met(verdicts)},
                 {"summary", headline_of(report, verdicts)},
                 {"merged", report.is_merged()},
                 {"events", Json::array()},
                 {"generator_limited", report.generator_limited()},
                 {"caveats", caveats_of(report)},
                 {"failure_reasons", report.incidents.reasons},
                 {"generators", JsonWriter::write(copy.generators)},
                 {"thresholds", Json::array()}};
    for (Figure& figure : figures_of(report)) {
        std::ranges::replace(figure.name, '.', '/');
        json[Json::json_pointer{'/' + figure.name}] = figure_json(figure.value);
    }
    if (report.servers.empty()) json["server"] = nullptr;
    if (!report.trials.empty()) json["capacity"] = capacity_json(report);
    for (const Event& event : report.incidents.events) {
        json["events"].push_back(
            {{"at_seconds", figure_json(event.at_seconds)}, {"text", describe(event, report)}});
    }
    for (const Verdict& verdict : verdicts) {
        json["thresholds"].push_back({{"threshold", verdict.threshold.text()},
                                      {"value", figure_json(verdict.value)},
                                      {"met", verdict.met}});
    }

    // The raw counts go last and on one line: indented, they would bury the rest.
    constexpr auto lenient = Json::error_handler_t::replace;
    std::string text = json.dump(2, ' ', false, lenient);
    text.resize(text.rfind('\n'));
    return text + ",\n  \"raw\": " + JsonWriter::write(copy).dump(-1, ' ', false, lenient) +
           "\n}\n";
}

Report report_from_json(std::string_view text) {
    const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
        require_in_report(depth < 16, "it is nested too deeply");
        return true;
    };
    Report report;
    try {
        Json json = Json::parse(text, limit_depth);
        require_in_report(json.contains("report_version"), "it has no report_version");
        if (json.at("report_version") != report_version) {
            throw std::runtime_error(
                fmt::format("it is a report of version {}, and this program reads {}",
                            json.at("report_version").dump(), report_version));
        }
        add_later_fields(json);
        JsonReader::read(json.at("generators"), report.generators);
        require_in_report(
            json.at("raw").at("timeline").at("samples").size() <= Timeline::max_samples,
            "its timeline is too long");
        require_in_report(json.at("raw").at("incidents").at("events").size() <= max_events,
                          "it has too many events");
        JsonReader::read(json.at("raw"), report);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        require_in_report(false, what.substr(what.find(' ') + 1));
    }
    const auto step = static_cast<std::uint64_t>(report.timeline.step_seconds);
    require_in_report(std::has_single_bit(step) && step < (1U << 31), "its step is out of range");
    require_in_report(!report.generators.empty(), "it names no generator");
    if (!report.is_merged()) report.generators.front().figures = own_figures(report);
    return report;
}

}  // namespace tickline::load
