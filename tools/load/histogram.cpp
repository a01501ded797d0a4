#include "tools/load/histogram.hpp"

#include <algorithm>
#include <bit>

namespace tickline::load {
namespace {

constexpr unsigned precision_bits = 6;

std::size_t bucket_of(std::uint64_t us) {
    const auto shift = static_cast<unsigned>(std::bit_width(us >> (precision_bits + 1)));
    return (std::size_t{shift} << precision_bits) + (us >> shift);
}

std::uint64_t highest_in(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket >> precision_bits, 1) - 1;
    return ((std::uint64_t{bucket} - (shift << precision_bits) + 1) << shift) - 1;
}

}  // namespace

void Histogram::record(Duration wait, std::uint64_t times) {
    const std::int64_t us = std::max<std::int64_t>(wait.count() / 1000, 0);
    record({.highest_us = static_cast<std::uint64_t>(us), .count = times});
}

void Histogram::record(Bucket bucket) {
    if (bucket.count == 0) return;
    const std::uint64_t us = std::min(bucket.highest_us, limit_us);
    const std::size_t index = bucket_of(us);
    if (index >= counts_.size()) counts_.resize(index + 1);
    counts_[index] += bucket.count;
    count_ += bucket.count;
    max_us_ = std::max(max_us_, us);
}

void Histogram::add(const Histogram& other) {
    counts_.resize(std::max(counts_.size(), other.counts_.size()));
    for (std::size_t i = 0; i < other.counts_.size(); ++i) counts_[i] += other.counts_[i];
    count_ += other.count_;
    max_us_ = std::max(max_us_, other.max_us_);
}

double Histogram::quantile_ms(double share) const {
    const double rank = share * static_cast<double>(count_);
    std::uint64_t seen = 0;
    for (const Bucket& bucket : buckets()) {
        seen += bucket.count;
        if (static_cast<double>(seen) >= rank) return static_cast<double>(bucket.highest_us) / 1000;
    }
    return max_ms();
}

std::vector<Histogram::Bucket> Histogram::buckets() const {
    std::vector<Bucket> used;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        if (counts_[i] != 0) used.push_back({std::min(highest_in(i), max_us_), counts_[i]});
    }
    return used;
}

}  // namespace tickline::load
