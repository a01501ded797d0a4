#include "protocol/widget_codec.hpp"

#include <algorithm>
#include <cmath>

#include "base/plain_text.hpp"
#include "tickline/players.hpp"

namespace tickline {
namespace {

float finite_within(float value, float min, float max) {
    return std::isnan(value) ? 0 : std::clamp(value, min, max);
}

std::unique_ptr<wire::WidgetT> widget_to_wire(const Widget& widget) {
    auto sent = std::make_unique<wire::WidgetT>();
    sent->kind = static_cast<wire::WidgetKind>(widget.kind);
    sent->place = static_cast<wire::WidgetPlace>(widget.place);
    sent->text = printable(widget.text, max_shown_text_bytes);
    sent->colour = widget.colour;
    sent->fill = widget.fill;
    if (widget.command.size() <= max_command_bytes) sent->command = widget.command;
    sent->beside = widget.beside;
    sent->x = widget.at.x;
    sent->y = widget.at.y;
    sent->entity = widget.entity;
    return sent;
}

Widget widget_from_wire(const wire::Widget& sent) {
    constexpr float far = 1 << 20;
    return {.kind = static_cast<Widget::Kind>(std::min(sent.kind(), wire::WidgetKind::MAX)),
            .place = static_cast<Widget::Place>(std::min(sent.place(), wire::WidgetPlace::MAX)),
            .text = printable(view_of(sent.text()), max_shown_text_bytes),
            .colour = sent.colour(),
            .fill = finite_within(sent.fill(), 0, 1),
            .command = printable(view_of(sent.command()), max_command_bytes),
            .beside = sent.beside(),
            .at = {finite_within(sent.x(), -far, far), finite_within(sent.y(), -far, far)},
            .entity = sent.entity()};
}

}  // namespace

wire::WidgetsT widget_changes(std::span<const Widget> before, std::span<const Widget> now) {
    wire::WidgetsT changes;
    auto likely = before.begin();  // Widgets mostly keep their order.
    for (const Widget& widget : now) {
        const auto kept = likely != before.end() && *likely == widget
                              ? likely
                              : std::ranges::find(before, widget);
        if (kept != before.end()) {
            changes.order.push_back(static_cast<std::int16_t>(kept - before.begin()));
            likely = kept + 1;
        } else {
            changes.order.push_back(-1);
            changes.added.push_back(widget_to_wire(widget));
        }
    }
    return changes;
}

bool apply_widget_changes(const wire::Widgets& changes, std::vector<Widget>& widgets) {
    std::vector<Widget> next;
    if (changes.order() != nullptr) {
        if (changes.order()->size() > max_widgets) return false;
        flatbuffers::uoffset_t added = 0;
        for (const std::int16_t index : *changes.order()) {
            if (index >= 0 && index < std::ssize(widgets)) {
                next.push_back(widgets[static_cast<std::size_t>(index)]);
            } else if (index < 0 && changes.added() != nullptr && added < changes.added()->size()) {
                next.push_back(widget_from_wire(*changes.added()->Get(added++)));
            } else {
                return false;
            }
        }
    }
    widgets = std::move(next);
    return true;
}

}  // namespace tickline
