// A predicting client in a real match, whose server's messages are damaged, dropped and repeated
// before they are sealed.

#include "client/client.hpp"
#include "protocol/channel/acceptor.hpp"
#include "tests/fuzz/message_harness.hpp"

namespace tickline::message_fuzz {
namespace {

// Stands between the channel and the host, and is the client's network too.
class Meddler final : public ClientNetwork, LinkHandler, Link, DatagramSink {
public:
    explicit Meddler(Choices& choices) : choices_(choices) {}

    void exchange(Client& client, Time now) {
        client.update(now);
        for (const Buffer& datagram : std::exchange(up_, {}))
            acceptor_.receive({datagram, {}}, now);
        host_.advance(now);
        acceptor_.advance(now);
        for (const Buffer& datagram : std::exchange(down_, {})) client.receive(datagram, now);
    }
    RoomService& host() { return host_; }

private:
    void pass_on(Bytes original, bool reliably) {
        enum Fate : std::uint8_t { damaged = 4, dropped, held_back, echoed, fates };
        const unsigned fate = choices_.take() % fates;
        Buffer message(original.begin(), original.end());
        if (fate == damaged) {
            for (int times = 0; times < 2; ++times) damage(message, choices_);
        }
        if (fate == held_back) std::swap(message, held_);
        if (fate == echoed) held_ = message;
        if (fate == dropped || message.empty()) return;
        if (reliably || message.size() > max_unreliable_bytes) {
            link_->send_reliable(message);
        } else {
            link_->send_unreliable(message);
        }
    }

    void send_reliable(Bytes message) override { pass_on(message, true); }
    void send_unreliable(Bytes message) override { pass_on(message, false); }
    void close() override { std::exchange(link_, nullptr)->close(); }
    [[nodiscard]] Address peer() const override { return {}; }

    void on_open(Link& link, Bytes join, Time now) override {
        if (link_ != nullptr) {
            close();
            host_.on_lost(*this, now);
        }
        link_ = &link;
        host_.on_open(*this, join, now);
    }
    void on_reliable(Link& /*link*/, Bytes message, Time now) override {
        host_.on_reliable(*this, message, now);
    }
    void on_unreliable(Link& /*link*/, Bytes message, Time now) override {
        host_.on_unreliable(*this, message, now);
    }
    void on_lost(Link& /*link*/, Time now) override {
        link_ = nullptr;
        host_.on_lost(*this, now);
    }

    std::string aim(const std::string& /*server*/) override { return {}; }
    void send(Bytes datagram, Time /*now*/) override {
        up_.emplace_back(datagram.begin(), datagram.end());
    }
    DatagramBuffer buffer() override { return out_; }
    void commit(std::size_t size, const Route& /*route*/) override {
        down_.emplace_back(out_.data(), out_.data() + size);
    }

    Choices& choices_;
    Link* link_ = nullptr;
    Buffer held_;
    std::vector<Buffer> up_;
    std::vector<Buffer> down_;
    std::array<std::uint8_t, max_datagram_bytes> out_{};
    RoomService host_{{}, room_dependencies()};
    Acceptor acceptor_{{.key = KeyPair::from_secret({1})}, Entropy::from_seed(2), *this, *this};
};

void draw(Client& client, Time now) {
    const Frame* frame = client.frame(now);
    if (frame == nullptr) return;
    const Stage& stage = client.session()->stage;
    for (const Entity& entity : frame->scene.entities) {
        expect(entity.sprite < stage.sprites.size(), "a drawn entity has a sprite");
        expect(entity.parent == no_entity || frame->scene.entity(entity.parent) != nullptr,
               "a drawn child has its parent");
    }
    for (const Cue& cue : frame->cues) expect(cue.sound < stage.sounds.size(), "a cue has a sound");
}

void fuzz_client(Choices choices) {
    const unsigned setup = choices.take();
    Meddler meddler{choices};
    Client client{{.room = "room",
                   .name = "Ada",
                   .level = level_names[setup & 1U],
                   .spectate = (setup & 6U) == 6,
                   .games = &fuzzed_games(),
                   .entropy = Entropy::from_seed(3)},
                  meddler};
    Time now{};
    // Goes on a little after the last choice, so that what it broke is used.
    for (int frames = 0, spare = 8; frames < 120 && spare > 0; ++frames) {
        if (!choices.left()) --spare;
        const std::uint8_t action = choices.take();
        if (action == 255) meddler.host().hand_over("room", {"elsewhere:1", {}}, now);
        if (action == 254) meddler.host().stop(now);
        now += duration_of(action == 253 ? 60 : 1);
        client.hold({.buttons = action});
        meddler.exchange(client, now);
        draw(client, now);
    }
}

}  // namespace
}  // namespace tickline::message_fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline::message_fuzz;
    fuzz_client(Choices{{data, size}});
    return 0;
}
