#include "tools/replay/playback.hpp"

#include <cmath>

namespace tickline {
namespace {

constexpr std::size_t max_cues_per_frame = 16;
constexpr std::size_t max_remarks_per_frame = 4;

void pull_back(Point& point, Point earlier, float share) {
    point = {std::lerp(point.x, earlier.x, share), std::lerp(point.y, earlier.y, share)};
}

// Without frames between the ticks, slow motion would stutter.
void pull_back(Scene& scene, const Scene& earlier, float share) {
    for (PlayerView& player : scene.players) {
        const PlayerView* before = earlier.player(player.slot);
        const Entity* body = scene.entity(player.entity);
        const Entity* body_before = earlier.entity(player.entity);
        if (before == nullptr || body == nullptr || body_before == nullptr) continue;
        if (body->generation != body_before->generation) continue;
        pull_back(player.camera, before->camera, share);
        pull_back(player.steady_camera, before->steady_camera, share);
    }
    for (Entity& entity : scene.entities) {
        const Entity* before = earlier.entity(entity.id);
        if (before == nullptr || before->generation != entity.generation) continue;
        pull_back(entity.position, before->position, share);
        entity.rotation += share * std::remainder(before->rotation - entity.rotation, 360.0F);
    }
}

}  // namespace

Playback::Playback(const Excerpt& excerpt, const Games& games, PlaybackSettings settings)
    : excerpt_(excerpt), settings_(settings), replay_(*excerpt.file, games) {
    replay_.seek(excerpt_.from);
    pose();
}

void Playback::next_frame() {
    cues_.clear();
    remarks_.clear();
    if (ended_ && !settings_.loop) return;
    if (ended_) {
        replay_.seek(excerpt_.from);
        ended_ = false;
    } else {
        for (behind_ -= settings_.speed; behind_ < 0; behind_ += 1) step();
    }
    pose();
}

void Playback::step() {
    if (ended_) return;
    const std::uint32_t jumps = replay_.jumps();
    if (settings_.speed < 2) replay_.simulation().pose(previous_);
    do {
        ended_ = replay_.tick() >= excerpt_.to || !replay_.advance();
    } while (!ended_ && replay_.reader().decoded().requests().hold);
    if (ended_ || replay_.jumps() != jumps) previous_.clear();
    if (ended_) return;
    for (const Cue& cue : replay_.events().cues) {
        if (cues_.size() < max_cues_per_frame) cues_.push_back(cue);
    }
    for (const Remark& remark : replay_.events().remarks) {
        if (remarks_.size() < max_remarks_per_frame) remarks_.push_back(remark);
    }
}

void Playback::pose() {
    replay_.simulation().pose(scene_);
    if (behind_ > 0) pull_back(scene_, previous_, static_cast<float>(behind_));
}

}  // namespace tickline
