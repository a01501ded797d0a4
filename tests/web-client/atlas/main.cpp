// tickline-test-atlas LEVEL prints the welcome that the page would get for a level with a map.

#include <cstdio>

#include "client/wasm/page_messages.hpp"
#include "sim/import/load_file.hpp"
#include "tests/sim/import/atlas.hpp"

int main(int argc, char** argv) {
    using namespace tickline;
    const auto level = argc == 2 ? load_level_file(Atlas::games(), argv[1]).level : nullptr;
    if (!level) return 2;
    ClientRoom room;
    room.stage = level->stage();
    const std::vector<std::uint8_t> message = encode_message(welcome_for_page(room, {}));
    return std::fwrite(message.data(), 1, message.size(), stdout) == message.size() ? 0 : 1;
}
