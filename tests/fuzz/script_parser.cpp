// Any text as an input script, for a game with buttons and axes.

#include <algorithm>
#include <stdexcept>

#include "sim/script/script.hpp"
#include "tickline/expect.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    static const InputLayout layout{
        .buttons = {"up", "fire"},
        .axes = {{.name = "x"}, {.name = "aim", .min = 5, .max = INT16_MAX}}};
    try {
        const Script script = parse_script({reinterpret_cast<const char*>(data), size}, layout);
        const Tick length = script.length();
        expect(length >= 0 && script.at(length + 1) == Input{}, "a script ends");
        for (const Tick tick : {Tick{1}, (length + 1) / 2, length}) {
            expect(length == 0 || layout.limit(script.at(tick)) == script.at(tick),
                   "a script holds only what the game has declared");
        }
    } catch (const std::runtime_error& refusal) {
        const std::string_view text = refusal.what();
        expect(text.starts_with("script:") && text.size() < 1000, "a refusal is located and short");
        expect(std::ranges::none_of(text, [](unsigned char c) { return c < ' '; }),
               "a refusal is safe to print");
    }
    return 0;
}
