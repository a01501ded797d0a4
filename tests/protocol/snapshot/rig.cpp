#include "tests/protocol/snapshot/rig.hpp"

#include <cmath>

#include "protocol/snapshot/quantise.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

Rig::Rig(const CrowdSettings& settings, Tick first_tick, std::uint32_t budget, std::uint8_t format)
    : crowd(settings), tick(first_tick - 1), random_((settings.seed + 7) * 2246822519U) {
    stream_.start(epoch, budget, format);
    decoder.start(epoch);
}

Tally Rig::run(int ticks) {
    tally_ = {};
    for (int i = 0; i < ticks; ++i) {
        ++tick;
        now_ += tick_duration;
        step_server();
        step_client();
    }
    return tally_;
}

bool Rig::is_up_to_date() const {
    const bool recent = tick - decoder.tick() < ticks_per_second;
    return recent && !decoder.is_subset() && shown == meant_.at(decoder.tick()).scene;
}

std::vector<TimedCue> Rig::cues_meant_until(Tick last) const {
    return {cues_meant_.begin(), std::ranges::upper_bound(cues_meant_, last, {}, &TimedCue::tick)};
}

std::vector<Time> Rig::arrivals(const Path& path, Time sent) {
    std::vector<Time> times;
    if (path.loss >= 1 || random_.unit() < path.loss) return times;
    for (int copies = random_.unit() < path.duplicates ? 2 : 1; copies > 0; --copies) {
        times.push_back(sent + path.delay + (path.jitter * random_.below(1000) / 1000));
    }
    return times;
}

void Rig::step_server() {
    for (; !acks_.empty() && acks_.begin()->first <= now_; acks_.erase(acks_.begin())) {
        const auto& [time, acks] = *acks_.begin();
        stream_.acknowledge(acks.tick, acks.bits, time);
    }
    crowd.cues.clear();
    if (!frozen) crowd.step();
    for (const Cue& cue : crowd.cues) cues_meant_.push_back({tick, cue});
    const InputReport report{tick % 50 == 0 ? -1 : tick + random_.below(5),
                             Duration{random_.below(60'000'000)} - tick_duration, tick % 3 != 0};
    meant_[tick] = {quantise(crowd.scene, watched), watched, quantise(report)};

    source_.record(tick, crowd.scene, crowd.cues);
    const SnapshotSent sent = stream_.send(source_, watched, report, link, now_);
    ++tally_.sent[sent.kind];
    tally_.entities_deferred += sent.entities_deferred;
    tally_.cues_dropped += sent.cues_dropped;
    REQUIRE(link.messages.size() == sent.messages);
    for (const Message& message : std::exchange(link.messages, {})) {
        REQUIRE(message.size() <= max_unreliable_bytes);
        const auto bytes = static_cast<std::int64_t>(message.size()) + 24;
        tally_.bytes += bytes;
        link_free_at_ = std::max(link_free_at_, now_);
        if (link_free_at_ - now_ > down.buffer) continue;
        tally_.longest_queue = std::max(tally_.longest_queue, link_free_at_ - now_);
        if (down.bytes_per_second > 0) {
            link_free_at_ += Duration{bytes * 1'000'000'000 / down.bytes_per_second};
        }
        for (const Time time : arrivals(down, link_free_at_)) snapshots_.emplace(time, message);
    }
}

void Rig::step_client() {
    while (!snapshots_.empty() && snapshots_.begin()->first <= now_) {
        const Message message = snapshots_.extract(snapshots_.begin()).mapped();
        const Decoded outcome = decoder.decode(message);
        ++tally_.outcomes[outcome];
        if (!tamper) REQUIRE(outcome <= Decoded::stale);
        if (outcome == Decoded::fresh) check_snapshot();
        if (on_decoded) on_decoded(message, outcome);
    }
    if (tick % ticks_per_ack != 0) return;
    const SnapshotAcks acks = tamper ? tamper(decoder.acks()) : decoder.acks();
    for (const Time time : arrivals(up, now_)) acks_.emplace(time, acks);
}

void Rig::check_snapshot() {
    std::vector<Tick> ticks;
    decoder.read_scene(shown, ticks);
    CAPTURE(decoder.tick());
    const Meant& meant = meant_.at(decoder.tick());
    REQUIRE((decoder.watched() == meant.watched && decoder.input_report() == meant.report));
    cues_heard.insert(cues_heard.end(), decoder.new_cues().begin(), decoder.new_cues().end());
    if (decoder.is_subset()) {
        check_subset(meant, ticks);
    } else {
        REQUIRE(shown == meant.scene);
    }
}

void Rig::check_subset(const Meant& meant, const std::vector<Tick>& ticks) {
    const PlayerView* own = meant.scene.player(meant.watched);
    const Entity* body = own != nullptr ? meant.scene.entity(own->entity) : nullptr;
    if (body != nullptr && !tamper) {
        REQUIRE((shown.player(own->slot) != nullptr && *shown.player(own->slot) == *own));
        REQUIRE((shown.entity(body->id) != nullptr && *shown.entity(body->id) == *body));
    }
    std::size_t root = 0;
    for (std::size_t i = 0; i < ticks.size(); ++i) {
        const Entity& entity = shown.entities[i];
        if (entity.parent == no_entity) root = i;
        const Entity* then = meant_.at(ticks[i]).scene.entity(entity.id);
        const bool with_parent =
            root == i || (shown.entities[root].id == entity.parent && ticks[root] == ticks[i]);
        const bool in_order = i == 0 || shown.entities[i - 1].id < entity.id;
        if (then == nullptr || *then != entity || !with_parent || !in_order) {
            FAIL("entity " << entity.id << " is not as it was at tick " << ticks[i]);
        }
        const Tick staleness = decoder.tick() - ticks[i];
        tally_.all.add(staleness);
        if (body != nullptr && root == i && std::abs(entity.position.x - body->position.x) < 100 &&
            std::abs(entity.position.y - body->position.y) < 100) {
            tally_.near.add(staleness);
        }
    }
}

}  // namespace tickline::test
