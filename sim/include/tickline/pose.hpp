#pragma once

#include "sim/pose.hpp"
