// tickline-fuzz-seeds FOLDER writes a folder of seeds for each fuzzer.

#include "tests/fuzz/seeds/seeds.hpp"
#include "tests/support/files.hpp"

int main(int argc, char** argv) {
    using namespace tickline::fuzz_seeds;
    if (argc != 2) return 2;
    const auto write = [&](const char* fuzzer, const Seeds& seeds) {
        const auto folder = std::filesystem::path{argv[1]} / fuzzer;
        std::filesystem::create_directories(folder);
        for (int number = 0; const Seed& seed : seeds) {
            tickline::test::write_file(folder / std::to_string(number++),
                                       std::string(seed.begin(), seed.end()));
        }
    };
    write("channel_client_plain", plaintexts());
    write("channel_server_plain", plaintexts());
    write("channel_client_wire", datagrams_to_a_client());
    write("channel_server_wire", datagrams_to_a_server());
    write("client_messages", matches_of_a_client());
    write("server_messages", visits_to_a_server());
    write("snapshot_decoder", snapshot_runs());
    write("recording_reader", recording_edits());
    write("map_importer", maps());
    write("script_parser", scripts());
}
