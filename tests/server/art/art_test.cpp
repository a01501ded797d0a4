#include "client/art/art_download.hpp"
#include "protocol/art/art_file.hpp"
#include "protocol/wire.hpp"
#include "server/art/art_sender.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;
using Content = std::vector<std::uint8_t>;

// A download, and the link that a sender sees of it.
class Fetcher final : public Link {
public:
    void turn(ArtSender& sender, Time now) {
        download.advance(
            [&](std::string_view file, std::uint32_t offset) {
                wire::ArtRequestT request;
                request.file = file;
                request.offset = offset;
                if (!sender.answer(*this, encode_message(request), now)) FAIL("not answered");
            },
            now);
        for (const Content& reply : std::exchange(replies_, {})) {
            wire::ArtPartT part;
            verify_message(reply)->body_as_ArtPart()->UnPackTo(&part);
            if (meddle) meddle(part);
            download.receive({part.file, part.offset, part.size, part.bytes});
        }
    }

    ArtDownload download;
    std::function<void(wire::ArtPartT&)> meddle;
    std::size_t bytes = 0;
    bool congested = false;

private:
    void send_reliable(Bytes message) override {
        bytes += message.size();
        replies_.emplace_back(message.begin(), message.end());
    }
    void send_unreliable(Bytes /*message*/) override {}
    void close() override {}
    [[nodiscard]] Address peer() const override { return {}; }
    [[nodiscard]] bool backed_up() const override { return congested; }

    std::vector<Content> replies_;
};

struct Gallery {
    Gallery() {
        for (std::size_t i = 0; i < big.size(); ++i) big[i] = static_cast<std::uint8_t>(i % 251);
        test::write_file(folder / "big.PNG", std::string{big.begin(), big.end()});
        test::write_file(folder / "server.key", "secret");
        test::write_file(folder / "huge.wav", "");
        std::filesystem::resize_file(folder / "huge.wav", max_art_file_bytes + 1);
        test::write_file(folder / "manifest.json",
                         "\xEF\xBB\xBF"
                         R"({"version": 1,
            "sprites": {"a": {"sheet": "big.PNG"}, "b": {"sheet": "absent.png"}, "c": {"sheet": 5}},
            "sounds": {"d": {"file": "server.key"}, "e": {"file": "huge.wav"}}})");
        sender = ArtSender{std::make_shared<ArtLibrary>(folder.path())};
    }

    Content fetch(const std::string& name) {
        fetcher.download.want(name);
        for (const Time end = now + 10s; now < end; now += 10ms) {
            fetcher.turn(sender, now);
            if (const auto file = fetcher.download.next_file()) return file->content;
        }
        throw std::runtime_error("the download does not end");
    }

    test::TempDir folder;
    Content big = Content(300'000);
    ArtSender sender{nullptr};
    Fetcher fetcher;
    Time now{1h};
};

}  // namespace

TEST_CASE("only a hash and a size make the name of a file") {
    const std::string name = art_file_name(Content{'a', 'b', 'c'});
    CHECK(name == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad-3");
    CHECK(art_file_size(name) == 3U);
    const std::string hash = name.substr(0, 64);
    for (const std::string& bad : {std::string{}, hash, hash + "-", hash + "-0", hash + "-03",
                                   hash + "-33554433", name + "/../x", "../" + name.substr(3)}) {
        CHECK_FALSE(art_file_size(bad));
    }
}

TEST_CASE_METHOD(Gallery, "a server offers the art that its manifest names, by hash") {
    const Content manifest = fetch("");
    CHECK(std::string{manifest.begin(), manifest.end()} ==
          R"({"sounds":{},"sprites":{"a":{"sheet":")" + art_file_name(big) + R"("}},"version":1})");
    CHECK((fetch(art_file_name(big)) == big));
    CHECK(fetch(art_file_name(Content{'s', 'e', 'c', 'r', 'e', 't'})).empty());
    CHECK_FALSE(sender.answer(fetcher, encode_message(wire::LeaveT{}), now));
}

TEST_CASE_METHOD(Gallery, "a server with a broken manifest, or none, offers nothing") {
    test::write_file(folder / "manifest.json", GENERATE("{", R"({"sprites": [1})"));
    sender = ArtSender{std::make_shared<ArtLibrary>(folder / GENERATE(".", "absent"))};
    CHECK(fetch("").empty());
}

TEST_CASE_METHOD(Gallery, "a download takes nothing that does not fit its name") {
    std::string name = art_file_name(big);
    SECTION("other bytes") {
        fetcher.meddle = [](wire::ArtPartT& part) {
            if (part.offset == art_part_bytes) part.bytes.at(0) ^= 1U;
        };
    }
    SECTION("too many") {
        fetcher.meddle = [](wire::ArtPartT& part) { part.bytes.resize(1 << 20); };
    }
    SECTION("a manifest past the limit") {
        name.clear();
        fetcher.meddle = [](wire::ArtPartT& part) { part.size = max_art_manifest_bytes + 1; };
    }
    CHECK(fetch(name).empty());
    CHECK(fetcher.download.done());
}

TEST_CASE_METHOD(Gallery, "a crowd of downloads costs a tick no more than its budget") {
    std::vector<Fetcher> crowd(30);
    for (Fetcher& each : crowd) each.download.want(art_file_name(big));
    crowd[0].congested = true;
    std::size_t finished = 0;
    std::size_t most = 0;
    for (int tick = 0; tick < 600; ++tick, now += tick_duration) {
        std::size_t sent = 0;
        for (Fetcher& each : crowd) {
            each.turn(sender, now);
            sent += std::exchange(each.bytes, 0);
            if (const auto file = each.download.next_file())
                finished += file->content == big ? 1 : 0;
        }
        most = std::max(most, sent);
    }
    CHECK(most < ArtSender::burst_bytes + (2 * art_part_bytes));
    CHECK(finished == 29);
    CHECK(crowd[0].download.bytes_received() == 0);
}

}  // namespace tickline
