// flags: --target nvidia
struct Table { int entries[400]; };
__global__ void look_up(Table table, int *out) { *out = table.entries[*out]; }
