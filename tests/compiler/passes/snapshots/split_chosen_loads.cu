struct Scale { const float *place; float value; };
__global__ void fill(Scale scale, float *out) { *out = scale.place ? *scale.place : scale.value; }
