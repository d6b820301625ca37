/* One round of each_type.h. */
#include COCLPY_BLAS_PART

#undef COCLPY_T
#undef COCLPY_REAL
#undef COCLPY_IS_COMPLEX
#undef COCLPY_NAME
#undef COCLPY_INDEX_NAME
#undef COCLPY_NORM_NAME
#undef COCLPY_BY_REAL_NAME
