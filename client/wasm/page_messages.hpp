#pragma once

// What the client tells the page, in the protocol's own tables: the page has bindings for them.

#include "client/client.hpp"
#include "protocol/wire.hpp"

namespace tickline {

ClientOptions options_from(const wire::Join& join);

wire::WelcomeT welcome_for_page(const ClientRoom& room, Bytes ticket);
wire::RosterT roster_for_page(const std::vector<RosterEntry>& roster);  // Whole, not as changes.
wire::FullSnapshotT frame_for_page(const Frame& frame);                 // In one part.

}  // namespace tickline
