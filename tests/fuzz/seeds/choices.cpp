#include <random>
#include <string_view>

#include "tests/fuzz/seeds/seeds.hpp"

namespace tickline::fuzz_seeds {

Seeds matches_of_a_client() {
    constexpr std::uint8_t undisturbed = 0, pause = 253, stop = 254, hand_over = 255;
    std::minstd_rand random;
    Seeds seeds;
    for (const std::uint8_t setup : {0, 1, 6, 7}) {
        for (const std::uint8_t event : {undisturbed, pause, stop, hand_over}) {
            Seed& seed = seeds.emplace_back(Seed{setup});
            // Without bit 2, a choice holds buttons or lets a message pass.
            while (seed.size() < 240) seed.insert(seed.end(), 16, random() % 128 & ~4U);
            seed.insert(seed.begin() + 120, 2, event);
            // The same match, where one message in eight goes wrong after a sound start.
            Seed rough = seed;
            for (std::size_t at = 24; at < rough.size(); at += 8) rough[at] = random() % 248 | 4U;
            seeds.push_back(std::move(rough));
        }
    }
    return seeds;
}

Seeds visits_to_a_server() {
    constexpr std::uint8_t undamaged = 0, reliably = 48, two_ticks = 66, lost = 240;
    constexpr std::uint8_t inputs = 0, leave = 6, watch = 7, with_ticket = 8;
    Seeds seeds;
    // Both levels, a spectator and a password.
    for (const std::uint8_t join : {0, 2, 4, 18}) {
        Seed& seed = seeds.emplace_back();
        const auto add = [&](std::initializer_list<int> bytes) {
            seed.insert(seed.end(), bytes.begin(), bytes.end());
        };
        for (const int guest : {0, 1, 2}) add({guest, guest == 1 ? join : join & ~4, undamaged});
        for (int step = 0; step < 45; ++step) {
            add({two_ticks + (step % 3), inputs, 3, 1, 255, 0, 1, 4, step * 5, undamaged});
        }
        add({reliably + 1, watch, 0, 0, undamaged});
        add({lost, 0, join | with_ticket, undamaged});
        add({reliably + 2, leave, undamaged});
        add({two_ticks, inputs, 3, 1, 255, 0, 0, undamaged});
    }
    return seeds;
}

Seeds snapshot_runs() {
    std::minstd_rand random;
    Seeds seeds;
    for (int first = 0; first < 256; first += 8) {
        seeds.emplace_back(17).front() = first;  // Then eight in a row, whole.
        // And the same eight, each with one byte changed.
        Seed& seed = seeds.emplace_back(1, first);
        for (int step = 0; step < 8; ++step) {
            const std::uint8_t place = random(), change = random();
            seed.insert(seed.end(), {1, 2, place, 0, change, 0});
        }
    }
    return seeds;
}

Seeds recording_edits() {
    Seeds seeds;
    for (const std::uint8_t recording : {0, 1}) {
        seeds.push_back({recording, 20});
        for (std::uint8_t kind = 0; kind < 9; ++kind) {
            for (std::uint8_t record = 0; record < 5; ++record) {
                seeds.push_back({recording, 20, kind, record, 9, 0, 1, 3});
            }
        }
    }
    return seeds;
}

Seeds scripts() {
    Seeds seeds;
    for (const std::string_view text :
         {"# A comment\n30 up+fire\n12 -\n", "\xEF\xBB\xBF 5 UP + x=-40\r\n\r\n7 aim=900\r",
          "1000000000 aim=4\n", "3 fier\n", "3 up=1\n", "3 x\n", "0 up\n", "2 x=1+x=2 \xFF\n"}) {
        seeds.emplace_back(text.begin(), text.end());
    }
    return seeds;
}

}  // namespace tickline::fuzz_seeds
