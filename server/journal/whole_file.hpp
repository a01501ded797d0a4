#pragma once

// Text files of the data folder that are read and written in one piece. Both calls throw as a Disk
// does.

#include "server/journal/disk.hpp"

namespace tickline {

std::string read_tail(Disk& disk, const std::string& path, std::uint64_t max_bytes);

// A power cut leaves either the old file or the new, and after the return only the new.
std::unique_ptr<File> replace_file(Disk& disk, const std::string& path, std::string_view text,
                                   Disk::Access access);

inline Bytes text_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace tickline
