#include "tools/load/server_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "net/http_client/http_client.hpp"

namespace tickline::load {
namespace {

constexpr std::chrono::milliseconds first_scrape_timeout{3000};
constexpr std::chrono::milliseconds scrape_timeout{700};

Scrape fetch_scrape(const std::string& url, std::chrono::milliseconds timeout) {
    const bool has_path = parse_http_url(url).target != "/";
    const std::string page = has_path ? url : url + (url.ends_with('/') ? "metrics" : "/metrics");
    const HttpReply reply = http_call({.url = page, .timeout = timeout});
    const std::optional<Scrape> scrape = parse_scrape(reply.body);
    if (reply.status != 200 || !scrape) {
        throw std::runtime_error(
            fmt::format("{} gave no Tickline metrics (HTTP status {})", page, reply.status));
    }
    return *scrape;
}

}  // namespace

std::string default_metrics_url(std::string_view server) {
    if (server.ends_with(":7777")) server.remove_suffix(5);
    const bool is_local = server == "localhost" || server == "127.0.0.1" || server == "[::1]";
    return is_local ? "http://127.0.0.1:7778/metrics" : "";
}

ServerWatch::ServerWatch(const Plan& plan) {
    const auto watch = [this](const std::string& url, std::chrono::milliseconds timeout) {
        servers_.push_back({fetch_scrape(url, timeout), Time::clock::now(), {.url = url}});
    };
    for (const std::string& url : plan.metrics_urls) watch(url, first_scrape_timeout);
    if (!plan.metrics_urls.empty()) return;

    for (const std::string& server : plan.servers) {
        const std::string url = default_metrics_url(server);
        if (url.empty()) continue;
        try {
            watch(url, scrape_timeout);
        } catch (const std::runtime_error&) {
            return;  // The report says that it has no figures from the server.
        }
        return;
    }
}

void ServerWatch::read(Sample& sample, bool measuring) {
    for (Watched& server : servers_) {
        Scrape scrape;
        try {
            scrape = fetch_scrape(server.measured.url, scrape_timeout);
        } catch (const std::runtime_error&) {
            continue;
        }
        const Time now = Time::clock::now();
        const double seconds = to_seconds(now - server.last_at);
        if (measuring) server.measured.add(server.last, scrape, seconds);

        ServerUsage recent;
        recent.add(server.last, scrape, seconds);
        const auto keep_worst = [](double& gauge, double value) { gauge = std::max(gauge, value); };
        keep_worst(sample.server_cpu_percent, recent.cpu_percent());
        keep_worst(sample.server_resident_mib, recent.resident_mib());
        keep_worst(sample.server_tick_p99_ms, quantile_ms(recent.tick_duration, 0.99));
        keep_worst(sample.server_lateness_p99_ms, quantile_ms(recent.tick_lateness, 0.99));
        server.last = std::move(scrape);
        server.last_at = now;
    }
}

std::vector<ServerUsage> ServerWatch::measured() const {
    std::vector<ServerUsage> usages;
    for (const Watched& server : servers_) {
        if (server.measured.seconds > 0) usages.push_back(server.measured);
    }
    return usages;
}

}  // namespace tickline::load
