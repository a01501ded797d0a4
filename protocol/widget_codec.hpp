#pragma once

#include <span>
#include <vector>

#include "protocol/wire.hpp"
#include "tickline/widget.hpp"

namespace tickline {

// What turns `before` into `now`. A widget that both have is named and not sent.
wire::WidgetsT widget_changes(std::span<const Widget> before, std::span<const Widget> now);

// False if the message makes no sense; `widgets` is then as it was. Text comes out printable.
bool apply_widget_changes(const wire::Widgets& changes, std::vector<Widget>& widgets);

}  // namespace tickline
