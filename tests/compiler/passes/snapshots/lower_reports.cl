// __global__ void greet(int count)
// Launch with the block as local size, and grid times block as global size.
// Argument 1: a report buffer for printf and assert (docs/launch-contract.md).
__kernel void greet(int count, __global uchar *report)
{
    int at = cuda_print_begin(report, 1, 24);
    at = cuda_print_text(report, at, "%d threads\n");
    cuda_print_word(report, at, (ulong)(long)(uint)count);
}
