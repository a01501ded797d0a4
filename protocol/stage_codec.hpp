#pragma once

#include <memory>
#include <optional>

#include "protocol/wire.hpp"
#include "tickline/stage.hpp"

namespace tickline {

std::unique_ptr<wire::StageT> to_wire(const Stage& stage);
std::unique_ptr<wire::InputLayoutT> to_wire(const InputLayout& layout);

// Nothing if the table is absent or makes no sense: an index past its list, an unknown enum value,
// a number that is not finite, or a size that no client should try to draw. Text is made printable.
std::optional<Stage> from_wire(const wire::Stage* stage);
std::optional<InputLayout> from_wire(const wire::InputLayout* layout);

}  // namespace tickline
