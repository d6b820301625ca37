/* What a kernel writes to launch others, and the runtime reads once that kernel has ended. */
#pragma once

struct CoclpyChildQueue {
  unsigned claimed, capacity; /* In bytes of the records that follow. */
  unsigned tails, most_tails;
  int device, attributes[187];
};

enum CoclpyChildKind { coclpyChildUnused, coclpyChildLaunch, coclpyChildCopy, coclpyChildFill };

/* A launch's parameters follow it. */
struct CoclpyChild {
  unsigned size; /* With the parameters. Zero ends a queue that is full. */
  unsigned short kind, is_tail;
  unsigned long long target, source, bytes; /* A kernel, nothing and its shared bytes; or memory. */
  unsigned grid[3], block[3], spare[2];
};
