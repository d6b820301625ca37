// __global__ void vote(int *x)
// Launch with the block as local size, and grid times block as global size.
__kernel WORK_ITEMS_MEET void vote(__global int *x)
{
    DECLARE_EXCHANGE(2);
    exchange_put((int)(x[THREAD_INDEX_X] != 0));
    exchange_flip();
    exchange_tally();
    int lanes = exchange_ballot();
    x[THREAD_INDEX_X] = (int)((lanes & -1) != 0);
    team_barrier();
}
