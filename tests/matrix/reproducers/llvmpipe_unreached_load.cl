// With x all zeros, llvmpipe 26.2 loads through the null pointer that ends this list, and crashes.
typedef struct Node { __global struct Node *next; int count, total; } Node;
__kernel void reproduce(__global Node *x) {
    for (__global Node *node = x; node; node = node->next)
        if (get_local_id(0) < node->count) atomic_inc(&node->total);
}
