#pragma once

// What the client tells the page, in the protocol's own tables: the page has bindings for them.

#include "client/client.hpp"
#include "protocol/wire.hpp"

namespace tickline {

ClientOptions options_from(const wire::Join& join);

wire::WelcomeT welcome_for_page(const ClientRoom& room, Bytes ticket);
// These two are whole, not changes.
wire::RosterT roster_for_page(const std::vector<RosterEntry>& roster);
wire::WidgetsT widgets_for_page(const std::vector<Widget>& widgets);
wire::PartyStateT party_for_page(const PartyInfo& party);
wire::RoundOverT results_for_page(const RoundResults& results);
wire::LineT line_for_page(const FeedLine& line);
wire::FullSnapshotT frame_for_page(const Frame& frame);  // In one part.

}  // namespace tickline
