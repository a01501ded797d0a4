#pragma once

#include "sim/import/load_file.hpp"
#include "tests/sim/import/atlas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline {

// A copy of tests/fixtures/maps, to change at will.
struct Yard {
    Yard() {
        std::filesystem::copy(test::source_dir() / "tests/fixtures/maps", game,
                              std::filesystem::copy_options::recursive);
    }

    void edit(const std::string& file, std::string_view from, std::string_view to) const {
        std::string text = test::read_file(levels / file);
        const std::size_t at = text.find(from);
        REQUIRE(at != std::string::npos);
        test::write_file(levels / file, text.replace(at, from.size(), to));
    }

    // Runs one of Tiled's programs.
    void run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "/usr/bin/env");
        const std::string home = folder.path().string();
        test::Process program{std::move(arguments),
                              {"QT_QPA_PLATFORM=offscreen", "HOME=" + home,
                               "XDG_CONFIG_HOME=" + home, "XDG_RUNTIME_DIR=" + home}};
        const int status = program.wait();
        INFO(program.err());
        REQUIRE(status == 0);
    }

    [[nodiscard]] LevelFromDisk load(const std::string& map = "yard.tmx") const {
        test::write_file(levels / "yard.toml", "format_version = 1\nmap = '" + map + "'\n");
        return load_level_file(Atlas::games(), levels / "yard.toml");
    }
    [[nodiscard]] std::string problems(const std::string& map = "yard.tmx") const {
        std::string listed;
        for (const Diagnostic& each : load(map).diagnostics) listed += describe(each, "yard.toml");
        return listed;
    }
    [[nodiscard]] Map map(const std::string& name = "yard.tmx") const {
        const LevelFromDisk loaded = load(name);
        if (!loaded.level) FAIL(problems(name));
        return Atlas::map_of(*loaded.level);
    }

    test::TempDir folder;
    std::filesystem::path game = folder / "game";
    std::filesystem::path levels = game / "levels";
};

}  // namespace tickline
