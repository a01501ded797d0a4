#pragma once

#include <functional>

#include "tools/replay/excerpt.hpp"

namespace tickline {

struct TraceArguments {
    ExcerptArguments excerpt;
    std::vector<std::string> fields;  // Beginnings of names. None means every field.
};

// Writes the state where `replay` stands, and then what goes into each step up to `last` and what
// comes of it. A step that diverges is written too, before its error passes through.
void write_trace(Replay& replay, Tick last, const std::vector<std::string>& fields,
                 const std::function<void(const std::string& line)>& write);

int trace_file(const TraceArguments& arguments, const Games& games);

}  // namespace tickline
