#include "protocol/snapshot/quantise.hpp"

namespace tickline::snapshot {
namespace {

float from_steps(std::int32_t steps, int steps_per_unit) {
    return static_cast<float>(steps) / static_cast<float>(steps_per_unit);
}

std::array<std::int32_t, 2> pack_point(Point point) {
    return {to_steps(point.x, steps_per_pixel), to_steps(point.y, steps_per_pixel)};
}

Point unpack_point(std::array<std::int32_t, 2> steps) {
    return {from_steps(steps[0], steps_per_pixel), from_steps(steps[1], steps_per_pixel)};
}

}  // namespace

Entity EntityUnpacker::operator()(const EntityState& state) {
    if (state.is_root()) root_angle_ = state.angle;
    const std::int16_t angle = wrap_angle(state.angle + (state.is_root() ? 0 : root_angle_));
    return {.id = state.id,
            .parent = state.parent,
            .owner = state.owner,
            .sprite = state.sprite,
            .frame = state.frame,
            .layer = state.layer,
            .flags = state.flags,
            .generation = state.generation,
            .tint = state.tint,
            .position = unpack_point({state.x, state.y}),
            .rotation = from_steps(angle, steps_per_degree),
            .scale = from_steps(state.scale, steps_per_scale)};
}

Row row_of(const PlayerView& player) {
    return {player.slot, player.entity, player.score, static_cast<std::uint32_t>(player.status)};
}

View view_of(const PlayerView& player) {
    return {pack_point(player.camera), pack_point(player.steady_camera), player.hud};
}

PlayerView unpack(const Row& row, const View& view) {
    return {.slot = row.slot,
            .entity = row.entity,
            .status = static_cast<PlayerStatus>(row.status),
            .score = row.score,
            .camera = unpack_point(view.camera),
            .steady_camera = unpack_point(view.steady_camera),
            .hud = view.hud};
}

void unpack(const Frame& frame, Slot watched, const View& view, Scene& scene) {
    scene.entities.resize(frame.entities.size());
    EntityUnpacker unpack_entity;
    auto entity = scene.entities.begin();
    for (const EntityState& state : frame.entities) *entity++ = unpack_entity(state);
    scene.players.clear();
    for (const Row& row : frame.rows) {
        scene.players.push_back(unpack(row, row.slot == watched ? view : View{}));
    }
    scene.phase = frame.round.phase;
    scene.seconds_left = frame.round.seconds_left;
}

std::int16_t to_milliseconds(Duration lead) {
    constexpr Duration limit = std::chrono::seconds{30};
    return static_cast<std::int16_t>(
        std::chrono::round<std::chrono::milliseconds>(std::clamp(lead, -limit, limit)).count());
}

}  // namespace tickline::snapshot

namespace tickline {

Entity quantise(const Entity& entity) {
    return snapshot::EntityUnpacker{}(snapshot::EntityPacker{}(entity));
}

Scene quantise(const Scene& scene, Slot watched) {
    Scene result = scene;
    for (Entity& entity : result.entities) entity = quantise(entity);
    for (PlayerView& player : result.players) {
        const auto view = player.slot == watched ? snapshot::view_of(player) : snapshot::View{};
        player = snapshot::unpack(snapshot::row_of(player), view);
    }
    return result;
}

InputReport quantise(const InputReport& report) {
    if (report.newest_tick < 0) return {};
    return {report.newest_tick, std::chrono::milliseconds{snapshot::to_milliseconds(report.lead)},
            report.on_time};
}

}  // namespace tickline
