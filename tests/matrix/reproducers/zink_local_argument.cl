// With two work-items and 8 bytes for `cells`, zink 26.2 does not leave 2 and 1 in x.
__kernel void reproduce(__global int *x, __local int *cells) {
    const int own = get_local_id(0);
    cells[own] = own + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[own] = cells[1 - own];
}
