// __global__ void apply(int *data, int which)
// Launch with the block as local size, and grid times block as global size.
// Argument 2: operations, a buffer of 16 bytes, starting as 0872c0535e020000242f6c1042010000.
// Argument 3: a report buffer for printf and assert (docs/launch-contract.md).
__kernel void apply(
    __global any_int *data,
    int which,
    __global const any_long *operations,
    __global uchar *report)
{
    int data_value = *data;
    int merged;
    if (operations[which] == 2604155302408L) {
        merged = twice(data_value);
    } else if (operations[which] == 1383254994724L) {
        merged = square(data_value);
    } else {
        int result = cuda_raise(report, 718);
        if (result != 0) {
            return;
        }
        int at = cuda_print_begin(report, 2, 112);
        cuda_print_text(report, at, "coclpy: call through a pointer to no function of this type; one from another source file needs -rdc=true\n");
        return;
    }
    *data = merged;
}
