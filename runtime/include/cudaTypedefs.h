/* CUB includes this, and uses nothing from it below compute capability 10.0. */
#pragma once

#include "cuda.h"
