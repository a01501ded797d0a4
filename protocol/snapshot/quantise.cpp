#include "protocol/snapshot/quantise.hpp"
