#include "games/ctf/register.hpp"
#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "sim/import/load_file.hpp"
#include "tests/simulation/harness/match.hpp"
#include "tests/support/files.hpp"

namespace tickline::simulation {

const Games& games() {
    static const Games bundled = [] {
        Games made;
        add_platformer(made);
        add_ship(made);
        add_ctf(made);
        return made;
    }();
    return bundled;
}

const LevelSet& bundled_levels() {
    static const LevelSet bundled = [] {
        LevelSet made;
        for (const auto& file : std::filesystem::directory_iterator{test::levels_dir()}) {
            if (file.path().extension() != ".toml") continue;
            const LoadedLevel loaded = load_level_file(games(), file.path());
            if (!loaded.level) throw std::runtime_error(file.path().string() + " does not load");
            made.levels[file.path().stem().string()] = loaded.level;
        }
        return made;
    }();
    return bundled;
}

}  // namespace tickline::simulation
