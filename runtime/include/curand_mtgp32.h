#include "coclpy/curand/twister.h"
