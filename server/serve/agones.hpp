#pragma once

#include <memory>

#include "server/serve/attachment.hpp"

namespace tickline {

// `serve --agones`, as docs/agones.md describes it.
std::shared_ptr<Attachment> agones_attachment();

}  // namespace tickline
