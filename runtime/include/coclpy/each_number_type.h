/* Applies a list of rows to BLAS's four types: their letter, the element, its real part, the start of the names
 * of symmetric routines, and the names of two orthogonal ones. */
#pragma once

#include "../cuComplex.h"

#define COCLPY_EACH_NUMBER_TYPE(LIST, ROW)                                 \
  LIST(ROW, S, float, float, sy, orgqr, ormqr) LIST(ROW, D, double, double, sy, orgqr, ormqr)  \
  LIST(ROW, C, cuComplex, float, he, ungqr, unmqr) LIST(ROW, Z, cuDoubleComplex, double, he, ungqr, unmqr)
