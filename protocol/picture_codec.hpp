#pragma once

// A stage and a scene as the players' page takes them: whole, and with nothing left to decode.

#include <memory>

#include "protocol/wire.hpp"
#include "tickline/stage.hpp"

namespace tickline {

std::unique_ptr<wire::StageT> unpacked_stage(const Stage& stage);
wire::FullSnapshotT whole_snapshot(const Scene& scene, const PlayerView& view);

}  // namespace tickline
