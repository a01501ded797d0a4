#pragma once

#include "server/serve/attachment.hpp"

namespace tickline {

// --web: the players' page and its WebSocket.
std::shared_ptr<Attachment> web_attachment();

}  // namespace tickline
