// `ocloc compile -file igc_private_pointer_loop.cl -device tgllp` overflows its stack in libigc.
__kernel void reproduce(__global int *in, __global int *out) {
    int first[4], second[12];
    int *at = in[get_local_id(0)] ? first : second + 4;
    bool overflows = false;
    for (uint depth = in[0];;) {
        int *next = at + 4, *following;
        long kind = *(__global long *)*(ulong *)next;
        if (kind == 28) {
            *out = next[6] + next[2];
            break;
        } else if (kind == 44) {
            if (++depth > 682) {
                overflows = true;
                break;
            }
            following = next;
        } else {
            break;
        }
        at = following;
    }
    if (overflows) out[1] = 1;
}
