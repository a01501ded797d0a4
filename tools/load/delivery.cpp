#include "tools/load/delivery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#include "base/cli/command.hpp"
#include "tools/load/cause.hpp"
#include "tools/load/report_html.hpp"
#include "tools/load/report_json.hpp"
#include "tools/load/summary.hpp"

namespace tickline::load {
namespace {

namespace fs = std::filesystem;

void write_report(const std::string& file, const std::string& text,
                  std::ios::openmode mode = std::ios::out) {
    if (file == "-") {
        fmt::print("{}", text);
    } else if (std::ofstream out{file, std::ios::binary | mode}; !(out << text).flush()) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file);
    }
}

void write_reports(const Delivery& to, const Report& report, const std::vector<Verdict>& verdicts) {
    if (!to.json_file.empty()) write_report(to.json_file, report_to_json(report, verdicts));
    if (!to.html_file.empty()) write_report(to.html_file, report_to_html(report, verdicts));
}

Delivery sparing(Delivery delivery, const std::vector<std::string>& inputs) {
    for (std::string* file : {&delivery.json_file, &delivery.html_file}) {
        std::error_code absent;
        const auto is_it = [&](const std::string& in) { return fs::equivalent(*file, in, absent); };
        if (std::ranges::any_of(inputs, is_it)) file->clear();
    }
    return delivery;
}

// Before all else, so that not even a run that is killed leaves an old verdict behind.
void empty_old_reports(const Delivery& delivery) {
    for (const std::string& file : {delivery.json_file, delivery.html_file}) {
        std::error_code left_to_check_files;
        if (file != "-") fs::resize_file(file, 0, left_to_check_files);
    }
}

// Finds a wrong path before the test rather than after it.
void check_files(const Delivery& delivery) {
    if (!delivery.json_file.empty() && delivery.json_file == delivery.html_file) {
        throw UsageError("--json and --html name the same file");
    }
    for (const std::string& file : {delivery.json_file, delivery.html_file}) {
        if (file.empty() || file == "-") continue;
        const auto status = fs::symlink_status(file);
        if (fs::is_fifo(status)) continue;  // Its reader would take this for the end.
        write_report(file, "", std::ios::app);
        if (!fs::exists(status)) fs::remove(file);
    }
}

std::vector<Threshold> thresholds_of(const Delivery& delivery) {
    std::vector<Threshold> thresholds;
    thresholds.reserve(delivery.thresholds.size());
    for (const std::string& text : delivery.thresholds) thresholds.push_back(parse_threshold(text));
    add_defaults(thresholds,
                 {"join_failures==0", "disconnects==0", "mismatches==0", no_outage_rule()});
    return thresholds;
}

// Also notes a lone generator's failure in the report, where a merge will find it.
std::vector<Verdict> conclude(Report& report, std::vector<Threshold> thresholds) {
    // A test that was stopped before it measured anything has not passed.
    if (figure_of(report, "duration_seconds") == 0) {
        add_defaults(thresholds, {"duration_seconds>0"});
    }
    if (figure_of(report, "generator.failures") > 0) {
        add_defaults(thresholds, {"generator.failures==0"});
    }
    std::vector<Verdict> verdicts = judge(report, thresholds);
    const std::optional<Cause> cause = cause_of_failure(report, verdicts);
    if (cause && !report.is_merged()) report.generators.front().failure = cause->sentence;
    return verdicts;
}

void write_error(const Delivery& to, std::string_view what) {
    Report report;
    report.timeline.start_unix = unix_seconds();
    report.generators = {{.id = fmt::format("{:08x}", std::random_device{}()),
                          .machine = this_machine(),
                          .measured_from_unix = report.timeline.start_unix,
                          .error = fmt::format("The test could not start: {}", what)}};
    const std::vector<Verdict> verdicts = conclude(report, {});
    write_reports(to, report, verdicts);
}

}  // namespace

void replace_old_reports(const Delivery& delivery, const std::vector<std::string>& inputs,
                         std::string_view error) {
    Delivery old = sparing(delivery, inputs);
    for (std::string* file : {&old.json_file, &old.html_file}) {
        std::error_code absent;
        if (*file == "-" || !fs::is_regular_file(*file, absent)) file->clear();
    }
    empty_old_reports(old);
    try {
        write_error(old, error);
    } catch (const std::system_error& failure) {
        fmt::print(stderr, "warning: {}\n", failure.what());
    }
}

int deliver(const Delivery& delivery, const std::vector<std::string>& inputs,
            const std::function<Report(std::vector<Threshold>&)>& make) {
    const Delivery replaceable = sparing(delivery, inputs);
    empty_old_reports(replaceable);
    check_files(delivery);

    std::vector<Threshold> thresholds;
    Report report;
    try {
        thresholds = thresholds_of(delivery);
        report = make(thresholds);
    } catch (const std::exception& error) {
        write_error(replaceable, error.what());
        throw;
    }

    const std::vector<Verdict> verdicts = conclude(report, thresholds);
    const std::string& error = report.generators.front().error;
    const bool broke_off = !error.empty() && !report.is_merged();
    if (!broke_off || report.incidents.connected > 0 || !report.trials.empty()) {
        const bool stdout_is_taken = delivery.json_file == "-" || delivery.html_file == "-";
        fmt::print(stdout_is_taken ? stderr : stdout, "{}\n", summary_of(report, verdicts));
    }
    write_reports(delivery, report, verdicts);
    if (broke_off) throw std::runtime_error(error);
    return all_met(verdicts) ? exit_done : exit_failed;
}

}  // namespace tickline::load
