#pragma once

#include <memory>

#include "protocol/channel/gate.hpp"
#include "server/art/art_library.hpp"

namespace tickline {

// Answers requests for art on one worker's thread. It keeps nothing about a link: clients pull part
// by part, and past the thread's budget they are told to ask again.
class ArtSender {
public:
    static constexpr std::uint32_t bytes_per_second = 4 << 20;
    static constexpr std::uint32_t burst_bytes = 128 << 10;

    // Null offers nothing.
    explicit ArtSender(std::shared_ptr<const ArtLibrary> library) : library_(std::move(library)) {}

    // False if the message is no request for art.
    bool answer(Link& link, Bytes message, Time now);

private:
    std::shared_ptr<const ArtLibrary> library_;
    channel::Budget budget_;
};

}  // namespace tickline
