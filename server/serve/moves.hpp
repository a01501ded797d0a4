#pragma once

#include "server/serve/attachment.hpp"

namespace tickline {

// Lets the server hand rooms to others that know its --move-secret, and take theirs.
std::shared_ptr<Attachment> moves_attachment();

}  // namespace tickline
