#pragma once

#include "server/serve/attachment.hpp"

namespace tickline {

// In a cluster: answers the other members' HTTP APIs and lobbies, and follows the shared bans.
std::shared_ptr<Attachment> cluster_api_attachment();

}  // namespace tickline
