struct __attribute__((packed)) Record { char tag; int value; };
__global__ void clear(Record *record) { record->value = 7; }
