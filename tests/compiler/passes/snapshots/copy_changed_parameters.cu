struct Table { int entries[4]; };
__global__ void bump(Table table, int at, int *out) { ++table.entries[at], *out = table.entries[0]; }
