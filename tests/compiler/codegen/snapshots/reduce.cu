#include "../../../../samples/reduce.cu"
