#pragma once

// All that a cluster asks of etcd: leases, and transactions that compare values.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tickline {

using LeaseId = std::int64_t;

struct RegistryRequest {
    enum class Kind : std::uint8_t { transact, grant, renew, revoke };
    struct Entry {
        std::string key;
        std::optional<std::string> value;  // None for a key that is absent.
    };

    Kind kind = Kind::transact;
    // A transaction makes its changes if all that it expects is so. Either way it then reads.
    std::vector<Entry> expect = {};
    std::vector<Entry> change = {};
    std::vector<std::string> read = {};  // One that ends in '/' reads every key under it.
    LeaseId lease = 0;                   // To renew or revoke, or for the changed keys to end with.
    std::chrono::seconds ttl{0};         // To grant.
};

struct RegistryReply {
    // Why there is no answer. The request may have been carried out even so, or may still be.
    std::string error = {};
    bool applied = false;
    std::map<std::string, std::string> found = {};
    LeaseId lease = 0;
    std::chrono::seconds ttl{0};  // As granted or renewed. Zero for a lease that has ended.
};

}  // namespace tickline
