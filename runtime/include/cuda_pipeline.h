// The pipeline functions, by their other name.
#include "cuda_pipeline_primitives.h"
