// Joins the golden snapshots anywhere, and goes on with damaged, skipped and repeated ones. Random
// bytes alone would never give a delta its baseline.

#include <sstream>

#include "protocol/snapshot/decoder.hpp"
#include "tests/fuzz/choices.hpp"
#include "tests/support/files.hpp"
#include "tickline/expect.hpp"

namespace tickline::message_fuzz {
namespace {

struct GoldenSnapshot {
    Buffer message;
    SnapshotDecoder decoder;  // As the messages before this one leave it.
};

std::vector<GoldenSnapshot> golden_snapshots() {
    std::istringstream file{test::read_file(test::source_dir() / "tests/golden/snapshots.jsonl")};
    SnapshotDecoder decoder;
    decoder.start(0xFFFFFFFF);
    std::vector<GoldenSnapshot> golden;
    for (std::string line; std::getline(file, line);) {
        Buffer message;
        for (std::size_t at = line.find(':') + 2; line[at] != '"'; at += 2) {
            message.push_back(std::stoi(line.substr(at, 2), nullptr, 16));
        }
        golden.push_back({message, decoder});
        decoder.decode(message);
    }
    expect(decoder.tick() > 0, "the golden snapshots decode");
    return golden;
}

void fuzz_decoder(Choices choices) {
    static const std::vector<GoldenSnapshot> golden = golden_snapshots();
    std::size_t next = choices.take() % golden.size();
    SnapshotDecoder decoder = golden[next].decoder;
    Scene shown;
    decoder.read_scene(shown);
    Scene scene;
    std::vector<Tick> ticks;
    for (int steps = 0; steps < 8 && choices.left(); ++steps) {
        Buffer message = golden[next].message;
        for (unsigned times = choices.take() % 8; times > 0; --times) damage(message, choices);
        message.shrink_to_fit();  // So that a read past the end is seen.
        next = (next + 1 + choices.take()) % golden.size();

        const Tick before = decoder.tick();
        const bool fresh = decoder.decode(message) == Decoded::fresh;
        decoder.read_scene(scene, ticks);
        expect(fresh == (decoder.tick() > before), "only a fresh snapshot moves the tick");
        expect(fresh || scene == shown, "only a fresh snapshot changes the scene");
        expect(ticks.size() == scene.entities.size(), "each entity has a tick");
        shown = scene;
        put_in_order(scene);
        expect(scene == shown, "a decoded scene is in order");
    }
}

}  // namespace
}  // namespace tickline::message_fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline::message_fuzz;
    fuzz_decoder(Choices{{data, size}});
    return 0;
}
