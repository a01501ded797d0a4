#pragma once

#include <map>
#include <string>

#include "base/time.hpp"
#include "protocol/address.hpp"

namespace tickline {

// Who is kept out, and until when.
struct Bans {
    struct Term {
        Time until;
        std::string reason;  // For the player.
    };

    std::map<std::string, Term, std::less<>> subjects;
    std::map<Ip, Term> sources;  // By Ip::source().

    [[nodiscard]] const Term* find(std::string_view subject, const Ip& ip, Time now) const {
        const auto in_force = [&](const auto& terms, const auto& key) {
            const auto found = terms.find(key);
            return found != terms.end() && now < found->second.until ? &found->second : nullptr;
        };
        const Term* term = in_force(subjects, subject);
        // Where a recovered player is from is unknown until it is back.
        return term != nullptr || ip == Ip{} ? term : in_force(sources, ip.source());
    }
};

}  // namespace tickline
