#include "tests/market/town.hpp"

#include "recording/summary.hpp"
#include "server/move/messages.hpp"
#include "sim/level/load.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

std::shared_ptr<const LevelSet> levels_of(const Games& games) {
    auto set = std::make_shared<LevelSet>();
    for (const auto& [name, text] : {std::pair{"square", ""},
                                     {"hall", "seats = 8"},
                                     {"booth", "seats = 1"},
                                     {"sieve", "leaky = true"},
                                     {"bazaar", "stalls = 900"}}) {
        set->levels[name] = load_level(games, std::string{"format_version = 1\n"} + text).level;
    }
    set->default_name = "square";
    return set;
}

std::variant<Admission, std::string> read_token(std::string_view token) {
    const std::size_t slash = token.find('/');
    const std::string data{token.substr(slash + 1)};
    return Admission{"fair", std::string{token.substr(0, slash)}, data == "watch", {}, data};
}

}  // namespace

Visitor::Visitor(Town& town, ClientOptions options, Ip ip)
    : up(static_cast<std::uint32_t>(town.visitors_.size()) + 1),
      down(static_cast<std::uint32_t>(town.visitors_.size()) + 101),
      town_(town),
      address_{ip, static_cast<std::uint16_t>(1000 + town.visitors_.size())},
      client_(wired(std::move(options)), *this) {}

ClientOptions Visitor::wired(ClientOptions options) {
    options.server = town_.sites_[town_.current_].server->name();
    if (options.room.empty()) options.room = "fair";
    options.games = &Town::upgrading_rules();
    options.observer = this;
    options.entropy = Entropy::from_seed(address_.port);
    return options;
}

std::string Visitor::aim(const std::string& server) {
    server_ = server == town_.sites_[0].server->name() ? 0 : 1;
    return {};
}

void Visitor::on_snapshot(const SnapshotSample& sample) {
    if (on_decoded) on_decoded(*sample.decoder);
}

std::vector<std::string> Visitor::lines() const {
    std::vector<std::string> all;
    for (const FeedLine& line : state().lines()) {
        all.push_back(line.speaker.empty() ? line.text : line.speaker + ": " + line.text);
    }
    return all;
}

const RosterEntry& Visitor::entry() const {
    return *std::ranges::find(client_.roster(), slot(), &RosterEntry::slot);
}

void Visitor::cut(Duration length) {
    up.faults.cut_until = down.faults.cut_until = town_.now + length;
}

const Games& Town::first_rules() {
    static const Games games = Games{}.add<Market>();
    return games;
}

const Games& Town::upgrading_rules() {
    static const Games games = Games{}.add<UpgradingMarket>();
    return games;
}

const Games& Town::rewritten_rules() {
    static const Games games = Games{}.add<Market>().add<RewrittenMarket>();
    return games;
}

Town::Town(bool with_tokens) {
    for (std::size_t index = 0; index < sites_.size(); ++index) {
        simulation::ServerOptions options{.name = index == 0 ? "east:7777" : "west:7777"};
        if (with_tokens) options.host.check_token = read_token;
        const auto send = [this, index](Bytes datagram, const Address& to) {
            const auto visitor = std::ranges::find(visitors_, to, &Visitor::address_);
            visitor->down.push(datagram, now, index);
        };
        sites_[index].server = std::make_unique<simulation::Server>(
            options, RoomDependencies{.entropy = Entropy::from_seed(index), .observer = this},
            send);
        start(sites_[index], first_rules());
    }
}

void Town::start(Site& site, const Games& games) {
    site.server->crash();
    site.store.reset();
    site.disk.restart();
    site.games = &games;
    site.store = std::make_unique<SimulatedStore>(site.disk, games);
    site.server->start(&site.store->writer.intake());
    site.server->host().set_levels(levels_of(games), now);
    for (const RoomImage& image : site.store->recovered.rooms)
        site.server->host().adopt(image, now);
}

Visitor& Town::join(ClientOptions options, std::optional<Ip> ip) {
    const auto number = static_cast<std::uint8_t>(visitors_.size() + 1);
    Visitor& visitor =
        visitors_.emplace_back(*this, std::move(options), ip.value_or(Ip::v4(10, 0, 0, number)));
    for (int tries = 0; tries < 100 && visitor->state() == ClientState::connecting; ++tries) {
        run(20ms);
    }
    run(100ms);
    return visitor;
}

void Town::run(Duration length) {
    for (const Time end = now + length; now < end; now += 4ms) {
        for (Visitor& visitor : visitors_) {
            while (const auto* datagram = visitor.down.pop(now))
                visitor->receive(datagram->bytes, now);
            visitor->update(now);
            if (visitor.draws) visitor.frame = visitor->frame(now);
            while (const auto* datagram = visitor.up.pop(now)) {
                sites_.at(datagram->label).server->receive(datagram->bytes, visitor.address_, now);
            }
            if (visitor->stats().mismatches + visitor->stats().malformed != 0)
                FAIL("a bad message");
        }
        for (Site& site : sites_) {
            site.server->advance(now);
            site.store->run(now);
            const RoomStats& stats = site.server->host().stats();
            if (stats.failed_rooms.get() + stats.bad_messages.get() != 0)
                FAIL("the server complains");
        }
    }
}

void Town::restart(const Games& games) {
    start(sites_[current_], games);
}

void Town::move(const Games& games) {
    Site& from = sites_[current_];
    Site& to = sites_[1 - current_];
    start(to, games);
    const RoomImage image = from.server->host().freeze("fair", now).value();
    to.server->host().adopt(unpack_room(pack_room(image), games), now);
    from.server->host().hand_over("fair", to.server->redirect(), now);
    current_ = 1 - current_;
}

void Town::verify_recordings() {
    run(300ms);
    for (Site& site : sites_) {
        for (const std::string& path : site.disk.paths(".tlr")) {
            CAPTURE(path);
            CHECK_NOTHROW(verify_recording(*site.disk.open(path, Disk::Access::read), *site.games));
        }
    }
}

Market::World Town::world() {
    StateWriter saved;
    room().world().save(saved);
    Market::World loaded;
    StateReader{saved.bytes()}(loaded);
    return loaded;
}

Market::Trader Town::trader(const Visitor& visitor) {
    const Market::World all = world();
    return Market::trader(all, visitor.slot());
}

std::string Town::everything_stored() {
    std::string all;
    for (const std::string& path : sites_[current_].disk.paths()) {
        const std::vector<std::uint8_t> bytes = sites_[current_].disk.bytes(path);
        all.append(bytes.begin(), bytes.end());
    }
    return all;
}

}  // namespace tickline::test
