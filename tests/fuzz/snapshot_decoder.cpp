// The input is a run of messages to one decoder, each after its length in two bytes.

#include <algorithm>

#include "protocol/snapshot/decoder.hpp"
#include "sim/expect.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    SnapshotDecoder decoder;
    decoder.start(0xFFFFFFFF);  // The epoch of the golden messages, which make good seeds.
    Scene shown;
    Scene scene;
    std::vector<Tick> ticks;
    for (Bytes rest{data, size}; rest.size() >= 2;) {
        const auto length = std::min<std::size_t>(rest[0] | (rest[1] << 8), rest.size() - 2);
        const Bytes bytes = rest.subspan(2, length);
        const std::vector<std::uint8_t> aligned(bytes.begin(), bytes.end());
        rest = rest.subspan(2 + length);

        const Tick before = decoder.tick();
        const bool fresh = decoder.decode(aligned) == Decoded::fresh;
        decoder.read_scene(scene, ticks);
        expect(fresh == (decoder.tick() > before), "only a fresh snapshot moves the tick");
        expect(fresh || scene == shown, "only a fresh snapshot changes the scene");
        expect(ticks.size() == scene.entities.size(), "each entity has a tick");
        shown = scene;
        put_in_order(scene);
        expect(scene == shown, "a decoded scene is in order");
    }
    return 0;
}
