#pragma once

#include "protocol/link.hpp"
#include "protocol/wire.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

// Keeps one predicting client's exact view right: it compares hashes, and sends the view itself
// only when they differ.
class ViewSync {
public:
    // Buffers that all of a thread's clients share.
    struct Scratch {
        StateWriter view;
        flatbuffers::FlatBufferBuilder builder;
    };

    explicit ViewSync(std::uint32_t epoch = 0) : epoch_(epoch) {}

    // After each step. `expected_hash` is 0 if the client's did not arrive. `link_rate` is
    // in bytes a second, and 0 while the link has no room. Returns the bytes sent.
    std::size_t check(const Simulation& world, Slot slot, Tick tick, std::uint32_t expected_hash,
                      std::size_t link_rate, Link& link, Scratch& scratch);
    // A view would have given away what the game hides, and so was not sent.
    [[nodiscard]] bool withheld() const { return withheld_; }

private:
    void send(Bytes view, Tick tick, Link& link, flatbuffers::FlatBufferBuilder& builder) const;

    std::uint32_t epoch_;
    bool withheld_ = false;
    Tick sent_at_ = -1;
    std::size_t sent_bytes_ = 0;
    Tick agreed_at_ = -1;
};

}  // namespace tickline
