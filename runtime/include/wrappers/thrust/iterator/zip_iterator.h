// Older releases of this header brought the other along, and programs rely on that.
#pragma once

#include_next <thrust/iterator/zip_iterator.h>

#include <thrust/tuple.h>
