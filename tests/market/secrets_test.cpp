#include "protocol/snapshot/decoder.hpp"
#include "tests/market/town.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

// Counts all that a client decodes of a trader in the cellar.
struct Spy {
    Spy(Visitor& visitor, Slot target) {
        visitor.on_decoded = [this, target](const SnapshotDecoder& decoder) {
            Scene scene;
            decoder.read_scene(scene);
            ++snapshots;
            const PlayerView& row = *scene.player(target);
            const auto root = static_cast<EntityId>(2 * target);
            sightings += scene.entity(root) != nullptr || scene.entity(root + 1) != nullptr ||
                         row.entity != no_entity || row.camera.x >= Market::cellar ||
                         row.steady_camera.x >= Market::cellar || row.hud[0] != 0;
            for (const TimedCue& cue : decoder.new_cues()) sounds += cue.cue.player == target;
        };
    }

    int snapshots = 0;
    int sightings = 0;
    int sounds = 0;
};

bool has_label(const Visitor& visitor, std::string_view text) {
    return std::ranges::count(visitor.state().widgets(), text, &Widget::text) != 0;
}

}  // namespace

TEST_CASE("what is hidden reaches no rival and no spectator, and a change of sides changes that") {
    Town town;
    Visitor& ada = town.join({.name = "Ada"});
    Visitor& rival = town.join({});
    Visitor& ally = town.join({});
    Visitor& watcher = town.join({.spectate = true});
    watcher->watch(ada.slot());
    CHECK(has_label(rival, "Ada"));
    ada->command("descend");
    town.run(300ms);

    const Spy by_rival{rival, 0};
    const Spy by_watcher{watcher, 0};
    const Spy by_ally{ally, 0};
    ada->hold(Input{}.hold(Market::right));
    town.run(1s);
    rival.cut(1s);
    town.run(3s);
    for (const Spy* spy : {&by_rival, &by_watcher}) {
        CHECK(spy->snapshots > 120);
        CHECK(spy->sightings == 0);
        CHECK(spy->sounds == 0);
    }
    CHECK(by_ally.sightings == by_ally.snapshots);
    CHECK(by_ally.sounds > 200);
    CHECK(!has_label(rival, "Ada"));
    CHECK(!has_label(watcher, "Ada"));
    CHECK(has_label(ally, "Ada"));

    ally->command("defect");
    rival->command("defect");
    town.run(300ms);
    const Spy by_new_rival{ally, 0};
    town.run(1s);
    CHECK(by_new_rival.snapshots > 55);
    CHECK(by_new_rival.sightings == 0);
    CHECK(by_rival.sightings > 55);
}

TEST_CASE("a player comes back to a side of a large scene that only bots have had meanwhile") {
    Town town;
    Visitor& ada = town.join({.level = "bazaar", .settings = "bots=4"});
    for (int side = 0; side < 3; ++side) {
        town.run(2s);
        ada->command("defect");
    }
    town.run(2s);
    CHECK(town.host().stats().entities_deferred.get() > 0);
    CHECK(ada.frame->scene.entities.size() == 908);
}

TEST_CASE("viewers who see the same share the work") {
    Town town;
    const auto looks_in_a_second = [&] {
        Market::looks = 0;
        town.run(1s);
        return Market::looks;
    };
    for (int i = 0; i < 4; ++i) town.join({});
    CHECK(looks_in_a_second() == 2 * 8 * ticks_per_second);  // Teams, entities, ticks.
    town.join({.spectate = true});
    const int with_a_spectator = looks_in_a_second();
    for (int i = 0; i < 3; ++i) town.join({.spectate = true});
    CHECK(looks_in_a_second() == with_a_spectator);
}

TEST_CASE("an exact view that holds something hidden is not sent") {
    Town town;
    Visitor& ada = town.join({.level = "sieve"});
    Visitor& rival = town.join({});
    CHECK(rival->session()->predicting);
    ada->command("descend");
    town.run(1s);
    CHECK(!rival->session()->predicting);
    CHECK_THAT(rival.last_line(), ContainsSubstring("save_view"));
    CHECK(ada->session()->predicting);
}

}  // namespace tickline::test
