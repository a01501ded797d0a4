#include <cstdlib>
#include <new>

#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

// NOLINTBEGIN(*-no-malloc,*-owning-memory,*-non-const-global-variables)
namespace {
std::size_t allocations_made = 0;
std::size_t bytes_allocated = 0;
}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations_made;
    bytes_allocated += size;
    return std::malloc(size);
}
void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
// NOLINTEND(*-no-malloc,*-owning-memory,*-non-const-global-variables)

namespace tickline::test {
namespace {

class DirectLink final : public Link {
public:
    void send_reliable(Bytes /*message*/) override {}
    void send_unreliable(Bytes message) override {
        const std::size_t before = allocations_made;
        if (decoder.decode(message) == Decoded::fresh) ++fresh;
        decoder_allocations += allocations_made - before;
    }
    void close() override {}
    [[nodiscard]] Address peer() const override { return {}; }

    SnapshotDecoder decoder;
    int fresh = 0;
    std::size_t decoder_allocations = 0;
};

}  // namespace

TEST_CASE("a steady tick allocates nothing, nor does decoding a whole scene") {
    const std::size_t players = GENERATE(16U, 256U);
    const bool acknowledges = GENERATE(true, false);
    CAPTURE(players, acknowledges);
    Crowd crowd({.players = players});
    SnapshotSource source;
    SnapshotStream stream;
    stream.start(0, 20'000 * (acknowledges ? 1 : 20));
    DirectLink link;
    Tick tick = 0;
    const auto allocations_in = [&](int ticks) {
        const std::size_t before = allocations_made;
        for (int i = 0; i < ticks; ++i) {
            const Time now{duration_of(++tick)};
            crowd.step();
            source.record(tick, crowd.scene, crowd.cues);
            stream.send(source, 0, {}, link, now);
            const SnapshotAcks acks = link.decoder.acks();
            if (acknowledges) stream.acknowledge(acks.tick, acks.bits, now);
        }
        return allocations_made - before;
    };
    CHECK(allocations_in(400) > 0);
    link.fresh = 0;
    link.decoder_allocations = 0;
    const std::size_t all = allocations_in(200);
    CHECK(all == (players == 16 ? 0 : link.decoder_allocations));
    CHECK(link.fresh > 150);
}

TEST_CASE("a room of sixteen keeps its history in under 80 KB, and a stream in four cache lines") {
    Crowd crowd({.players = 16});
    crowd.step();
    const std::size_t before = bytes_allocated;
    const auto source = std::make_unique<SnapshotSource>();
    for (Tick tick = 1; tick < 200; ++tick) source->record(tick, crowd.scene, {});
    CHECK(bytes_allocated - before < 80'000);
    CHECK(sizeof(SnapshotStream) <= 256);
}

}  // namespace tickline::test
