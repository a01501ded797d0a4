// tickline-soak: the fault simulation, for as long as you like.

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <random>

#include "tests/simulation/harness/chaos.hpp"
#include "tests/simulation/harness/cluster_chaos.hpp"
#include "tests/simulation/harness/profiles.hpp"

namespace {

using namespace std::chrono_literals;
using namespace tickline;
using namespace tickline::simulation;

using Run = ChaosResult (*)(std::uint32_t seed);

void print_counts(std::FILE* to, const ChaosResult::Counts& counts) {
    for (const auto& [what, count] : counts) fmt::print(to, "{:10} {}\n", count, what);
}

int replay(Run run, std::uint32_t seed) {
    const ChaosResult result = run(seed);
    fmt::print("{}", result.story);
    print_counts(stdout, result.counts);
    fmt::print("{}; digest {:016x}\n", result.failure.empty() ? "passed" : "FAILED", result.digest);
    return result.failure.empty() ? 0 : 1;
}

// Made ahead, since a signal handler may format nothing.
std::array<char, 40> last_words{};
std::size_t last_words_size = 0;

extern "C" void say_last_words(int signal) {
    [[maybe_unused]] const auto ignored =
        ::write(STDOUT_FILENO, last_words.data(), last_words_size);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

int soak(Run run, std::uint32_t first, std::uint64_t count) {
    for (const int signal : {SIGABRT, SIGSEGV, SIGFPE}) std::signal(signal, say_last_words);
    fmt::print(stderr, "Starting at seed {}. Replay one with --seed.\n", first);
    std::uint64_t failed = 0;
    ChaosResult::Counts totals;
    for (std::uint64_t done = 1; done <= count; ++done) {
        const auto seed = static_cast<std::uint32_t>(first + done - 1);
        last_words_size =
            fmt::format_to_n(last_words.data(), last_words.size(), "seed {}: crashed\n", seed).size;
        const ChaosResult result = run(seed);
        result.add_to(totals);
        if (!result.failure.empty()) {
            ++failed;
            fmt::print("seed {}: {}\n", seed, result.failure);
            std::fflush(stdout);
        }
        if (done % 500 == 0 || done == count) {
            fmt::print(stderr, "{} seeds, {} failed\n", done, failed);
        }
    }
    print_counts(stderr, totals);
    return failed == 0 ? 0 : 1;
}

int print_profiles() {
    const std::array<std::pair<const char*, Impairment>, 5> profiles{
        {{"LAN", {1ms, 0ms, 0}},
         {"Broadband", {30ms, 2ms, 0.001}},
         {"Wi-Fi", {60ms, 15ms, 0.01}},
         {"Mobile", {150ms, 20ms, 0.05}},
         {"Awful", {300ms, 60ms, 0.15}}}};
    fmt::print(
        "| Level | Link | Round trip, jitter, loss | Inputs on time | Corrections a minute: alone, "
        "of four "
        "| Bytes/s up | Bytes/s down | Input latency |\n|---|---|---|---|---|---|---|---|\n");
    for (const char* level : {"arena", "ship"}) {
        for (const auto& [name, link] : profiles) {
            const LinkFigures alone = measure_link(level, link, 1, 300s, 1);
            const LinkFigures figures = measure_link(level, link, 4, 300s, 1);
            fmt::print(
                "| {} | {} | {} ms, {} ms, {:g}% | {:.2f}% | {:.1f}, {:.1f} | {:.0f} | {:.0f} | {} "
                "ms |\n",
                level, name, link.latency / 1ms, link.jitter / 1ms, link.loss * 100,
                figures.on_time * 100, alone.corrections_per_minute, figures.corrections_per_minute,
                figures.bytes_up_per_second, figures.bytes_down_per_second,
                figures.input_latency / 1ms);
        }
    }
    return 0;
}

int record_hour(const std::string& path) {
    const std::vector<std::uint8_t> bytes = record_reference_room(1h);
    std::ofstream file{path, std::ios::binary};
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    if (file.flush()) return 0;
    fmt::print(stderr, "cannot write {}\n", path);
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app{"Plays seeded matches over a faulty simulated network, until it is interrupted."};
    std::uint32_t first = std::random_device{}();
    std::uint64_t count = std::uint64_t{1} << 32;
    std::uint32_t seed = 0;
    auto* from = app.add_option("--from", first, "The first seed (default: a random one)");
    auto* limit = app.add_option("--count", count, "Stop after this many seeds");
    auto* one = app.add_option("--seed", seed, "Replay one seed, and tell what happened in it");
    auto* cluster = app.add_flag("--cluster")->description("Let the servers form a cluster");
    auto* profiles = app.add_flag("--profiles")->description("Measure five kinds of link instead");
    std::string path;
    auto* record =
        app.add_option("--record", path, "Write an hour of 16 bots to this file instead");
    record->excludes(from, limit, one, cluster, profiles);
    one->excludes(from, limit);
    profiles->excludes(from, limit, one, cluster);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (*record) return record_hour(path);
    if (*profiles) return print_profiles();
    const Run run = *cluster ? run_cluster_chaos : run_chaos;
    return *one ? replay(run, seed) : soak(run, first, count);
}
