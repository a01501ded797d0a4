#include "sim/testing/interference.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace tickline::testing {
namespace {

// Tries `world` with each run of bytes in which `donor` differs, one run at a time. Whole runs keep
// every number at a value that it has really had, so an index stays in range.
bool any_graft(Bytes world, Bytes donor, const auto& test) {
    if (donor.size() != world.size()) return false;
    for (std::size_t at = 0; at < world.size(); ++at) {
        if (world[at] == donor[at]) continue;
        std::vector<std::uint8_t> graft(world.begin(), world.end());
        for (; at < world.size() && world[at] != donor[at]; ++at) graft[at] = donor[at];
        if (test(graft)) return true;
    }
    return false;
}

}  // namespace

void Interference::before_step(const Run& server, const Run& client) {
    phase_ = server.scene.phase;
    alone_.clear();
    client.world->save(alone_);

    const std::uint64_t now = past_.empty() ? 0 : past_.back().number + 1;
    std::erase_if(past_, [&](const Sample& sample) {
        return sample.number > 0 && (now - sample.number) >> std::countr_zero(sample.number) >= 8;
    });
    const Bytes saved = server.saved.bytes();
    past_.push_back({now, {saved.begin(), saved.end()}});
}

bool Interference::is_new_phase(const Run& server, const Run& client) const {
    return server.scene.phase != phase_ || client.scene.phase != phase_ ||
           server.events.round_over || client.events.round_over;
}

bool Interference::explains(const Turn& turn, const Run& server) const {
    const Bytes before = past_.back().saved;
    const std::unique_ptr<Simulation> world = server.world->level().start(0);
    if (!world->load(before)) return false;
    const std::uint64_t view_before = view_of(*world, slot_).hash();
    const std::uint64_t view_after = view_of(*server.world, slot_).hash();
    const std::vector<Entity> others = unpredicted(*world);

    const auto interferes = [&](Bytes graft) {
        try {
            if (!world->load(graft) || view_of(*world, slot_).hash() != view_before ||
                unpredicted(*world) == others) {
                return false;
            }
            Events events;
            world->step(turn.inputs, turn.requests, events);
            return view_of(*world, slot_).hash() != view_after;
        } catch (const std::exception&) {
            return false;  // No match reaches this world, so the game is free to refuse it.
        }
    };
    return any_graft(before, alone_.bytes(), interferes) ||
           std::ranges::any_of(past_, [&](const Sample& sample) {
               return any_graft(before, sample.saved, interferes);
           });
}

std::vector<Entity> Interference::unpredicted(const Simulation& world) const {
    Scene scene;
    world.pose(scene);
    std::erase_if(scene.entities,
                  [&](const Entity& entity) { return is_predicted(entity, slot_); });
    return std::move(scene.entities);
}

}  // namespace tickline::testing
