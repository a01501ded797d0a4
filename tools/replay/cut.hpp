#pragma once

#include "tools/replay/excerpt.hpp"

namespace tickline {

struct CutArguments {
    ExcerptArguments excerpt;
    std::string output;
};

int cut_file(const CutArguments& arguments, const Games& games);

}  // namespace tickline
