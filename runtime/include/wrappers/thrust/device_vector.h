// Older releases of this header brought the others along, and programs rely on that.
#pragma once

#include_next <thrust/device_vector.h>

#include <thrust/advance.h>
#include <thrust/distance.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
