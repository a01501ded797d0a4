#pragma once

#include "tools/load/report.hpp"

namespace tickline::load {

// Ten seconds in which each client got 99% of its snapshots, of 80 bytes, with one latency.
inline Report sample_report(const std::string& id, std::uint64_t clients,
                            std::uint64_t latency_ms) {
    Report report;
    report.generators = {{.id = id,
                          .machine = {.host = "host-" + id, .cores = 2},
                          .settings = {{"clients", std::to_string(clients)}},
                          .clients = clients,
                          .measured_from_unix = 1001,
                          .measured_seconds = 10,
                          .cpu_percent = 20}};
    report.incidents.connected = clients;
    report.traffic.client_us = clients * 10'000'000;
    report.traffic.snapshots = clients * 594;
    report.traffic.snapshot_bytes = report.traffic.snapshots * 80;
    report.traffic.input_latency.record({latency_ms * 1000, clients * 600});
    report.traffic.gap.record({17'000, report.traffic.snapshots});
    report.timeline.start_unix = 1000;
    report.timeline.record(1, {.seconds = 1, .traffic = report.traffic, .clients = clients});
    return report;
}

}  // namespace tickline::load
