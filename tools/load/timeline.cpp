#include "tools/load/timeline.hpp"

#include <algorithm>
#include <utility>

namespace tickline::load {
namespace {

void join_samples(Sample& into, const Sample& other, double seconds) {
    if (other.seconds == 0) return;
    const bool first = into.seconds == 0;
    into.seconds = seconds;
    into.clients = first ? other.clients : std::min(into.clients, other.clients);
    into.spectators = first ? other.spectators : std::min(into.spectators, other.spectators);
    into.traffic.add(other.traffic);
    Sample::each_gauge(
        [&](const char*, auto gauge) { into.*gauge = std::max(into.*gauge, other.*gauge); });
}

void halve_resolution(Timeline& timeline) {
    std::vector<Sample> halved((timeline.samples.size() + 1) / 2);
    for (std::size_t i = 0; i < timeline.samples.size(); ++i) {
        const Sample& sample = timeline.samples[i];
        join_samples(halved[i / 2], sample, halved[i / 2].seconds + sample.seconds);
    }
    timeline.samples = std::move(halved);
    timeline.step_seconds *= 2;
}

std::size_t index_at(const Timeline& timeline, double seconds) {
    return static_cast<std::size_t>(seconds / static_cast<double>(timeline.step_seconds));
}

}  // namespace

void Timeline::record(double at_seconds, const Sample& sample) {
    while (index_at(*this, at_seconds) >= max_samples) halve_resolution(*this);
    const std::size_t index = index_at(*this, at_seconds);
    samples.resize(std::max(samples.size(), index + 1));
    join_samples(samples[index], sample, samples[index].seconds + sample.seconds);
}

void Timeline::merge(Timeline other) {
    if (other.start_unix < start_unix) std::swap(*this, other);
    const auto offset = [&] {
        const double half_step = static_cast<double>(step_seconds) / 2;
        return index_at(*this, other.start_unix - start_unix + half_step);
    };
    while (step_seconds != other.step_seconds || offset() + other.samples.size() > max_samples) {
        halve_resolution(step_seconds <= other.step_seconds ? *this : other);
    }
    samples.resize(std::max(samples.size(), offset() + other.samples.size()));
    for (std::size_t i = 0; i < other.samples.size(); ++i) {
        Sample& into = samples[offset() + i];
        const std::uint64_t clients = into.clients + other.samples[i].clients;
        const std::uint64_t spectators = into.spectators + other.samples[i].spectators;
        join_samples(into, other.samples[i], std::max(into.seconds, other.samples[i].seconds));
        into.clients = clients;
        into.spectators = spectators;
    }
}

}  // namespace tickline::load
